import pytest
from prometheus_client import REGISTRY

from monitor.errors import UserError
from monitor.retraining import serving as module
from monitor.retraining.serving import ServedModels
from tests.retraining.models import model, stores_in


class Detector:
    """Serves whatever it is given, unless it is told to fail."""

    def __init__(self):
        self.tasks, self.models, self.error = {"phm": None}, {}, None

    def accept_keywords(self):
        """It has none."""

    def starter(self, task):
        return model(0)

    def activate(self, given):
        if self.error and given.version:
            raise self.error
        self.models[given.task] = given


@pytest.fixture
def stores(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "FIRST_PAUSE_SECONDS", 0)
    stores = stores_in(tmp_path)
    stores.versions.release(model())
    return stores


def after_an_update(serving, detector):
    serving.update()
    return detector.models["phm"].name, REGISTRY.get_sample_value("monitor_model_not_loaded", {"task": "phm"})


@pytest.mark.parametrize(("error", "said"), [(UserError("no hub"), "no hub"), (MemoryError(), "MemoryError")])
def test_a_model_that_fails_to_load_is_shown_and_tried_again(stores, error, said):
    serving = ServedModels(stores, detector := Detector())
    detector.error = error
    assert after_an_update(serving, detector) == ("phm-0", 1) and said in serving.problems["phm"]

    detector.error = None
    assert after_an_update(serving, detector) == ("phm-1", 0) and not serving.problems["phm"]


def test_so_is_one_whose_file_cannot_be_read_for_a_while(stores, monkeypatch):
    def unreadable(*_):
        raise UserError("Cannot read the model: Input/output error.")

    serving = ServedModels(stores, detector := Detector())
    with monkeypatch.context() as failing:
        failing.setattr(stores.registry.store, "load", unreadable)
        assert after_an_update(serving, detector) == ("phm-0", 1)

    assert after_an_update(serving, detector) == ("phm-1", 0)


def test_a_pinned_model_that_fails_leaves_a_new_worker_on_the_starter(stores):
    stores.versions.pin("phm", 1)
    serving = ServedModels(stores, detector := Detector())
    detector.error = UserError("no hub")

    assert after_an_update(serving, detector) == ("phm-0", 1)


def test_a_task_with_no_model_at_all_is_an_error_that_names_the_newest_ones_fault(stores):
    serving = ServedModels(stores, detector := Detector())
    detector.error, detector.starter = UserError("no hub"), None

    with pytest.raises(UserError, match="no hub"):
        serving.update()
