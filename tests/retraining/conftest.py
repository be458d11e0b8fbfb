import pytest

from monitor.detection.featurizer import Featurizer
from monitor.detector import Detector
from monitor.retraining.learner import Learner
from monitor.settings import load_settings
from tests.retraining.models import stores_in
from tests.retraining.teaching import PHM


@pytest.fixture(scope="package")
def featurizer():
    """While it is held, the real encoder is loaded only once."""
    return Featurizer.load(load_settings().encoder, [PHM], fast=True)


@pytest.fixture
def detector(featurizer, tmp_path):
    detector = Detector([PHM], featurizer, load_settings(state=tmp_path))
    detector.activate(detector.starter("phm"))
    return detector


@pytest.fixture
def learner(detector, tmp_path, monkeypatch):
    monkeypatch.setenv("MONITOR_FAST", "true")
    monkeypatch.setattr("monitor.retraining.attempt.MOST_EXAMPLES", 60)
    return Learner(stores_in(tmp_path, min_pool=30), detector, seed=0)
