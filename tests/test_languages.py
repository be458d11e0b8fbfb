"""Posts in other languages, from the setting to the alert, on the real encoders."""

import json
from dataclasses import replace

import pytest

from monitor import Detector
from monitor.detection.alert import make_alert
from monitor.detection.featurizer import Featurizer
from monitor.detection.lanes import Lanes
from monitor.detection.shipped import MULTILINGUAL_STARTERS, starters_encoder
from monitor.detection.store import ModelStore
from monitor.posts.post import Post

pytestmark = pytest.mark.encoder
ENGLISH = "my mom was diagnosed with cancer last week"
SPANISH = "Mi hija lleva tres días en la cama con gripe"
FRENCH = "Mon père est à l'hôpital avec le covid depuis lundi"
INDONESIAN = "Anak saya kena demam berdarah, sudah tiga hari dirawat di rumah sakit"
OWN_TASK = "starter: phm\nconcepts: {person: people, disease: [demam berdarah, covid]}\n"


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    """It also keeps the encoders loaded for the other tests."""
    return Detector.load("phm", state=tmp_path_factory.mktemp("state"), languages="en,es")


@pytest.fixture
def own(detector, tmp_path):
    def load(lines):
        (tmp_path / "own.yaml").write_text(OWN_TASK + lines)
        return Detector.load(tmp_path / "own.yaml", state=tmp_path)

    return load


@pytest.fixture
def opened(monkeypatch):
    """The names of the encoders that are asked for."""
    names, like = set(), Featurizer.like
    monkeypatch.setattr(
        Featurizer, "like", lambda self, spec, *more: names.add(spec.model) or like(self, spec, *more)
    )
    return names


def test_a_post_is_judged_in_its_own_language_whatever_its_tag_and_has_the_canonical_term(detector):
    english, spanish = detector.classify([ENGLISH, SPANISH], "phm", ["es", "en-US"])
    assert [(each.language, each.positive) for each in (english, spanish)] == [("en", True), ("es", True)]
    assert (spanish.evidence[-1].text, spanish.evidence[-1].term, spanish.model) == ("gripe", "flu", "phm-0")
    assert make_alert(Post("1", SPANISH, lang="en-US"), spanish)["post"]["lang"] == "es"


def test_a_post_in_capitals_is_judged_as_in_lower_case_and_keeps_its_own_evidence(detector):
    shouted, quiet = detector.classify([SPANISH.upper(), SPANISH.lower()], "phm")
    assert (shouted.positive, shouted.score, shouted.evidence[-1].text) == (True, quiet.score, "GRIPE")


def test_english_posts_are_judged_as_with_english_alone_which_opens_no_other_student(
    detector, opened, tmp_path
):
    alone = Detector.load("phm", state=tmp_path)
    assert alone.detect([ENGLISH]) == detector.detect([SPANISH, ENGLISH])[1:]
    assert opened
    assert starters_encoder(MULTILINGUAL_STARTERS).model not in opened


def test_a_post_is_skipped_by_the_language_found_or_without_a_keyword_by_its_tag(detector):
    readings = detector.read([FRENCH, "bonjour", "hola", "hello"], [None, "fr-CA", "es", float("nan")])
    assert readings == [([], "fr", True), ([], "fr", True), ([], "es", False), ([], None, False)]


@pytest.mark.parametrize("tags", ["es", ["es"]])
def test_tags_that_do_not_match_the_texts_are_refused(detector, tags):
    with pytest.raises(TypeError, match="for each text"):
        detector.detect([ENGLISH, SPANISH], tags)


def test_a_stored_model_leaves_other_languages_to_the_starter_unless_it_has_a_part_for_them(
    detector, tmp_path
):
    starter, store = detector.models["phm"], ModelStore(tmp_path)

    def verdicts(**changes):
        store.add(replace(starter, **changes))
        found = Detector.load("phm", state=tmp_path, languages="en,es").classify([ENGLISH, SPANISH], "phm")
        return [(each.model, each.positive) for each in found]

    assert verdicts(threshold=1.0, multilingual=None) == [("phm-1", False), ("phm-1", True)]
    never = replace(starter.multilingual, threshold=1.0)
    assert verdicts(multilingual=never) == [("phm-2", True), ("phm-2", False)]


def test_a_threshold_in_the_settings_holds_in_every_language(detector, tmp_path):
    (tmp_path / "c.yaml").write_text("languages: [en, es]\nthresholds: {phm: 1.0}")
    strict = Detector.load("phm", state=tmp_path, config=tmp_path / "c.yaml")
    assert [each.positive for each in strict.classify([ENGLISH, SPANISH], "phm")] == [False, False]


def test_a_task_file_judges_a_language_that_has_no_lists_and_opens_no_teacher(own, detector, opened):
    indonesian, english = own("languages: [id]").read([INDONESIAN, "my mom has had covid all week"])
    ((result,), language, _) = indonesian
    assert (language, result.positive, result.evidence[-1].term) == ("id", True, "demam berdarah")
    assert english == ([], "en", True)
    assert opened
    assert detector.models["phm"].teacher.encoder.model not in opened


def test_a_task_file_that_names_no_language_skips_only_posts_that_are_tagged_as_another(own):
    untagged, tagged = own("").read([INDONESIAN] * 2, [None, "id"])
    assert untagged.results[0].evidence and not untagged.skipped
    assert tagged.skipped and not tagged.results
    assert own("languages: [en]\n").read([INDONESIAN])[0].skipped


def test_a_task_for_any_language_skips_nothing(own):
    texts = [INDONESIAN, FRENCH, "my mom has had covid all week"]
    found = own("languages: []").classify(texts, "own")
    assert [(each.language, each.score > 0) for each in found] == [("id", True), ("fr", True), ("en", True)]


def test_examples_nudge_only_the_part_for_their_language(own):
    examples = {"positive": ["Hati-hati, musim demam berdarah sudah tiba"], "none": [INDONESIAN]}
    texts = [INDONESIAN, "my mom has had covid all week"]
    before = own("languages: [en, id]").classify(texts, "own")
    after = own(f"languages: [en, id]\nexamples: {json.dumps(examples)}").classify(texts, "own")
    assert after[0].score < before[0].score
    assert after[1] == before[1]


@pytest.mark.parametrize("method", ["co-decomp", "class-embeddings"])
def test_a_task_with_no_starter_learns_from_examples_in_its_language(detector, tmp_path, method):
    examples = {
        "positive": ["tengo gripe y estoy fatal en la cama", "mi hijo tiene gripe y estoy fatal"],
        "none": ["campaña contra la gripe en marcha", "el ministerio anuncia una campaña contra la gripe"],
    }
    task = {"method": method, "languages": ["es"], "concepts": {"disease": "diseases"}, "examples": examples}
    (tmp_path / "own.yaml").write_text(json.dumps(task))
    texts = ["otra vez tengo gripe y estoy fatal", "empieza la nueva campaña contra la gripe"]
    own = Detector.load(tmp_path / "own.yaml", state=tmp_path)
    ill, news = own.classify(texts, "own")
    assert own.model_for("own", "es").card["labels"] == {"positive": 2, "none": 2}
    assert (ill.language, ill.evidence[0].term) == ("es", "flu")
    if method == "co-decomp":  # Four examples are too few for class embeddings.
        assert (ill.positive, news.positive) == (True, False)


def test_classify_and_run_agree_and_both_name_the_setting_that_reads_the_rest(monitor, tmp_path):
    posts = [(ENGLISH, "de"), (SPANISH, "en"), (FRENCH, None)]
    lines = (json.dumps({"id": str(at), "text": text, "lang": tag}) for at, (text, tag) in enumerate(posts))
    (tmp_path / "posts.jsonl").write_text("\n".join(lines))
    options = ("--task", "phm", "--fast", "--languages", "en,es")

    classify = monitor("classify", tmp_path / "posts.jsonl", *options, module="monitor")
    run = monitor("run", "--input", tmp_path / "posts.jsonl", *options, module="monitor")

    classify.finish()
    run.finish()
    results, alerts = classify.printed(), run.printed()
    assert [each.get("post") for each in results] == [None, {"lang": "es"}, {"lang": "fr"}]
    assert [each["post"]["lang"] for each in alerts] == ["en", "es"]
    assert [each["score"] for each in alerts] == [each["score"] for each in results[:2]]
    assert all("MONITOR_LANGUAGES=en,es,fr" in each.stderr for each in (classify, run))


def test_results_are_the_same_in_any_number_of_lanes(detector, monkeypatch):
    texts = [f"{text} {'!' * (at % 3)}" for at in range(9) for text in (ENGLISH, SPANISH, "hello", ENGLISH)]

    def read(count):
        monkeypatch.setattr(Lanes, "beside", lambda _: Lanes(count))
        results = detector.classify(texts, "phm")
        return [each.score for each in results], [(each.language, each.label, each.facts) for each in results]

    (scores, found), (alone, found_alone) = read(2), read(1)
    assert (scores, found) == (pytest.approx(alone, abs=2e-4), found_alone)
