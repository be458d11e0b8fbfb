import copy
import json

import numpy as np
import pytest
import torch

from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detection.task import STARTERS, load_task
from monitor.encoder.adapter import merge
from monitor.encoder.loading import DEFAULT_MASKS
from monitor.errors import UserError
from monitor.settings import BUILT_IN_TASKS
from monitor.training.recipe import build, corpus, multilingual, pupil
from monitor.training.recipe.corpus import Marked
from monitor.training.recipe.heads import Heads
from monitor.training.recipe.int8 import quantise
from monitor.training.recipe.lessons import lessons

PUBLIC_SETS = {
    "illness": [{"text": "my aunt has diabetes", "label": 1}, {"text": "Diabetes facts", "label": 0}],
    "crisislex_t26": [
        {"text": "Three killed in the flood", "orig_label": "Affected individuals"},
        {"text": "Town evacuated in the flood", "orig_label": "Affected individuals"},
        {"text": "Pray for those killed in the flood", "orig_label": "Sympathy and support"},
        {"text": "Two killed in the storm", "orig_label": "Not labeled"},
        {"text": "Tres muertos en el terremoto", "orig_label": "Other Useful Information"},
    ],
    "reactions_psytar": [
        {"text": "This drug blurs my sight.", "topic": "effexorxr", "label": 1, "withdrawal": 0},
        {"text": "Stopping left me shaky.", "topic": "zoloft", "label": 0, "withdrawal": 1},
        {"text": "Such dreadful side effects.", "topic": "zoloft", "label": 0, "withdrawal": 0},
        {"text": "Lexapro suits me.", "topic": "lexapro", "label": 0, "withdrawal": 0},
    ],
    "background": [{"text": "that goal was sick"}, {"text": "kept for measuring"}],
}


@pytest.fixture
def data(tmp_path):
    for name, rows in PUBLIC_SETS.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path


def answers(task, post):
    task = load_task(task)
    return [
        (lesson.passage, *lesson.answers) for lesson in lessons(task, Reader([task], DEFAULT_MASKS), [post])
    ]


def span(text, word):
    return text.rindex(word), text.rindex(word) + len(word)


def test_only_clear_english_crisis_rows_are_kept_and_the_displaced_are_negative(data):
    kept = [(post.text.split()[0], post.label) for post in corpus.crisislex(data)]
    assert kept == [("Three", 0), ("Town", 1), ("Pray", 1)]


def test_a_review_gets_its_drug_and_one_with_unnamed_side_effects_is_left_out(data):
    assert [(post.text, post.label) for post in corpus.psytar(data)] == [
        ("effexor blurs my sight.", 0),
        ("Stopping left me shaky. #zoloft", 0),
        ("Lexapro suits me.", 1),
    ]


def test_the_second_half_of_the_ordinary_posts_is_never_trained_on(data):
    assert corpus.background(data) == ["that goal was sick"]


def test_a_missing_set_is_named_before_any_training(data):
    (data / "reactions_psytar.jsonl").unlink()
    with pytest.raises(UserError, match=r"reactions_psytar\.jsonl is missing"):
        build.build(data, data / "out", data / "work")
    assert not (data / "work").exists()


def test_a_marked_drug_is_blamed_another_cleared_and_its_own_repeat_left_open():
    text = "I take codeine and aspirin, and the codeine makes my aunt itch"
    [(_, answer)] = answers("adr", Marked(text, 0, [span(text, "codeine")], span(text, "aunt"), False, True))
    np.testing.assert_allclose(answer.keywords[:, 0], [np.nan, 0.01, 0.99])
    assert answer.people.tolist() == [0, 0, 1]
    assert answer.details.tolist() == [0, 1]


def test_a_report_with_no_marks_teaches_its_class_alone():
    [(_, answer)] = answers("phm", Marked("I have mumps, not measles", 0))
    assert answer.chances.argmax() == 0
    assert all(np.isnan(part).all() for part in (answer.keywords, answer.people, answer.details))


def test_of_a_long_report_only_the_marked_passage_is_taught():
    text = "Measles is in the news. " + "We walked along the river for a while. " * 20 + "Now I have mumps."
    [(passage, _)] = answers("phm", Marked(text, 0, [span(text, "mumps")]))
    assert passage.text.endswith("mumps.")


def test_eight_bit_layers_give_nearly_the_same_outputs_and_gradients_despite_a_huge_channel():
    torch.manual_seed(0)
    exact = torch.nn.Sequential(torch.nn.Linear(64, 96)).requires_grad_(False)
    rows = (torch.randn(200, 64) + 300 * torch.eye(64)[0]).requires_grad_()
    rounded = copy.deepcopy(exact)
    quantise(rounded, lambda: rounded(rows))
    outputs, direction = [exact(rows), rounded(rows)], torch.randn(200, 96)
    torch.testing.assert_close(*outputs, atol=0.05, rtol=0)
    gradients = [torch.autograd.grad(output, rows, direction)[0] for output in outputs]
    torch.testing.assert_close(*gradients, atol=0.05, rtol=0)
    assert not torch.equal(*outputs)


def test_joined_adapters_change_the_weights_as_both_do():
    random = np.random.default_rng(0)
    one, other = (
        {"0.down": random.normal(size=(rank, 5)), "0.up": random.normal(size=(4, rank))} for rank in (2, 3)
    )
    apart = torch.nn.Sequential(torch.nn.Linear(5, 4))
    together = copy.deepcopy(apart)
    merge(apart, one)
    merge(apart, other)
    merge(together, build._joined(one, other))
    torch.testing.assert_close(apart[0].weight, together[0].weight)


@pytest.mark.encoder
def test_the_recipe_writes_every_file_that_ships_and_a_second_run_goes_by_its_checkpoints(data, monkeypatch):
    written = corpus.written
    monkeypatch.setattr(corpus, "written", lambda task: written(task)[::200] + held_out(written(task))[:2])
    monkeypatch.setattr(build, "TEACHER", build.TEACHER.model_copy(update={"layers": 1}))
    monkeypatch.setattr(build, "TEACHER_FROZEN_LAYERS", 0)
    build.build(data, data / "out", data / "work")
    model = Model.from_bytes((data / "out" / "phm.safetensors").read_bytes())
    adapters = {f"adapter-{each.encoder.adapters[0]}" for each in (model, model.teacher)}
    assert {file.stem for file in (data / "out").iterdir()} == {*BUILT_IN_TASKS, *adapters}
    assert "Karisani" in model.card["public_data"]
    for each in (model, model.teacher):
        assert each.judge.classifiers["post"].weights.any()
        assert each.details.serious.weights.any()

    monkeypatch.delattr(pupil.Pupil, "_gradients")
    build.build(data, data / "again", data / "work")
    assert {file.stem for file in (data / "again").iterdir()} == {*BUILT_IN_TASKS, *adapters}


def test_the_shipped_teachers_classifiers_come_back_as_they_were_stored():
    task = load_task("intake")
    teacher = Model.from_bytes((STARTERS / "intake.safetensors").read_bytes()).teacher
    heads = Heads([task], 768)
    heads.take(task, teacher.judge.classifiers, teacher.details)
    stored = [*teacher.judge.classifiers.values(), teacher.details.about, teacher.details.serious]
    details = heads.details_of(task)
    for one, other in zip(
        stored, [*heads.classifiers(task).values(), details.about, details.serious], strict=True
    ):
        np.testing.assert_array_equal(one.weights, other.weights)
        np.testing.assert_array_equal(one.bias, other.bias)


def test_an_example_in_another_language_is_studied_with_its_lists_and_without(monkeypatch):
    text = "la sertralina marea a mi madre"
    post = Marked(text, 0, [span(text, "sertralina")], span(text, "madre"))
    monkeypatch.setattr(corpus, "written", lambda task, language: [post] * (language == "es"))
    studied = multilingual.second_round([load_task("adr")], [])
    people = {each.passage.text.lower(): each.answers[0].people.tolist() for each in studied}
    np.testing.assert_equal(people, {text: [np.nan], "la medication marea a mi madre": [0, 1]})


def held_out(posts):
    return [post for post in posts if post.held_out]
