"""A made-up starter: a student that knows nothing, with the first release's starter as its teacher."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as respecify
from structlog.testing import capture_logs

from monitor import Detector
from monitor.cli import app
from monitor.detection.details import Details
from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.store import ModelStore
from monitor.detection.task import STARTERS, load_task
from monitor.detection.teacher import Teacher
from monitor.evaluation import co_decomp
from monitor.evaluation.method import Training
from monitor.evaluation.workbench import Workbench
from monitor.learning.scoring import Committee, Linear
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.settings import load_settings
from monitor.settings.encoder import EncoderSettings
from monitor.training.learn import learn

pytestmark = pytest.mark.encoder
PHM = load_task("phm")
FIRST = Model.from_bytes((STARTERS / "1.0" / "phm.safetensors").read_bytes())
TEXTS = ["my mom was diagnosed with cancer", "Flu shots are free on Friday", "my hamster has diabetes"]
LABELLED = {
    "I have the flu": 0,
    "my dad has diabetes": 0,
    "Diabetes walk on Sunday": 1,
    "Cancer research funded": 1,
}


@pytest.fixture(scope="module")
def starter():
    """Its student is in doubt about everything, on the bare encoder."""
    nothing = Linear(np.zeros((384, 1)), np.zeros(1))
    details = Details(serious=Linear(np.zeros((384, 1)), np.ones(1)))
    return replace(
        FIRST,
        judge=Committee(dict.fromkeys(PHM.views, nothing), 1.0, np.zeros(1)),
        encoder=respecify(FIRST.encoder, adapters=()),
        details=details,
        teacher=Teacher(FIRST.encoder, FIRST.judge, details, (0.01, 0.99), 0.7),
    )


@pytest.fixture(autouse=True)
def shipped(starter, tmp_path, monkeypatch):
    folder = tmp_path / "starters"
    shutil.copytree(STARTERS / "1.0", folder / "1.0")
    (folder / "phm.safetensors").write_bytes(starter.to_bytes())
    for module in ("detection.featurizer", "training.starter"):
        monkeypatch.setattr(f"monitor.{module}.STARTERS", folder)
    monkeypatch.setenv("MONITOR_STATE", str(tmp_path))
    monkeypatch.setenv("MONITOR_ENCODER__PRECISION", "fp32")
    return folder


def scores(detector=None):
    return [result.score for result in (detector or Detector.load("phm")).classify(TEXTS, "phm")]


def train(labelled):
    settings = load_settings()
    labels = [Label(Post(text, text), PHM.classes[label]) for text, label in labelled.items()]
    return ModelStore(settings.state).add(learn(settings, PHM, labels).model)


def test_the_teacher_judges_by_default_and_with_fast_is_never_opened(monkeypatch):
    ill, notice, _ = scores()
    assert ill > 0.7 and notice < 0.3
    monkeypatch.setenv("MONITOR_FAST", "true")
    opened, like = [], Featurizer.like
    monkeypatch.setattr(
        Featurizer, "like", lambda self, spec, *more: opened.append(spec) or like(self, spec, *more)
    )
    assert scores() == [0.5] * 3
    assert train(LABELLED).teacher is None
    assert opened and FIRST.encoder not in opened


def test_classify_takes_fast_as_a_flag(tmp_path, capsys):
    (tmp_path / "posts.txt").write_text(TEXTS[0])
    app(["classify", str(tmp_path / "posts.txt"), "--task", "phm", "--fast"], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["score"] == 0.5


def test_a_few_labels_leave_the_threshold_near_the_starters(starter, shipped):
    (shipped / "phm.safetensors").write_bytes(replace(starter, threshold=0.8).to_bytes())
    assert train(LABELLED).threshold > 0.6


def test_a_teacher_that_cannot_be_had_leaves_the_student_and_a_warning(starter, shipped):
    absent = replace(starter.teacher, encoder=respecify(FIRST.encoder, model="nobody/none", fingerprint="0"))
    (shipped / "phm.safetensors").write_bytes(replace(starter, teacher=absent).to_bytes())
    with capture_logs() as logs:
        detector = Detector.load("phm")
    assert scores(detector) == [0.5] * 3
    assert any("student judges alone" in line["event"] for line in logs)
    assert "without its teacher" in "".join(detector.advice())


def test_a_teacher_that_does_not_run_raises_rather_than_blame_the_posts(monkeypatch):
    detector = Detector.load("phm")
    teacher = detector.featurizer.teacher_of(detector.models["phm"])
    monkeypatch.setattr(teacher.encoder.network, "forward", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scores(detector)


def test_a_model_that_was_trained_without_the_teacher_is_told_so(starter, tmp_path):
    ModelStore(tmp_path).add(replace(starter, teacher=None))
    assert "was trained without the teacher" in "".join(Detector.load("phm").advice())


def test_labels_correct_the_teacher_and_keep_what_it_knows():
    before = scores()
    pets = {f"my {pet} has {ill}": 1 for pet in ("cat", "dog", "rabbit") for ill in ("diabetes", "cancer")}
    model = train(LABELLED | pets)
    ill, notice, pet = Detector.load("phm").classify(TEXTS, "phm")
    assert (ill.model, ill.positive, ill.serious, notice.positive) == ("phm-1", True, True, False)
    assert pet.score < before[2]
    assert not np.array_equal(model.teacher.judge.shift, FIRST.judge.shift)


def test_evaluate_measures_the_starter_as_it_serves(tmp_path):
    bench = Workbench(PHM, EncoderSettings(precision="fp32"), tmp_path)
    predict = co_decomp.default(bench).fit(Training([], np.array([], int), [], [], 2, 0))
    assert predict(TEXTS).scores == pytest.approx(scores(), abs=2e-4)


def test_a_model_on_an_earlier_starter_keeps_its_scores_and_is_told_to_train_again(starter, tmp_path):
    alone = Detector.load("phm")
    assert not list(alone.advice())
    ModelStore(tmp_path).add(FIRST)
    detector = Detector.load("phm")
    assert [round(score, 1) for score in scores(detector)[:2]] == [1.0, 0.0]
    assert "training it again will pay" in "".join(detector.advice())
    labels = [Label(Post(text, text), PHM.classes[label]) for text, label in LABELLED.items()]
    again = learn(load_settings(), PHM, labels, like=detector.models["phm"]).model
    assert again.encoder.identity == FIRST.encoder.identity
