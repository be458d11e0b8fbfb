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
