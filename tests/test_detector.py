import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from monitor import Detector, UserError
from monitor.detection.store import ModelStore
from monitor.encoder.spec import EncoderSpec
from monitor.settings import BUILT_IN_TASKS
from monitor.settings.encoder import DEFAULT_ENCODER
from monitor.training.examples import shipped_examples

pytestmark = pytest.mark.encoder
ILL = "my mom was diagnosed with cancer"
MIXED = "took tamiflu for the flu and now I am throwing up"


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    """The starters on the real encoder."""
    return Detector.load(state=tmp_path_factory.mktemp("state"))


@pytest.mark.parametrize(
    ("task", "label", "text"),
    [
        ("phm", "health_mention", ILL),
        ("phm", "none", "that plot twist nearly gave me a heart attack lol"),
        ("phm", "none", "Flu shots are free at the town hall on Friday"),
        ("crisis", "casualty_report", "At least 14 dead and 60 injured after #HarborQuake"),
        ("crisis", "none", "Donate today to the flood relief fund"),
        ("adr", "adverse_reaction", "sertraline is giving me awful night sweats"),
        ("adr", "none", "picking up my sertraline refill after work"),
        ("intake", "intake", "just swallowed two advil"),
        ("intake", "possible_intake", "I really need some advil right now"),
        ("intake", "none", "you should give him some advil"),
        ("symptoms", "symptom_report", "I woke up with a fever and a sore throat"),
        ("symptoms", "none", "Ten home remedies for a sore throat"),
    ],
)
def test_the_starters_judge_clear_posts(detector, task, label, text):
    (result,) = detector.classify([text], task)
    assert (result.label, result.positive, result.model) == (label, label != "none", f"{task}-0")


@pytest.mark.parametrize("task", BUILT_IN_TASKS)
def test_each_starter_is_right_on_most_examples_that_it_never_saw(detector, task):
    held = [example for example in shipped_examples(detector.tasks[task]) if example.held_out][::2]
    results = detector.classify([example.text for example in held], task)
    classes = detector.tasks[task].classes
    assert sum(r.label == classes[e.label] for r, e in zip(results, held, strict=True)) > 0.72 * len(held)


def test_evidence_names_the_affected_person_and_the_keyword(detector):
    person, disease = detector.classify(["Grandma has been in bed with INFLUENZA"], "phm")[0].evidence
    assert (person.concept, person.text) == ("person", "Grandma")
    assert (disease.concept, disease.text, disease.term) == ("disease", "INFLUENZA", "flu")


def test_an_implied_subject_is_evidence_of_no_width(detector):
    person = detector.classify(["got the flu"], "phm")[0].evidence[0].to_json()
    assert (person["start"], person["end"], person["text"], person["implied"]) == (0, 0, "", True)


def test_evidence_always_points_into_the_text_as_received(detector):
    rng = random.Random(0)
    pieces = [
        "RT @a:",
        "😷",
        "İ",
        "&amp;",
        "my son",
        "#NepalQuake",
        "FLU",
        "advil",
        "http://t.co/x",
        "\n",
        "\ud83d",
    ]
    texts = [" ".join(rng.choices(pieces, k=rng.choice([3, 12, 90]))) for _ in range(25)]
    found = [(text, result) for text, rs in zip(texts, detector.detect(texts), strict=True) for result in rs]
    assert len(found) > 40
    for text, result in found:
        assert not result.error
        assert all(text[e.start : e.end] == e.text for e in result.evidence)
        assert result.evidence[-1].text in ("Quake", "FLU", "advil")


def test_a_keyword_at_the_end_of_a_long_post_is_judged(detector):
    text = (
        "The garden is coming along and the tomatoes look fine. " * 91
        + "Sadly my mom was diagnosed with cancer."
    )
    (result,) = detector.classify([text], "phm")
    assert result.positive
    assert result.evidence[-1].end == len(text) - 1 > 5000


def test_only_posts_with_a_keyword_are_encoded_and_once_for_all_tasks(detector, monkeypatch):
    encoder, seen = detector.featurizer.encoder, []
    encode = encoder._encode
    monkeypatch.setattr(encoder, "_encode", lambda texts, taps: seen.extend(texts) or encode(texts, taps))
    plain, mixed = detector.detect(["lovely morning", MIXED])
    assert (plain, [result.task for result in mixed], len(seen)) == (
        [],
        ["phm", "adr", "intake", "symptoms"],
        1,
    )


def test_a_post_without_a_keyword_scores_zero(detector):
    (result,) = detector.classify(["lovely morning"], "phm")
    assert (result.score, result.positive, result.label, result.evidence) == (0, False, "none", ())


def test_a_score_does_not_depend_on_the_other_tasks_loaded(detector, tmp_path):
    alone = Detector.load("phm", state=tmp_path).classify([MIXED], "phm")[0]
    assert alone.score == pytest.approx(detector.classify([MIXED], "phm")[0].score, abs=2e-4)


def test_masking_drugs_leaves_a_flu_shot_readable(detector):
    (passage,) = detector.featurizer.reader.read("Advil after my flu shot")
    assert passage.text == "medication after my flu shot"


def test_one_bad_post_does_not_fail_its_batch(detector, monkeypatch):
    encode = detector.featurizer.encoder.encode_with_tokens

    def choke(texts, *taps):
        if any("poison" in text.text for text in texts):
            raise ValueError
        return encode(texts, *taps)

    monkeypatch.setattr(detector.featurizer.encoder, "encode_with_tokens", choke)
    results = detector.classify([ILL, "poison flu", ILL], "phm")
    assert [(r.positive, r.error) for r in results] == [(True, None), (False, "ValueError"), (True, None)]


def test_one_tasks_broken_model_does_not_fail_the_others(tmp_path):
    detector = Detector.load(["phm", "adr", "intake"], state=tmp_path)
    before, model = detector.detect([MIXED, ILL]), detector.models["adr"]
    detector.activate(replace(model, judge=replace(model.judge, scale=float("nan"))))
    mixed, ill = detector.detect([MIXED, ILL])
    assert [result.error for result in mixed] == [None, "ArithmeticError", None]
    assert (mixed[::2], ill) == (before[0][::2], before[1])


def test_a_broken_encoder_raises_rather_than_blame_the_posts(detector, monkeypatch):
    monkeypatch.setattr(detector.featurizer.encoder.network, "forward", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        detector.detect([ILL])


def test_so_it_does_under_a_model_with_an_encoder_of_its_own_whose_failure_alone_stops_no_task(
    tmp_path, monkeypatch
):
    detector = Detector.load(["phm", "adr"], state=tmp_path)
    model, rank = detector.models["phm"], "encoder.layer.0.attention.self.query"
    detector.activate(
        replace(model, adapter={f"{rank}.down": np.zeros((1, 384)), f"{rank}.up": np.zeros((384, 1))})
    )
    own = detector.featurizer.like(model.encoder, detector.models["phm"].adapter)
    monkeypatch.setattr(own.encoder.network, "forward", lambda *_, **__: 1 / 0)
    assert [result.error for result in detector.detect([MIXED])[0]] == ["ZeroDivisionError", None]

    monkeypatch.setattr(detector.featurizer.encoder.network, "forward", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        detector.detect([ILL])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"encoder": EncoderSpec("other")}, "another encoder"),
        ({"encoder": EncoderSpec(DEFAULT_ENCODER, layers=1, fingerprint="0")}, "have changed"),
        ({"encoder": EncoderSpec(DEFAULT_ENCODER, adapters=("0" * 16,))}, "Upgrade"),
        ({"adapter": {"pooler.up": np.ones((1, 1))}}, "does not fit"),
        ({"classes": ("a", "b")}, "classes"),
    ],
)
def test_a_mismatched_model_is_refused_and_the_old_one_serves(detector, change, cause):
    with pytest.raises(UserError, match=cause):
        detector.activate(replace(detector.models["phm"], version=3, **change))
    assert detector.classify([ILL], "phm")[0].model == "phm-0"


def test_detectors_share_an_encoder_that_is_loaded(detector, tmp_path):
    assert Detector.load("adr", state=tmp_path).featurizer.encoder is detector.featurizer.encoder


def test_a_stored_model_replaces_the_starter(detector, tmp_path):
    ModelStore(tmp_path).add(replace(detector.models["phm"], threshold=1.0))
    (result,) = Detector.load(["phm"], state=tmp_path).classify([ILL], "phm")
    assert (result.model, result.positive) == ("phm-1", False)


def test_a_target_precision_raises_the_threshold_and_a_set_threshold_outranks_it(tmp_path):
    (tmp_path / "c.yaml").write_text("target_precision: {phm: 0.93, adr: 0.9}\nthresholds: {adr: 0.2}")
    detector = Detector.load(["phm", "adr"], state=tmp_path, config=tmp_path / "c.yaml")
    assert detector.threshold(detector.models["phm"]) > detector.models["phm"].threshold
    assert detector.threshold(detector.models["adr"]) == 0.2


@pytest.mark.parametrize("texts", [ILL, pd.DataFrame({"flu": [ILL]}), {"text": ILL}, pd.Series([ILL, None])])
def test_what_is_no_list_of_texts_is_refused(detector, texts):
    with pytest.raises(TypeError, match="list of strings"):
        detector.classify(texts, "phm")


def test_a_column_of_a_table_is_judged(detector):
    column = pd.Series([ILL, "lovely morning"], index=[7, 3])
    assert [result.positive for result in detector.classify(column, "phm")] == [True, False]
