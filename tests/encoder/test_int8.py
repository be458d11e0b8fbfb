import multiprocessing
import os
import random
import subprocess
import sys

import numpy as np
import pytest
import torch

from monitor.concepts.passages import Passage
from monitor.detection.lanes import Lanes
from monitor.encoder.bert import TOP_LAYERS
from monitor.encoder.encoder import Encoder
from monitor.encoder.graph import Graph
from monitor.encoder.loading import load_pretrained
from monitor.encoder.rounding import round_matrix
from monitor.encoder.spec import MULTILINGUAL
from monitor.encoder.top import Top, below_top
from monitor.settings.encoder import DEFAULT_ENCODER, EncoderSettings

pytestmark = pytest.mark.encoder
TEXTS = [
    Passage(text, (), ((0, 3),))
    for text in (
        "the whole house has had norovirus since Tuesday, and I am next",
        "flu",
        "",
        "Flood waters rise in the valley: 3 missing, roads closed until Monday",
        "ma fille a la grippe depuis hier soir 🤒",
        "these pills make me so dizzy that I had to sit down on the bus",
    )
]
LAYERS = 4


def encoder(precision, model=DEFAULT_ENCODER, **options):
    settings = EncoderSettings(model=model, layers=LAYERS, device="cpu", precision=precision, **options)
    return Encoder(load_pretrained(settings), settings)


def error(exact, rounded):
    """As a share of how much the vectors differ from each other."""
    exact, rounded = np.vstack(exact).astype(float), np.vstack(rounded)
    return np.linalg.norm(exact - rounded) / np.linalg.norm(exact - exact.mean(0))


@pytest.fixture(scope="module")
def small():
    return encoder("int8", threads=2)


@pytest.mark.parametrize("model", [DEFAULT_ENCODER, "FacebookAI/roberta-base", MULTILINGUAL])
def test_each_shipped_encoder_runs_in_int8_unasked_and_keeps_its_vectors(model):
    exact, rounded = encoder("fp32", model), encoder("auto", model)
    assert (rounded.precision, rounded.identity) == ("int8", exact.identity)
    ours, theirs = (zip(*each.encode_with_tokens(TEXTS, below_top), strict=True) for each in (rounded, exact))
    for expected, found in zip(theirs, ours, strict=True):
        assert 0 < error(expected, found) < 0.08


def test_a_texts_vectors_are_the_same_to_the_last_bit_in_any_batch(small):
    rng = random.Random(0)
    words = " ".join(text.text for text in TEXTS).split()
    texts = [
        Passage(" ".join(rng.choices(words, k=rng.choice([0, 1, 2, 9, 30]))), (), ((0, 1),))
        for _ in range(40)
    ]
    alone = {text.text: small.encode([text])[0] for text in texts}
    for size in (2, 7, 40):
        batch = rng.sample(texts, size)
        for text, matrix in zip(batch, small.encode(batch), strict=True):
            np.testing.assert_array_equal(matrix, alone[text.text])


def test_every_start_gives_the_same_vectors_whatever_its_threads(small):
    again = encoder("int8", threads=1)
    np.testing.assert_array_equal(np.vstack(again.encode(TEXTS)), np.vstack(small.encode(TEXTS)))


def test_a_forked_process_goes_on_encoding_though_the_threads_stayed_behind(small):
    def encode():
        return np.vstack([np.vstack(each) for each in Lanes(2).map(small.encode, [TEXTS] * 4)])

    expected = encode()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(encode(), expected)
    )
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_only_the_top_layers_stay_in_fp32_and_a_top_goes_on_from_the_layers_below(small):
    assert len(small.network.encoder.layer) == TOP_LAYERS < LAYERS
    matrices, below = zip(*small.encode_with_tokens(TEXTS, below_top), strict=True)
    assert error(matrices, Top(small, {}).encode(small.tokenizer(TEXTS), below)) < 0.08


def test_no_product_is_clipped_even_by_the_largest_inputs():
    torch.manual_seed(0)
    weights = torch.cat([torch.randn(30, 64), torch.ones(1, 64), -torch.ones(1, 64)])
    whole = round_matrix(weights).whole
    assert (whole[:, ::2].int() + whole[:, 1::2]).abs().max() * 255 < 2**15
    graph, rows = Graph(), np.full((5, 64), 255, np.uint8)
    product = graph.fused("MatMulIntegerToFloat", rows, whole.T, np.float32(1), np.float32(1))
    (found,) = graph.session([product]).run(None, {})
    np.testing.assert_array_equal(found, rows.astype(int) @ whole.T.numpy())


def test_onnx_runtime_keeps_no_record_to_report(tmp_path):
    """Left alone, it writes a device id and a queue of events in the user's home."""
    code = "from monitor.encoder.graph import Graph; g = Graph(a='float32'); g.session([g('Abs', 'a')])"
    environment = {"HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert not list(tmp_path.iterdir())
