"""The shipped multilingual tagger on the real encoder. None of these posts was trained on."""

import json

import pytest
from typer.testing import CliRunner

from monitor import Detector
from monitor.cli import app
from monitor.errors import UserError
from monitor.facts.tagger import Tagger, file_for

pytestmark = pytest.mark.encoder

FLOOD = "Las inundaciones dejan treinta y dos muertos en Valencia"
POSTS = {
    FLOOD: ("es", ["32 dead", "ES"]),
    "Floods kill twelve near Cusco": (None, ["12 dead", "PE"]),
    "Un séisme de 7,2 frappe le sud d'Haïti : au moins 1 200 blessés": ("fr", ["HT", "1200 injured"]),
    "Von dem Ibuprofen habe ich wieder Durchfall bekommen": ("de", ["diarrhea", "diarrhea ibuprofen"]),
    "Estou em Londres com muita tosse, mas sem febre": ("pt", ["GB", "cough"]),
    "Il maltempo ha allagato molte strade a Milano": ("it", ["IT"]),
    "\u200b": (None, []),
}


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    (config := tmp_path_factory.mktemp("facts") / "settings.yaml").write_text(
        "fast: true\nlanguages: [en, es]"
    )
    return Detector.load(["crisis"], state=config.parent, config=config)


def told(fact):
    return " ".join(str(fact[name]) for name in ("country", "count", "of", "term", "drug") if name in fact)


def extract(folder, *options):
    (folder / "posts.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in POSTS))
    run = CliRunner().invoke(app, ["extract", str(folder / "posts.jsonl"), "--state", str(folder), *options])
    return list(map(json.loads, run.stdout.splitlines())), run.stderr


def test_extract_reads_each_post_in_its_own_language(detector, tmp_path):
    lines, _ = extract(tmp_path, "--languages", "en,es")
    assert [(line.get("lang"), list(map(told, line["facts"]))) for line in lines] == list(POSTS.values())


def test_with_english_alone_no_other_tagger_is_loaded_and_the_option_is_named(tmp_path, monkeypatch):
    loaded, load = [], Tagger.load
    monkeypatch.setattr(Tagger, "load", lambda path: loaded.append(path) or load(path))
    lines, log = extract(tmp_path)
    assert (loaded, len(lines)) == ([file_for("en")], len(POSTS))
    assert "--languages en,es,fr,de,pt,it" in log


def test_facts_come_from_the_encoding_that_judged_the_post(detector, monkeypatch):
    encoder, encoded = detector.featurizer.multilingual().encoder, []
    encode = encoder.encode_with_tokens
    monkeypatch.setattr(encoder, "encode", None)
    monkeypatch.setattr(
        encoder, "encode_with_tokens", lambda texts, *taps: encoded.extend(texts) or encode(texts, *taps)
    )
    (result,) = detector.classify([FLOOD], "crisis")
    assert [told(fact.to_json()) for fact in result.facts] == ["32 dead", "ES"]
    assert (result.place.name, len(encoded)) == ("Valencia", 1)


def test_a_post_is_still_judged_if_its_tagger_cannot_be_had(detector, monkeypatch):
    def refuse(*_):
        raise UserError("Its adapter is not in this release.")

    monkeypatch.setattr("monitor.detection.extraction.Extractor.token_vectors", refuse)
    monkeypatch.setattr(detector._enricher, "_without_tagger", set())
    (result,) = detector.classify([FLOOD], "crisis")
    assert (result.error, result.facts, result.score > 0) == (None, (), True)
