"""With a made-up teacher on the student's own encoder, as the real ones are slow."""

from dataclasses import replace

import numpy as np
import pytest

from monitor import Detector, UserError
from monitor.detection.model import Model
from monitor.detection.task import load_task
from monitor.detection.teacher import Teacher
from monitor.learning.views import blank
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.settings import load_settings
from monitor.training import learn as learning
from monitor.training.learn import learn

pytestmark = pytest.mark.encoder
PHM = load_task("phm")
DISEASES = ("flu", "asthma", "diabetes", "measles", "cancer", "malaria")
ILL = [f"{who} has {disease}" for who in ("my mom", "my son", "her dad", "our baby") for disease in DISEASES]
NEWS = [
    f"{disease} {what}"
    for what in ("study funded", "walk on Sunday", "charity ad", "facts")
    for disease in DISEASES
]
UNSEEN = ["my aunt has pneumonia", "pneumonia research funded"]


class Killed(Exception):
    pass


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    return Detector.from_settings(load_settings(state=tmp_path_factory.mktemp("state"), fast=True), ["phm"])


@pytest.fixture
def train(detector, tmp_path, monkeypatch):
    """From a student that knows nothing, whose teacher is the shipped student. A few posts tune the tops."""
    shipped = detector.starter("phm")
    teacher = Teacher(shipped.encoder, shipped.judge, shipped.details, (0.1, 0.9), 0.5)
    starter = replace(shipped, judge=blank(PHM.views, 384, np.zeros(1)), teacher=teacher)
    monkeypatch.setattr(learning, "load_starter", lambda *_: starter)
    monkeypatch.setattr("monitor.training.teaching.LARGE_POOL", 40)
    monkeypatch.setattr("monitor.training.top_tuning.STEPS_BETWEEN_CHECKPOINTS", 2)

    def train(labels=(), pool=(), **more):
        return learn(load_settings(state=tmp_path), PHM, labels, [Post("", text) for text in pool], **more)

    return train


def labelled(ill, others):
    pairs = [*((text, "health_mention") for text in ill), *((text, "none") for text in others)]
    return [Label(Post(text, text), label) for text, label in pairs]


def scores(detector, model, texts=UNSEEN):
    detector.activate(Model.from_bytes(model.to_bytes()))
    return [result.score for result in detector.classify(texts, "phm")]


def test_the_student_alone_learns_what_the_teacher_says_of_unlabelled_posts(train, detector):
    model = train(pool=ILL + NEWS).model
    ill, news = scores(detector, model)
    assert ill > 0.6 and news < 0.4
    assert model.card["pseudo_labels"] == 48 and len(model.to_bytes()) < 2**20
    assert scores(detector, replace(model, top={})) != [ill, news]
    assert scores(detector, model, [*NEWS, *UNSEEN])[-2:] == pytest.approx([ill, news], abs=2e-4)


def test_a_tuned_model_serves_beside_a_starter_and_the_tagger_from_one_encoding(train, tmp_path, monkeypatch):
    both = Detector.from_settings(load_settings(state=tmp_path, fast=True), ["phm", "symptoms"])
    texts = ["my son has measles and a fever in Denver", "I have the flu and a bad cough"]
    before = both.classify(texts, "symptoms")
    both.activate(train(pool=ILL + NEWS).model)
    encoder, encoded = both.featurizer.encoder, []
    encode = encoder._encode
    monkeypatch.setattr(encoder, "_encode", lambda some, taps: encoded.extend(some) or encode(some, taps))
    tuned, others = zip(*both.detect(texts), strict=True)
    assert all(result.positive and result.facts for result in tuned)
    assert [each.score for each in others] == pytest.approx([each.score for each in before], abs=2e-4)
    assert len(encoded) == len(texts)


def test_a_killed_training_goes_on_to_the_same_model_and_keeps_no_text(train, detector, tmp_path):
    def kill(stage, share):
        if stage == "The student learns the pool" and share > 0.5:
            raise Killed

    whole, stages = train(pool=ILL + NEWS).model, []
    with pytest.raises(Killed):
        train(pool=ILL + NEWS, progress=kill, checkpoints=tmp_path / "kept")
    resumed = train(pool=ILL + NEWS, progress=lambda *now: stages.append(now), checkpoints=tmp_path / "kept")
    assert scores(detector, resumed.model) == pytest.approx(scores(detector, whole), abs=2e-3)
    assert not any("teacher" in stage for stage, _ in stages) and stages[2][1] > 0.5
    assert not any(b"malaria" in file.read_bytes() for file in (tmp_path / "kept").iterdir())


def test_many_labels_tune_the_teachers_top_layers_if_that_pays(train, monkeypatch):
    monkeypatch.setattr("monitor.training.member.FEWEST_FOR_TOP", 20)
    for losses, kept in (([0, 1], True), ([1, 0], False)):
        monkeypatch.setattr("monitor.training.member._loss", lambda *_, left=losses * 2: left.pop(0))
        assert bool(train(labelled(ILL[::2], NEWS[::2])).model.teacher.top) == kept


def test_a_label_is_judged_by_a_twin_that_never_saw_it(train):
    first, flipped = (
        train(labels, folds=[0, *[1, 2] * 5, 1]).held_out
        for labels in (labelled(ILL[:10], NEWS[:2]), labelled([], ILL[:1]) + labelled(ILL[1:10], NEWS[:2]))
    )
    assert first[0, 0] > 0.5 and flipped[0, 0] > 0.5
    assert flipped[1:, 0].mean() < first[1:, 0].mean()


def test_an_outside_teachers_answers_teach_but_are_not_counted_as_labels(train, detector):
    learned = train(
        pool=ILL[:12] + NEWS[:12], answers=dict.fromkeys(ILL[:12], 1) | dict.fromkeys(NEWS[:12], 0)
    )
    ill, news = scores(detector, learned.model)
    assert ill < news
    assert not len(learned.held_out) and not any(learned.model.card["labels"].values())


def test_a_small_budget_reads_less_of_the_pool_and_all_labels(train):
    card = train(labelled(ILL[:6], NEWS[:6]), ILL[6:] + NEWS[6:], seconds=0.15).model.card
    assert card["labels"] == {"health_mention": 6, "none": 6} and 0 < card["unlabeled"] < 36


def test_posts_with_no_keyword_are_nothing_to_learn_from(train):
    with pytest.raises(UserError, match="no unlabelled post holds a keyword"):
        train(pool=["nice day"])
