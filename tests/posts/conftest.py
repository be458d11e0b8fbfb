import pytest
import structlog

from monitor.posts import fields


@pytest.fixture
def warnings():
    """The test's warnings, with none held back for having been given lately."""

    def only_warnings(logger, level, event):
        if level == "info":
            raise structlog.DropEvent
        return event

    fields._warned.clear()
    with structlog.testing.capture_logs([only_warnings]) as logs:
        yield logs


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
