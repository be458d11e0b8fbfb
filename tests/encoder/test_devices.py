import pytest
import torch
from structlog.testing import capture_logs

from monitor.encoder import devices
from monitor.settings.encoder import EncoderSettings

pytestmark = pytest.mark.encoder


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine where CUDA fails")
def test_auto_takes_the_cpu_with_a_warning_when_the_gpu_cannot_be_used(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with capture_logs() as logs:
        assert devices.pick_device(EncoderSettings()).type == "cpu"
    assert [line["log_level"] for line in logs] == ["warning"]


@pytest.mark.parametrize(
    ("asked", "device", "model", "plain_bert", "has_bf16", "picked"),
    [
        ("auto", "cpu", None, True, True, "int8"),
        ("auto", "cpu", "/my/bert", True, True, "bf16"),
        ("auto", "cpu", "/my/bert", True, False, "fp32"),
        ("auto", "cuda", None, False, True, "fp16"),
        ("int8", "cpu", "/my/bert", True, False, "int8"),
        ("int8", "cpu", "/my/mpnet", False, False, "fp32"),
        ("int8", "cuda", None, False, False, "fp16"),
        *((each, "cpu", None, True, False, each) for each in ("fp32", "bf16", "fp16")),
    ],
)
def test_the_precision_suits_the_device_and_the_model(
    asked, device, model, plain_bert, has_bf16, picked, monkeypatch
):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_bf16)
    settings = EncoderSettings(precision=asked)
    assert devices.pick_precision(settings, torch.device(device), model, plain_bert=plain_bert) == picked
