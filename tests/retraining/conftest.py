import pytest

from monitor.daemon.desk import Desk
from monitor.daemon.learning import Learning
from monitor.daemon.state import State
from monitor.detection.featurizer import Featurizer
from monitor.detector import Detector
from monitor.evaluation.workbench import Remembering
from monitor.settings import load_settings
from tests.retraining.teaching import PHM


@pytest.fixture(scope="package")
def featurizer(tmp_path_factory):
    """The real encoder, which sees each post once for all these tests."""
    return Remembering(
        Featurizer.load(load_settings().encoder, [PHM]), PHM, tmp_path_factory.mktemp("vectors")
    )


@pytest.fixture
def detector(featurizer, tmp_path):
    detector = Detector([PHM], featurizer, load_settings(state=tmp_path))
    detector.activate(detector.starter("phm"))
    return detector


@pytest.fixture
def learning(detector, tmp_path):
    settings = load_settings(state=tmp_path, retraining={"min_pool": 50})
    return Learning(Desk(settings, detector.tasks, State(tmp_path)), detector, seed=0)
