import json
import resource
from functools import partial

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel

from monitor.cli import app
from monitor.encoder.adaptation import CHECKPOINT, MASKS, Schedule, adapt
from monitor.encoder.loading import load_pretrained
from monitor.encoder.spec import PINNED
from monitor.errors import UserError
from monitor.settings.encoder import DEFAULT_ENCODER, EncoderSettings

pytestmark = pytest.mark.encoder
TEXTS = ["HUM_TOK took DRUG_TOK and slept all day", "HUM_TOK has a cough again", "rain"] * 4
SCHEDULE = Schedule(epochs=6, batch_size=4, learning_rate=1e-3)
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A real BERT, very small, with no language-model head, as sentence encoders come."""
    folder = tmp_path_factory.mktemp("base")
    torch.manual_seed(0)
    config = BertConfig(hidden_size=8, num_hidden_layers=2, num_attention_heads=1, intermediate_size=8)
    BertModel(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(DEFAULT_ENCODER, revision=PINNED[DEFAULT_ENCODER]).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def stop_at(monkeypatch):
    """Presses Ctrl-C just after the given step, each time that it is taken."""

    def progress(last, steps, what):
        for step in steps:
            yield step
            if step == last:
                raise KeyboardInterrupt

    return lambda last: monkeypatch.setattr("monitor.encoder.adaptation.progress", partial(progress, last))


def test_the_output_is_a_trained_encoder_that_knows_the_masks(base, tmp_path):
    record = adapt(TEXTS, base, tmp_path, MASKS, SCHEDULE, CPU, layers=1)
    adapted = load_pretrained(EncoderSettings(model=str(tmp_path)))
    assert record["last_loss"] < record["first_loss"] - 0.3
    assert adapted.spec.masks == {"person": "HUM_TOK", "drugs": "DRUG_TOK"}
    assert [
        token.strip() for token in AutoTokenizer.from_pretrained(tmp_path).tokenize("HUM_TOK took DRUG_TOK")
    ] == TEXTS[0].split()[:3]
    before, after = (
        model.encoder.layer[0].output.dense for model in (AutoModel.from_pretrained(base), adapted.network)
    )
    assert len(adapted.network.encoder.layer) == 1
    assert not torch.equal(before.weight, after.weight)


@pytest.mark.parametrize("step", [2, 9])
def test_a_stopped_run_resumes_to_the_same_weights(base, tmp_path, stop_at, step):
    adapt(TEXTS, base, tmp_path / "whole", MASKS, SCHEDULE, CPU)
    stop_at(step)
    with pytest.raises(KeyboardInterrupt):
        adapt(TEXTS, base, tmp_path / "stopped", MASKS, SCHEDULE, CPU)
    adapt(TEXTS, base, tmp_path / "stopped", MASKS, SCHEDULE, CPU)
    torch.testing.assert_close(
        *(load_file(tmp_path / run / "model.safetensors") for run in ("stopped", "whole"))
    )
    assert not (tmp_path / "stopped" / CHECKPOINT).exists()


def test_a_finished_run_is_neither_repeated_nor_overwritten_by_another(base, tmp_path, stop_at):
    record = adapt(TEXTS[:3], base, tmp_path, {}, SCHEDULE, CPU)
    stop_at(0)
    assert adapt(TEXTS[:3], base, tmp_path, {}, SCHEDULE, CPU) == record
    with pytest.raises(UserError, match="other posts or options"):
        adapt(TEXTS, base, tmp_path, {}, SCHEDULE, CPU)


@pytest.mark.parametrize(("name", "cause"), [("", "Cannot adapt"), ("absent", "no such folder")])
def test_a_folder_that_is_no_model_is_refused(tmp_path, name, cause):
    with pytest.raises(UserError, match=cause):
        adapt(TEXTS, str(tmp_path / name), tmp_path / "out", {}, SCHEDULE, CPU)


def test_a_run_that_diverges_leaves_no_encoder(base, tmp_path):
    with pytest.raises(UserError, match="Lower --learning-rate"):
        adapt(TEXTS, base, tmp_path, {}, Schedule(2, 4, learning_rate=1e30), CPU)
    assert not (tmp_path / "model.safetensors").exists()


def test_a_full_gpu_names_the_batch_size(base, tmp_path, monkeypatch):
    def too_large(*_, **__):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(BertModel, "forward", too_large)
    with pytest.raises(UserError, match="Lower --batch-size"):
        adapt(TEXTS, base, tmp_path, {}, SCHEDULE, CPU)


@pytest.mark.parametrize("stopped", [True, False])
def test_a_full_disk_is_named_and_the_run_can_go_on(base, tmp_path, stop_at, stopped):
    stop_at(2 if stopped else None)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        with pytest.raises(UserError, match="Make room"):
            adapt(TEXTS, base, tmp_path, {}, SCHEDULE, CPU)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    stop_at(None)
    assert "last_loss" in adapt(TEXTS, base, tmp_path, {}, SCHEDULE, CPU)


@pytest.mark.parametrize(
    ("flag", "text", "masks"),
    [("--replace", "HUM_TOK took DRUG_TOK", MASKS), ("--no-replace", "she took ibuprofen", {})],
)
def test_the_command_replaces_people_and_drugs_unless_told_not_to(base, tmp_path, capsys, flag, text, masks):
    (posts := tmp_path / "posts.jsonl").write_text(json.dumps({"id": "1", "text": "she took ibuprofen"}))
    arguments = [str(posts), "--output", str(tmp_path / "out"), "--encoder", base, "--epochs", "1", flag]
    app(["adapt", *arguments], standalone_mode=False)
    expected = adapt([text], base, tmp_path / "expected", masks, Schedule(epochs=1), CPU)
    assert json.loads(capsys.readouterr().out)["run"] == expected["run"]
    assert json.loads((tmp_path / "out" / "masks.json").read_text()) == masks
