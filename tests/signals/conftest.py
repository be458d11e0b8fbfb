import pytest

from tests.signals.runs import Runs


@pytest.fixture
def run(tmp_path):
    return Runs(tmp_path / "state")
