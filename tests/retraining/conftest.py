import pytest

from monitor.detection.featurizer import Featurizer
from monitor.detector import Detector
from monitor.evaluation.workbench import Remembering
from monitor.retraining.learner import Learner
from monitor.settings import load_settings
from tests.retraining.models import stores_in
from tests.retraining.teaching import PHM


@pytest.fixture(scope="package")
def featurizer(tmp_path_factory):
    """The real encoder, which sees each post once for all these tests."""
    return Remembering(
        Featurizer.load(load_settings().encoder, [PHM], fast=True), PHM, tmp_path_factory.mktemp("vectors")
    )


@pytest.fixture
def detector(featurizer, tmp_path):
    detector = Detector([PHM], featurizer, load_settings(state=tmp_path))
    detector.activate(detector.starter("phm"))
    return detector


@pytest.fixture
def learner(detector, tmp_path):
    return Learner(stores_in(tmp_path, min_pool=50), detector, seed=0)
