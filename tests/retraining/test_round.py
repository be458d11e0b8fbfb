from dataclasses import replace

import numpy as np
import pytest

from monitor.detector import Detector
from monitor.posts.post import Post
from monitor.privacy.authors import Authors
from monitor.retraining.by_hand import train_by_hand
from monitor.retraining.learner import Learner
from monitor.retraining.lineage import seen_by
from monitor.retraining.stores import Stores
from monitor.settings import load_settings
from monitor.store.state import State
from monitor.training import learn as training
from tests.retraining.models import model
from tests.retraining.teaching import PHM, lessons, posts, swapped

pytestmark = pytest.mark.encoder


def train(learner, given, **options):
    train_by_hand(learner.stores, learner.detector.tasks["phm"], given, **options)
    learner.serving.update()
    return learner.detector.models["phm"]


@pytest.fixture
def reckless(monkeypatch):
    """Learning from the pool ends in alerting on everything. It has the outside answers of each call."""
    learn, answers = training.learn, []

    def learn_recklessly(settings, task, labels, pool, **options):
        answers.append(options["answers"])
        learned = learn(settings, task, labels or [lessons(0, 1)[0].label])
        learned = learned._replace(held_out=learned.held_out[: len(labels)])
        return learned._replace(model=replace(learned.model, threshold=1e-9)) if pool else learned

    monkeypatch.setattr(training, "learn", learn_recklessly)
    return answers


def test_with_nothing_to_learn_from_the_decision_says_so_and_is_kept(learner):
    decision = learner.retrain("phm")
    assert (decision["promoted"], decision["outcome"]) == (False, "nothing_to_learn")
    assert learner.stores.registry.decisions("phm")[0]["reason"] == decision["reason"]


def test_new_labels_give_one_promotion_which_a_rollback_undoes_until_it_is_resumed(learner, detector):
    learner.stores.labels.submit(lessons(0, 40))
    decision = learner.retrain("phm")
    assert detector.classify(["I have the flu"], "phm")[0].model == decision["model"] == "phm-1"
    assert learner.stores.registry.describe("phm")["versions"][0]["assessment"] == decision["assessment"]
    assert "on 40 labelled posts" in decision["reason"]
    assert learner.retrain("phm")["outcome"] == "nothing_to_learn"

    learner.stores.versions.release(model())
    learner.serving.update()
    assert detector.models["phm"].name == "phm-1", "a model of another encoder is refused"

    learner.stores.versions.rollback("phm", 0)
    assert learner.retrain("phm")["outcome"] == "held"
    learner.stores.versions.resume("phm")
    assert learner.rounds.status("phm")["state"] == "due"


def test_a_pin_during_a_round_stands(learner):
    def run(round_, progress):
        learner.stores.versions.pin("phm")
        return round_.run(progress)

    learner.stores.labels.submit(lessons(0, 20))
    decision = learner.retrain("phm", run=run)
    assert (decision["outcome"], decision["model"]) == ("held", "phm-0")


def test_harm_from_the_pool_is_refused_and_new_labels_are_learnt_all_the_same(learner, reckless, monkeypatch):
    outside = {post.text: 0 for post in posts(500, 540)}
    monkeypatch.setattr(learner.stores.outside, "answers", lambda *_: outside)
    decision = learner.retrain("phm", posts(500, 540))
    assert (decision["outcome"], decision["exam"], decision["assessment"]["posts"]) == (
        "f1_fell",
        "examples",
        0,
    )
    learner.stores.labels.submit(lessons(0, 40))
    assert learner.retrain("phm", posts(500, 540))["promoted"]
    assert reckless == [outside, outside, {}]


def test_corrections_that_would_silence_the_task_are_refused(learner):
    wrong = [each for each in lessons(0, 200, "correction") if each.label.label != "none"]
    learner.stores.labels.submit(replace(each, label=replace(each.label, label="none")) for each in wrong)
    decision = learner.retrain("phm")
    assert (decision["outcome"], decision["exam"]) == ("f1_fell", "labels and examples")


def test_thirty_swapped_labels_promote_nothing_until_they_are_corrected(learner):
    learner.stores.labels.submit(swapped(0, 30))
    decision = learner.retrain("phm")
    assert (decision["outcome"], decision["model"]) == ("labels_in_doubt", "phm-0")
    learner.stores.labels.submit(lessons(0, 30))
    assert learner.retrain("phm")["promoted"]


def test_labels_given_at_random_promote_nothing(learner):
    draw = np.random.default_rng(0)
    learner.stores.labels.submit(
        replace(each, label=replace(each.label, label=PHM.classes[draw.integers(2)]), checked=True)
        for each in lessons(0, 150)
    )
    assert "on the starter's examples" in learner.retrain("phm")["reason"]


def test_training_by_hand_settles_what_the_labels_mean(learner):
    train(learner, swapped(0, 60))
    learner.stores.labels.submit(swapped(60, 150))
    assert learner.retrain("phm")["outcome"] != "labels_in_doubt"


def test_a_fine_tuned_model_keeps_its_tuning_and_is_examined_on_later_labels_only(learner, detector):
    tuned = train(learner, lessons(0, 12), fine_tune=True)
    learner.stores.labels.submit(lessons(12, 52))
    decision = learner.retrain("phm")
    assert (decision["model"], decision["assessment"]["posts"]) == ("phm-2", 40)
    assert detector.models["phm"].adapter.keys() == tuned.adapter.keys() != set()
    assert seen_by(detector.models["phm"]).tuned_on == [lesson.digest for lesson in lessons(0, 12)]


def test_class_embeddings_learn_from_labels_alone(tmp_path):
    task = replace(PHM, method="class-embeddings", starter=None)
    settings = load_settings(state=tmp_path)
    learner = Learner(
        Stores(settings, {"phm": task}, State(tmp_path), Authors(settings)), Detector([task], None, settings)
    )
    assert train(learner, lessons(0, 20)).card["assessment"]["against"] is None
    learner.stores.labels.submit(lessons(0, 200))
    decision = learner.retrain("phm", posts(500, 800))
    assert (decision["model"], decision["pseudo_labels"]) == ("phm-2", 0)
    assert len(learner.next_posts("phm", 5, posts=posts(500, 520))) == 5


def test_review_offers_no_post_that_is_labelled_or_skipped(learner):
    learner.stores.labels.submit(lessons(0, 10))
    more = [Post(word, f"flu {word}") for word in ("skipped", "new", "fresh")]
    offers = learner.next_posts("phm", 20, {"skipped"}, [*posts(0, 10), *more])
    assert {offer.post.id for offer in offers} == {"new", "fresh"}
