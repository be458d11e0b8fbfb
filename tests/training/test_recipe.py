import json

import pytest

from monitor.detection.model import Model
from monitor.settings import BUILT_IN_TASKS
from monitor.training import public_sets, recipe
from monitor.training.examples import shipped_examples


def write_public_sets(folder):
    illness = [{"text": "my aunt has diabetes", "label": 1}, {"text": "Diabetes facts", "label": 0}]
    crisis = [
        {"text": "Three killed in the flood", "orig_label": "Affected individuals"},
        {"text": "Town evacuated in the flood", "orig_label": "Affected individuals"},
        {"text": "Pray for those killed in the flood", "orig_label": "Sympathy and support"},
        {"text": "Two killed in the storm", "orig_label": "Not labeled"},
        {"text": "Tres muertos en el terremoto", "orig_label": "Other Useful Information"},
    ]
    for name, rows in (("illness", illness), ("crisislex_t26", crisis)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_only_clear_english_crisis_rows_are_kept_and_the_displaced_are_negative(tmp_path):
    write_public_sets(tmp_path)
    assert [(text.split()[0], label) for text, label in public_sets.crisislex(tmp_path)] == [
        ("Three", 0),
        ("Town", 1),
        ("Pray", 1),
    ]


@pytest.mark.encoder
def test_the_recipe_writes_every_file_that_ships(tmp_path, monkeypatch):
    write_public_sets(tmp_path)
    monkeypatch.setattr(recipe, "shipped_examples", lambda task: shipped_examples(task)[::60])
    monkeypatch.setattr(recipe, "EPOCHS", 1)
    recipe.build(tmp_path, tmp_path / "out")
    model = Model.from_bytes((tmp_path / "out" / "phm.safetensors").read_bytes())
    names = {*BUILT_IN_TASKS, f"adapter-{model.encoder.adapters[0]}"}
    assert {file.stem for file in (tmp_path / "out").iterdir()} == names
    assert "Karisani" in model.card["public_data"]
    assert model.judge.classifiers["post"].weights.any()
