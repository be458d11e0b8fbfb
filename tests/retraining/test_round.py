from dataclasses import replace

import numpy as np
import pytest

from monitor.detector import Detector
from monitor.learning.co_decomp import CoDecomp
from monitor.learning.self_training import Adapted, SelfTrainer
from monitor.posts.post import Post
from monitor.privacy.authors import Authors
from monitor.retraining import round as rounds
from monitor.retraining.exam import Exam
from monitor.retraining.learner import Learner
from monitor.retraining.lineage import seen_by, trained_by_hand
from monitor.retraining.stores import Stores
from monitor.retraining.trainer import Trainer
from monitor.settings import load_settings
from monitor.store.state import State
from monitor.training import fitting
from tests.retraining.models import model
from tests.retraining.teaching import PHM, lessons, posts, swapped

pytestmark = pytest.mark.encoder


def labelled_at_random(count):
    draw = np.random.default_rng(0)
    return [
        replace(each, label=replace(each.label, label=PHM.classes[draw.integers(2)]))
        for each in lessons(0, count)
    ]


def train(learner, featurizer, given, **options):
    trained = fitting.train(PHM, featurizer, [lesson.label for lesson in given], **options)
    learner.stores.labels.submit(given)
    learner.stores.versions.release(trained_by_hand(trained, given))
    learner.serving.update()


@pytest.fixture
def reckless(monkeypatch):
    """Co-training that ends up alerting on everything."""
    monkeypatch.setattr(
        SelfTrainer, "adapt", lambda _, teacher, *__: Adapted(replace(teacher, shift=teacher.shift + 20), 9)
    )


def test_with_nothing_to_learn_from_the_decision_says_so_and_is_kept(learner):
    decision = learner.retrain("phm")
    assert (decision["promoted"], decision["outcome"]) == (False, "nothing_to_learn")
    assert learner.stores.registry.decisions("phm")[0]["reason"] == decision["reason"]


def test_new_labels_alone_give_a_promotion_and_only_once(learner, detector):
    learner.stores.labels.submit(lessons(0, 60))
    assert learner.retrain("phm")["promoted"]
    assert detector.classify(["I have the flu"], "phm")[0].model == "phm-1"
    assert learner.retrain("phm")["outcome"] == "nothing_to_learn"


def test_a_rollback_is_not_undone_by_the_next_round(learner):
    learner.stores.labels.submit(lessons(0, 60))
    learner.retrain("phm")
    learner.stores.versions.rollback("phm")
    decision = learner.retrain("phm", posts(500, 650))
    assert (decision["outcome"], decision["model"]) == ("held", "phm-0")
    learner.stores.versions.resume("phm")
    assert learner.retrain("phm")["model"] == "phm-2"


def test_a_pin_during_a_round_stands(learner, monkeypatch):
    judge = rounds.judge
    monkeypatch.setattr(
        rounds, "judge", lambda *arguments: learner.stores.versions.pin("phm") or judge(*arguments)
    )
    learner.stores.labels.submit(lessons(0, 60))
    decision = learner.retrain("phm")
    assert (decision["promoted"], decision["model"]) == (False, "phm-0")


@pytest.mark.parametrize(("labels", "exam"), [(0, "examples"), (60, "labels")])
def test_co_training_that_does_harm_is_refused(learner, featurizer, detector, reckless, labels, exam):
    if labels:
        train(learner, featurizer, lessons(0, labels), prior=detector.starter("phm"))
    decision = learner.retrain("phm", posts(500, 650))
    assert (decision["outcome"], decision["exam"]) == ("f1_fell", exam)


def test_new_labels_are_learnt_even_when_co_training_is_refused(learner, reckless):
    learner.stores.labels.submit(lessons(0, 60))
    decision = learner.retrain("phm", posts(500, 650))
    assert (decision["promoted"], decision["pseudo_labels"]) == (True, 0)


def test_corrections_that_would_silence_the_task_are_refused(learner):
    wrong = [each for each in lessons(0, 300, "correction") if each.label.label != "none"]
    learner.stores.labels.submit(replace(each, label=replace(each.label, label="none")) for each in wrong)
    decision = learner.retrain("phm")
    assert (decision["outcome"], decision["exam"]) == ("f1_fell", "labels and examples")


@pytest.mark.parametrize("wrong", [swapped(0, 100), labelled_at_random(200)], ids=["swapped", "random"])
def test_wrong_labels_cannot_pass_the_gate_by_setting_its_exam(learner, wrong):
    learner.stores.labels.submit(wrong)
    for pool in ([], posts(500, 650)):
        decision = learner.retrain("phm", pool)
        assert (decision["outcome"], decision["model"]) == ("labels_in_doubt", "phm-0")
    learner.stores.labels.submit(lessons(0, 200))
    assert learner.retrain("phm")["promoted"]


def test_an_anchor_from_an_earlier_releases_examples_does_not_put_labels_in_doubt(
    learner, featurizer, detector
):
    trained = fitting.train(
        PHM, featurizer, [each.label for each in lessons(0, 20)], prior=detector.starter("phm")
    )
    learner.stores.versions.release(replace(trained, card={**trained.card, "anchor_f1": 2.0}))
    learner.stores.labels.submit(lessons(0, 60))
    assert learner.retrain("phm")["outcome"] != "labels_in_doubt"


def test_training_by_hand_settles_what_the_labels_mean(learner, featurizer, detector):
    train(learner, featurizer, swapped(0, 60), prior=detector.starter("phm"))
    learner.stores.labels.submit(swapped(60, 200))
    assert learner.retrain("phm")["promoted"]


def test_no_model_is_examined_on_labels_that_it_was_trained_on(learner, featurizer, detector, monkeypatch):
    """Random labels can be memorised but not predicted."""
    monkeypatch.setattr(fitting, "learner", lambda *_: CoDecomp(C=1, calibrated=False))
    given = labelled_at_random(80)
    train(learner, featurizer, given)
    serving = detector.models["phm"]
    trainer = Trainer(detector, serving)
    exam = Exam(trainer, given, serving)
    candidate = rounds.with_lineage(*exam.try_out(exam.teach))
    for each in (serving, candidate):
        assert np.mean(trainer.answers(each, exam.posts) == exam.classes) > 0.85
        assert np.mean(exam.answers(each) == exam.truth) < 0.65


def test_a_fine_tuned_model_keeps_its_tuning_and_is_examined_on_later_labels_only(
    learner, featurizer, detector
):
    train(learner, featurizer, lessons(0, 8), prior=detector.starter("phm"), fine_tune=True)
    tuned = detector.models["phm"]
    learner.stores.labels.submit(lessons(8, 48))
    assert learner.retrain("phm")["promoted"]
    promoted = detector.models["phm"]
    assert promoted.adapter.keys() == tuned.adapter.keys() != set()
    assert seen_by(promoted).tuned_on == [lesson.digest for lesson in lessons(0, 8)]


def test_class_embeddings_learn_from_labels_alone(tmp_path):
    task = replace(PHM, method="class-embeddings", starter=None)
    settings = load_settings(state=tmp_path)
    learner = Learner(
        Stores(settings, {"phm": task}, State(tmp_path), Authors(settings)), Detector([task], None, settings)
    )
    first = lessons(0, 20)
    classes = np.array([task.classes.index(each.label.label) for each in first])
    trained = fitting.train_class_embeddings(task, [each.label.post.text for each in first], classes)
    learner.stores.versions.release(trained_by_hand(trained, first))
    learner.stores.labels.submit(lessons(0, 200))
    decision = learner.retrain("phm", posts(500, 800))
    assert (decision["model"], decision["pseudo_labels"]) == ("phm-2", 0)
    assert len(learner.next_posts("phm", 5, posts=posts(500, 520))) == 5


def test_a_round_encodes_only_the_posts_that_are_new(learner, featurizer, monkeypatch):
    learner.retrain("phm", posts(500, 650))
    encoded, bags = [], featurizer.bags
    monkeypatch.setattr(
        featurizer, "bags", lambda task, texts, marks: encoded.extend(texts) or bags(task, texts, marks)
    )
    learner.retrain("phm", posts(510, 660))
    assert set() < set(encoded) <= {post.text for post in posts(650, 660)}


def test_a_model_of_another_encoder_is_refused_and_the_old_one_serves(learner, detector):
    learner.stores.labels.submit(lessons(0, 60))
    learner.retrain("phm")
    learner.stores.versions.release(model())
    learner.serving.update()
    assert detector.models["phm"].name == "phm-1"


def test_review_offers_no_post_that_is_labelled_or_skipped(learner):
    learner.stores.labels.submit(lessons(0, 10))
    more = [Post(word, f"flu {word}") for word in ("skipped", "new", "fresh")]
    offers = learner.next_posts("phm", 20, {"skipped"}, [*posts(0, 10), *more])
    assert {offer.post.id for offer in offers} == {"new", "fresh"}
