import pytest

from tests.delivery.conftest import receiver
from tests.reporting.world import World

__all__ = ["receiver"]


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    """Shared, so a test that changes it has to undo that."""
    return World(tmp_path_factory.mktemp("report")).tell_the_usual_story().run()
