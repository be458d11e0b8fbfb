import pytest

from tests.store.stored import Store


@pytest.fixture
def kept(tmp_path):
    return Store(tmp_path / "state")
