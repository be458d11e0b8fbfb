import pytest
import torch

from benchmarks.speed import gpu

pytestmark = pytest.mark.encoder


def test_every_batch_is_met_once_before_it_is_timed():
    sizes = []
    gpu.per_second(lambda batch: sizes.append(len(batch)), range(gpu.BATCH + 1))
    assert sizes == [gpu.BATCH, 1] * 2


def test_the_peers_run_on_our_device_and_in_our_number_format(monkeypatch):
    monkeypatch.setenv("MONITOR_ENCODER__PRECISION", "fp16")
    stock, peers = gpu.stock, []

    def shallow(config, tokenizer, *place):
        peers.append(place)
        config.num_hidden_layers = 1
        return stock(config, tokenizer, *place)

    monkeypatch.setattr(gpu, "stock", shallow)
    assert gpu.measure(2, "cpu")["precision"] == "fp16"
    assert peers == [(torch.device("cpu"), torch.float16)] * 2


def test_failed_posts_are_not_timed_as_scores(monkeypatch):
    monkeypatch.setattr("monitor.detection.batch.judge", None)
    with pytest.raises(RuntimeError, match="could not be judged"):
        gpu.measure(2, "cpu")
