import pytest
import structlog

from monitor.posts import fields


@pytest.fixture
def warnings():
    """What is logged during the test, with no warning held back for having been given lately."""
    fields._warned.clear()
    with structlog.testing.capture_logs() as logs:
        yield logs


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
