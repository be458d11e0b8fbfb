import pytest

from monitor import Detector


@pytest.fixture(scope="package")
def detector(tmp_path_factory):
    """The four starters on the real encoder."""
    return Detector.load(state=tmp_path_factory.mktemp("state"))
