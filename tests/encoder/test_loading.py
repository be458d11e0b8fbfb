import json

import pytest

from monitor.encoder.loading import load_pretrained
from monitor.errors import UserError
from monitor.settings.encoder import EncoderSettings


def test_a_damaged_folder_names_the_remedy(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert", "hidden_act": "gelu"}))
    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).write_text("cut short")

    with pytest.raises(UserError, match="The folder must hold"):
        load_pretrained(EncoderSettings(model=str(tmp_path), device="cpu"))


def test_a_missing_folder_is_not_blamed_on_the_network(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))

    with pytest.raises(UserError, match=f"{tmp_path}/missing.*no such folder"):
        load_pretrained(EncoderSettings(model="~/missing", device="cpu"))


def test_a_model_that_cannot_be_downloaded_says_how_to_do_without_a_network(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    with pytest.raises(UserError, match=r"Check encoder\.model.*HF_HOME"):
        load_pretrained(EncoderSettings(model="nobody/no-model", device="cpu"))
