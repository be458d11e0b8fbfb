import pytest

from tests.privacy.screened import Privacy


@pytest.fixture
def start(tmp_path):
    """Starts with these privacy settings. All the starts of a test share one state folder."""
    return lambda **settings: Privacy(tmp_path / "state", privacy=settings)


@pytest.fixture
def privacy(start):
    return start()
