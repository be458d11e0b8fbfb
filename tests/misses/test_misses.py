"""From a worker's posts to an accepted keyword, with the real encoder and three diseases hidden."""

import asyncio
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from monitor.detection.accepted import with_keywords
from monitor.detection.featurizer import Featurizer
from monitor.detection.result import Judged
from monitor.detection.task import load_task
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.kafka.topics import CANDIDATES
from monitor.misses.findings import add_up
from monitor.misses.ruling import rule
from monitor.misses.sampling import Sampling, survey_file
from monitor.misses.stored import StoredSurveys
from monitor.posts.post import Post
from monitor.privacy import erasure
from monitor.privacy.authors import Authors
from monitor.privacy.removals import Removal
from monitor.retraining.serving import ServedModels
from monitor.settings import load_settings
from monitor.store.alerts import post_key
from monitor.store.state import State
from tests.bus import Bus
from tests.retraining.models import stores_in

pytestmark = pytest.mark.encoder

HIDDEN = {"bronchitis", "leukemia", "heart attack"}
FULL = load_task("phm")
PHM = with_keywords(
    FULL, "disease", tuple(each for each in FULL.keywords["disease"] if each.term not in HIDDEN)
)
TEXTS = [
    "I have bronchitis and can barely talk",
    "My son was diagnosed with bronchitis this morning",
    "My niece has leukemia, please keep her in your thoughts",
    "Our neighbour was diagnosed with leukemia last week",
    "My dad had a heart attack last night",
    "Grandma is in hospital after her heart attack",
    "Donate today to fund leukemia research",
    "I have tickets for the match on Sunday",
    "My brother has tickets too",
    "I have the flu",
]
POSTS = [Post(str(at), text, author=f"user{at}") for at, text in enumerate(TEXTS)]


@pytest.fixture(scope="module")
def featurizer():
    return Featurizer.load(load_settings().encoder, [PHM], fast=True)


def detector_on(folder, featurizer):
    detector = Detector([PHM], featurizer, load_settings(state=folder))
    detector.activate(detector.starter("phm"))
    return detector


@pytest.fixture(scope="module")
def worker(featurizer, tmp_path_factory):
    settings, bus = load_settings(state=tmp_path_factory.mktemp("misses")), Bus()
    detector, state = detector_on(settings.state, featurizer), State(settings.state)
    sampling = Sampling(settings, detector, state, Authors(settings), bus)

    def survey(posts):
        sampling.sample.add(list(map(Judged, posts, detector.detect(post.text for post in posts))))
        bus.records.clear()
        asyncio.run(sampling.survey())
        return bus.records[:]

    return SimpleNamespace(survey=survey, state=state)


def receive(folder, records, **privacy):
    surveys = StoredSurveys(load_settings(state=folder, privacy=privacy), State(folder))
    asyncio.run(surveys.receive(records))
    return add_up(PHM, surveys.of("phm"))


def delete(state, post_id):
    with state.transaction() as db:
        erasure.apply(db, [Removal(post_key(post_id), "deleted", time.time())])


def test_three_hidden_diseases_are_found_again_once_however_often_the_survey_comes(worker, tmp_path):
    records = worker.survey(POSTS)
    findings = receive(tmp_path, records * 2)
    assert {each.word for each in findings.suggestions} == HIDDEN
    assert (findings.found, findings.missed, findings.margin) == (1, 6, 0)
    assert {record.topic for record in records} == {CANDIDATES} and b"user" not in records[0].value


def test_a_deleted_post_is_no_example_whether_its_deletion_comes_early_or_late(worker, tmp_path):
    delete(worker.state, "gone")
    records = worker.survey([*POSTS, Post("gone", "My wife has bronchitis again")])
    assert b"My wife" not in records[0].value
    delete(State(tmp_path), "0")
    receive(tmp_path, records)
    delete(State(tmp_path), "2")
    assert [each.word for each in receive(tmp_path, records).suggestions] == ["heart attack"]


def test_examples_go_when_the_retention_is_over(worker, tmp_path):
    assert receive(tmp_path, worker.survey(POSTS)).missed
    with State(tmp_path).transaction() as db:
        erasure.expire(db, load_settings(privacy={"retention_days": 1e-9}))
        assert not db.execute("SELECT * FROM misses").fetchall()


def test_in_aggregate_mode_misses_are_counted_and_no_word_of_them_is_published(worker, tmp_path):
    records = worker.survey([replace(post, source="x") for post in POSTS])
    assert not any(word.encode() in records[0].value for word in HIDDEN)
    findings = receive(tmp_path, records)
    assert (findings.missed, findings.suggestions) == (6, [])


def test_an_accepted_keyword_reaches_another_worker_until_it_is_taken_back(featurizer, tmp_path, monkeypatch):
    here, there = stores_in(tmp_path / "here"), stores_in(tmp_path / "there")
    monkeypatch.setattr("monitor.misses.ruling.publish", lambda _, records: there.versions.receive(records))
    detector = detector_on(there.folder, featurizer)
    serving = ServedModels(there, detector)
    for accepted, alerts in ((False, False), (True, True), (None, False)):
        rule(here, PHM, " Bronchitis", accepted)
        serving.update()
        assert detector.classify(TEXTS[:1], "phm")[0].positive == alerts
    with pytest.raises(UserError, match="holds a letter"):
        rule(here, PHM, " ", True)


def test_an_accepted_keyword_outlasts_a_restart(featurizer, tmp_path, monkeypatch):
    monkeypatch.setenv("MONITOR_FAST", "true")
    rule(stores_in(tmp_path), FULL, "zorbitis", True)
    (result,) = Detector.load("phm", state=tmp_path).classify(["I was diagnosed with zorbitis"], "phm")
    assert result.positive and result.evidence[-1].term == "zorbitis"


def test_a_word_is_suggested_in_the_language_of_its_posts(featurizer, tmp_path):
    task, settings = load_task("phm", ("en", "es")), load_settings(state=tmp_path)
    detector = Detector([task], featurizer.for_tasks([task]), settings)
    detector.activate(detector.starter("phm"))
    texts = [
        "A mi madre le diagnosticaron glomerulonefritis la semana pasada",
        "Tengo glomerulonefritis y estoy en el hospital desde el lunes",
        "Tengo entradas para el partido del domingo",
        "Mi hermano también tiene entradas para el partido",
        "Ma mère a une glomerulonefritis depuis la semaine dernière",
    ]
    survey = survey_file(detector, [Post(text, text) for text in texts], 10, settings)
    (found,) = add_up(task, [survey]).suggestions
    assert (found.word, found.language, found.sampled) == ("glomerulonefritis", "es", 2)
