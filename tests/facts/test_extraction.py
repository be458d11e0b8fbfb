"""The shipped tagger on the real encoder. None of these posts was trained on."""

import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from monitor import Detector
from monitor.cli import app
from monitor.detection.enriching import kinds_for
from monitor.detection.task import load_task
from monitor.training.tagging.marks import Marked, parse

pytestmark = pytest.mark.encoder

FLOOD = "Floods kill at least twelve near Cusco, Peru"
RASH = "amoxicillin gave me a rash"


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    (config := tmp_path_factory.mktemp("facts") / "settings.yaml").write_text("fast: true")
    return Detector.load(["crisis", "adr"], state=config.parent, config=config)


def told(fact):
    """A fact in a few words."""
    fields = {"place": ("text", "country"), "toll": ("count", "of"), "reaction": ("term", "drug")}
    return " ".join(str(fact.get(name)) for name in fields.get(fact["kind"], ("term",)))


POSTS = {
    "Typhoon leaves 1,200 dead and 35 missing in the Philippines": [
        "1200 dead",
        "35 missing",
        "Philippines PH",
    ],
    "A 6.2 quake at 4:15 on 3 May 2021 wrecked 300 homes": [],
    "2 hurt by hail in sao paulo #ChileFloods": ["2 injured", "sao paulo BR", "Chile CL"],
    "leftover turkey again tonight": [],
    "𝐖𝐢𝐥𝐝𝐟𝐢𝐫𝐞𝐬 𝐢𝐧 𝐓𝐮𝐫𝐤𝐞𝐲": ["𝐓𝐮𝐫𝐤𝐞𝐲 TR"],
    "I take aleve for my headache and it gives me nausea": ["headache", "nausea", "nausea naproxen"],
    "no rash at all from the bactrim": [],
    "I have a cough, but no headache": ["cough"],
    "It was a long and quiet week at work. " * 30 + "Then floods hit Kenya.": ["Kenya KE"],
    "\u200b": [],
}


def test_extract_prints_the_facts_of_every_post_in_order(detector, tmp_path):
    rows = [json.dumps({"id": str(at), "text": text}) for at, text in enumerate(POSTS)]
    (tmp_path / "posts.jsonl").write_text("\n".join([*rows, "{broken"]))

    run = CliRunner().invoke(app, ["extract", str(tmp_path / "posts.jsonl"), "--state", str(tmp_path)])

    *lines, broken = map(json.loads, run.stdout.splitlines())
    assert {text: list(map(told, line["facts"])) for text, line in zip(POSTS, lines, strict=True)} == POSTS
    for text, line in zip(POSTS, lines, strict=True):
        assert all(fact["text"] == text[fact["start"] : fact["end"]] for fact in line["facts"])
    assert broken == {"post_id": "line 11", "facts": [], "error": "bad_json"}


def test_facts_come_from_the_one_encoding_and_do_not_depend_on_the_batch(detector):
    network, passes = detector.featurizer.encoder.network, []
    alone = detector.classify([FLOOD], "crisis")[0]
    hook = network.register_forward_hook(lambda *_: passes.append(1))
    flood, rash = (results[0] for results in detector.detect([FLOOD, RASH]))
    hook.remove()

    assert len(passes) == 1
    assert [told(fact.to_json()) for fact in flood.facts] == ["12 dead", "Cusco PE", "Peru PE"]
    assert (flood.facts, flood.place.name) == (alone.facts, "Cusco")
    assert [told(fact.to_json()) for fact in rash.facts] == ["rash", "rash amoxicillin"]


def test_a_result_carries_a_limited_number_of_facts(detector, monkeypatch):
    monkeypatch.setattr("monitor.detection.enriching.MOST_FACTS", 2)
    assert [fact.text for fact in detector.classify([FLOOD], "crisis")[0].facts] == ["twelve", "Cusco"]


def test_a_model_on_another_encoder_has_the_same_facts(detector):
    model, layer = detector.models["adr"], "encoder.layer.0.attention.self.query"
    expected = detector.classify([RASH], "adr")[0].facts
    detector.activate(
        replace(model, adapter={f"{layer}.down": np.zeros((1, 384)), f"{layer}.up": np.zeros((384, 1))})
    )
    found = detector.classify([RASH], "adr")[0].facts
    detector.activate(model)
    assert found == expected != ()


def test_a_post_whose_facts_fail_keeps_its_result_and_fails_no_other(detector, monkeypatch):
    from monitor.facts.spans import Tagged

    facts = Tagged.facts
    monkeypatch.setattr(Tagged, "facts", lambda tagged: 1 / 0 if tagged.text == RASH else facts(tagged))
    (rash,), (flood,) = detector.detect([RASH, FLOOD])
    assert (rash.positive, rash.facts, bool(flood.facts)) == (True, (), True)


def test_a_users_drug_is_blamed_and_their_term_is_given(detector, tmp_path):
    from monitor.detection.extraction import Extractor

    (path := tmp_path / "ours.yaml").write_text(
        "concepts: {drug: {builtin: drugs, keywords: {quillomab: [Quillex]}}}"
    )
    extractor = Extractor(detector.featurizer, [load_task(path)], {"rash": "Skin eruption"})
    (facts,) = extractor(["these Quillex pills gave me a rash"])
    assert [told(fact.to_json()) for fact in facts] == ["rash", "Skin eruption quillomab"]


def test_the_recipe_gives_a_tagger_that_has_learnt_its_lessons(detector, tmp_path, monkeypatch):
    from monitor.detection.extraction import Extractor
    from monitor.facts.tagger import Tagger
    from monitor.training.tagging import fitting

    # Marks that the shipped tagger would never give.
    lines = ["we ate [soup|place] in Lima", "[3|missing] cats and 4 dead"]
    posts = [Marked(*parse(line), frozenset({"place", "dead", "injured", "missing"})) for line in lines]
    encoder, texts, plan = detector.featurizer.encoder, [post.text for post in posts], fitting.Plan((1, 5), 0)
    monkeypatch.setattr(fitting, "EPOCHS", 30)
    fitting.fit(encoder, plan, fitting.lessons_of(encoder, plan, posts)).save(tmp_path / "new")

    new = Tagger.load(tmp_path / "new")
    monkeypatch.setattr(Tagger, "load", lambda _: new)
    found = Extractor(detector.featurizer, [], {})(texts)
    assert [
        [told(each.to_json()) for each in facts if each.kind in ("place", "toll")] for facts in found
    ] == [["soup None"], ["3 missing"]]


@pytest.mark.parametrize(
    ("task", "hidden", "of_health"),
    [
        ("crisis", [], set()),
        ("intake", [], {"symptom", "reaction"}),
        ("intake", ["adr"], {"symptom"}),
        ("adr", ["phm"], {"reaction"}),
        ("adr", ["adr"], {"symptom", "reaction"}),
    ],
)
def test_no_alert_carries_what_aggregate_mode_hides(task, hidden, of_health):
    assert kinds_for(load_task(task), hidden) == {"place", "toll", *of_health}
