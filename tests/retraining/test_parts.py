"""Labels in other languages, from the file or the page to the model that serves, on the real encoders."""

import random

import pytest

from monitor import Detector, UserError
from monitor.detection.task import load_task
from monitor.encoder.spec import MULTILINGUAL
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.privacy.authors import Authors
from monitor.retraining.by_hand import train_by_hand
from monitor.retraining.exam import detector_for
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson
from monitor.retraining.stores import Stores
from monitor.settings import load_settings
from monitor.store.state import State
from monitor.training.examples import shipped_examples
from tests.retraining.teaching import PHM, lessons, posts

pytestmark = pytest.mark.encoder
SPANISH = random.Random(0).sample([each for each in shipped_examples(PHM, ["es"]) if not each.held_out], 60)
ENGLISH_PET, SPANISH_PET = "my hamster has diabetes", "Mi hámster tiene diabetes desde el verano"
OUTAGES = [
    f"{what} {where}"
    for what in ("Se fue la luz", "Estamos sin electricidad", "Otro apagón, no hay corriente")
    for where in ("en mi casa", "en todo el barrio", "desde esta mañana")
]
CHATTER = [
    f"{what} {where}"
    for what in ("Qué buen partido de fútbol", "Hoy comemos paella", "Me encanta leer", "Vamos a bailar")
    for where in ("con mis amigos", "en el parque", "este domingo", "con mi abuela")
]


def spanish(first, last):
    return [
        Lesson("phm", Label(Post(text, text), PHM.classes[label])) for text, label, _ in SPANISH[first:last]
    ]


@pytest.fixture(scope="module", autouse=True)
def encoders(featurizer):
    """While they are held, each is loaded only once."""
    return featurizer, featurizer.multilingual()


@pytest.fixture
def learner_of(tmp_path, monkeypatch):
    monkeypatch.setattr("monitor.retraining.attempt.MOST_EXAMPLES", 20)

    def open_learner(task):
        settings = load_settings(state=tmp_path, fast=True)
        stores = Stores(settings, {task.name: task}, State(tmp_path), Authors(settings))
        learner = Learner(stores, detector_for(settings, task), seed=0)
        if task.starter:
            learner.serving.update()
        return learner

    return open_learner


def train(learner, given, pool=()):
    (task,) = learner.detector.tasks.values()
    model = train_by_hand(learner.stores, task, given, pool)
    learner.serving.update()
    return model


def pet_scores(detector: Detector):
    return [result.score for result in detector.classify([ENGLISH_PET, SPANISH_PET], "phm")]


def test_labels_change_only_the_part_of_their_language_and_a_stray_one_changes_none(learner_of):
    learner = learner_of(load_task("phm", ("en", "es")))
    english, before = pet_scores(learner.detector)
    pets = [f"Mi {pet} tiene diabetes desde hace un año" for pet in ("gato", "perro", "conejo", "loro")]
    pets = [Lesson("phm", Label(Post(text, text), "health_mention")) for text in pets]
    model = train(learner, [*spanish(0, 20), *pets, *lessons(0, 1)])
    same, after = pet_scores(learner.detector)
    assert same == english and after > before
    assert model.card["assessment"]["sentence"].startswith("In es: ")
    assert learner.stores.labels.count("phm") == 25 and learner.rounds.status("phm")["state"] == "waiting"

    learner.stores.labels.submit(lessons(0, 30))
    decision = learner.retrain("phm")
    assert decision["promoted"] and decision["reason"].startswith("In English: ")
    changed, same = pet_scores(learner.detector)
    assert changed != english and same == after


def test_swapped_labels_in_one_language_hold_back_only_its_part(learner_of):
    learner = learner_of(load_task("phm", ("en", "es")))
    other = dict(zip(PHM.classes, reversed(PHM.classes), strict=True))
    wrong = [Lesson("phm", Label(each.label.post, other[each.label.label])) for each in spanish(0, 20)]
    learner.stores.labels.submit([*lessons(0, 30), *wrong])
    decision = learner.retrain("phm")
    outcomes = {name: part["outcome"] for name, part in decision["parts"].items()}
    assert outcomes == {"english": "promoted", "multilingual": "labels_in_doubt"}
    assert decision["promoted"] and learner.detector.models["phm"].multilingual is None


def test_posts_are_offered_in_every_watched_language_with_their_own_parts_scores(learner_of):
    learner = learner_of(load_task("phm", ("en", "es")))
    offers = learner.next_posts("phm", 20, posts=[*posts(0, 5), *(each.label.post for each in spanish(0, 5))])
    served = learner.detector.classify([offer.post.text for offer in offers], "phm")
    assert {offer.post.lang for offer in offers} == {"en", "es"}
    assert [offer.score for offer in offers] == pytest.approx([each.score for each in served], abs=2e-3)


def test_labels_that_are_nearly_all_in_an_unwatched_language_are_refused_with_the_setting(learner_of):
    with pytest.raises(UserError, match="MONITOR_LANGUAGES=en,es"):
        train(learner_of(PHM), [*spanish(0, 20), *lessons(0, 2)])


def test_a_task_from_an_english_sentence_learns_spanish_posts(learner_of, tmp_path):
    file = tmp_path / "outage.yaml"
    file.write_text("description: The electricity is out.\nclasses: [outage, none]\nlanguages: [es]\n")
    learner = learner_of(load_task(file))
    model = train(learner, [], [Post(text, text) for text in OUTAGES + CHATTER])
    assert model.encoder.model == model.teacher.encoder.model == MULTILINGUAL
    texts = ["Llevamos horas sin electricidad en el pueblo", "Mañana vamos a comer con mis amigos"]
    assert [result.positive for result in learner.detector.classify(texts, "outage")] == [True, False]
