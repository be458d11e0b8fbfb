import random
from dataclasses import replace

import numpy as np
import pytest

from monitor.detection import model as model_module
from monitor.detection.details import Details
from monitor.detection.model import Model
from monitor.detection.teacher import Teacher
from monitor.encoder.spec import EncoderSpec
from monitor.errors import UserError
from monitor.learning.ngrams import Ngrams
from monitor.learning.scoring import Committee, Linear

JUDGE = Committee({"post": Linear(np.arange(6.0).reshape(2, 3).T, np.ones(2))}, 0.5, np.array([1.0, 2.0]))
SPEC = EncoderSpec("some/encoder", "a" * 40, 3, {"drugs": "pill"}, "f" * 16, ("b" * 16,))
MODEL = Model("t", 2, ("a", "b", "none"), JUDGE, SPEC, 0.4, (0.5, 0.8, 0.95), {"n": 1}, {"x.up": np.ones(3)})


def test_a_model_comes_back_from_its_bytes():
    copy = Model.from_bytes(MODEL.to_bytes())
    assert (copy.name, copy.classes, copy.threshold, copy.card) == ("t-2", MODEL.classes, 0.4, {"n": 1})
    assert copy.encoder == SPEC
    assert copy.judge.classifiers["post"].weights.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert (copy.judge.shift.tolist(), copy.adapter["x.up"].tolist()) == ([1, 2], [1, 1, 1])


def test_a_teacher_and_details_come_back_from_their_bytes():
    details = Details(
        {"drug": Linear(np.ones((3, 2)), np.ones(2))}, serious=Linear(np.ones((3, 1)), np.ones(1))
    )
    model = replace(MODEL, details=details, teacher=Teacher(SPEC, JUDGE, details, (0.1, 0.8), 0.7, True))
    assert repr(Model.from_bytes(model.to_bytes())) == repr(model)


def test_tuned_tops_and_ngrams_come_back_from_their_bytes():
    top, ngrams = {"0.x.up": np.ones(2, "f2")}, Ngrams(np.ones((4, 2), "f2"), np.ones(2))
    teacher = Teacher(SPEC, JUDGE, Details(), (0.1, 0.8), 0.7, top=top)
    model = replace(MODEL, teacher=teacher, top=top, ngrams=ngrams, first_stage=ngrams)
    assert repr(Model.from_bytes(model.to_bytes())) == repr(model)


def test_the_part_for_other_languages_is_stored_within_and_goes_by_the_name_of_the_whole():
    model = replace(MODEL, version=7, multilingual=replace(MODEL, version=0, threshold=0.9, adapter={}))
    copy = Model.from_bytes(model.to_bytes())
    assert repr(copy) == repr(model)
    assert [(each.name, each.threshold) for each in map(copy.part, ("en", None, "es"))] == [
        ("t-7", 0.4),
        ("t-7", 0.4),
        ("t-7", 0.9),
    ]
    assert MODEL.part("es") is MODEL


def test_any_changed_or_missing_byte_is_refused():
    content, rng = MODEL.to_bytes(), random.Random(0)
    for at in rng.sample(range(len(content)), 300):
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]):
            with pytest.raises(UserError, match="damaged"):
                Model.from_bytes(damaged)


@pytest.mark.parametrize("fields", [{"adapters": ("../x",)}, {"revision": "refs/pr/1"}, {"layers": 0}])
def test_an_encoder_that_is_named_loosely_is_refused(fields):
    with pytest.raises(UserError, match="damaged"):
        Model.from_bytes(replace(MODEL, encoder=EncoderSpec("some/encoder", **fields)).to_bytes())


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_module, "FORMAT", 99)
        content = MODEL.to_bytes()
    with pytest.raises(UserError, match="Upgrade"):
        Model.from_bytes(content)
