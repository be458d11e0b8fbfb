import json
from pathlib import Path

import pytest
import torch
import transformers
from huggingface_hub import constants, try_to_load_from_cache

from monitor.encoder.loading import load_pretrained
from monitor.encoder.spec import EncoderSpec
from monitor.errors import UserError
from monitor.settings.encoder import DEFAULT_ENCODER, EncoderSettings

pytestmark = pytest.mark.encoder
CPU = EncoderSettings(device="cpu")
REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
WITHOUT_TOKENIZER = ("config.json", "model.safetensors")
WHOLE = (*WITHOUT_TOKENIZER, "tokenizer_config.json", "vocab.txt", "tokenizer.json")


@pytest.fixture(scope="module")
def default():
    return load_pretrained(CPU)


@pytest.fixture
def snapshot(default):
    return Path(try_to_load_from_cache(DEFAULT_ENCODER, "config.json", revision=REVISION)).parent


@pytest.fixture
def cache(snapshot, tmp_path, monkeypatch):
    """Fills a new hub cache with some of the default encoder's files, and says what `main` is."""

    def fill(files, main=REVISION):
        folder = tmp_path / snapshot.parents[1].name
        (folder / "snapshots" / REVISION).mkdir(parents=True)
        for name in files:
            (folder / "snapshots" / REVISION / name).symlink_to((snapshot / name).resolve())
        (folder / "refs").mkdir()
        (folder / "refs" / "main").write_text(main)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))

    return fill


@pytest.fixture
def offline(default, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)


def test_a_download_that_broke_off_before_the_tokenizer_is_finished(cache, default):
    cache(WITHOUT_TOKENIZER)
    assert load_pretrained(CPU).tokenizer.split(["flu"]) == default.tokenizer.split(["flu"])


def test_a_download_that_broke_off_and_cannot_be_finished_says_how_to_do_without_a_network(cache, offline):
    cache(WITHOUT_TOKENIZER)
    with pytest.raises(UserError, match=r"Check encoder\.model.*HF_HOME"):
        load_pretrained(CPU)


def test_a_folder_without_its_tokenizer_is_refused(snapshot, tmp_path):
    for name in WITHOUT_TOKENIZER:
        (tmp_path / name).symlink_to((snapshot / name).resolve())
    with pytest.raises(UserError, match="The folder must hold"):
        load_pretrained(EncoderSettings(model=str(tmp_path), device="cpu"))


@pytest.mark.parametrize("main", [REVISION, "0" * 40])
def test_the_pinned_revision_opens_offline_whatever_the_hub_now_calls_main(cache, offline, default, main):
    cache(WHOLE, main)
    assert load_pretrained(CPU).tokenizer.split(["flu"]) == default.tokenizer.split(["flu"])


def test_a_model_cannot_have_an_encoder_downloaded_that_nobody_chose(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(UserError, match="no whole copy"):
        load_pretrained(CPU, EncoderSpec("sentence-transformers/all-MiniLM-L6-v2"))
    assert not list(tmp_path.iterdir())


def test_pickled_weights_open_only_as_the_configured_encoder(snapshot, tmp_path):
    config = transformers.BertConfig(hidden_size=4, num_hidden_layers=1, num_attention_heads=1)
    config.save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(snapshot).save_pretrained(tmp_path)
    torch.save(transformers.BertModel(config).state_dict(), tmp_path / "pytorch_model.bin")
    spec = load_pretrained(EncoderSettings(model=str(tmp_path), device="cpu")).spec
    with pytest.raises(UserError, match="in safetensors"):
        load_pretrained(CPU, spec)


def test_an_encoders_own_code_is_never_run(tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: "y")
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(UserError):
        load_pretrained(CPU, EncoderSpec(str(tmp_path)))
    assert not (tmp_path / "ran").exists()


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
