import numpy as np
import pytest

from monitor.concepts.passages import passages
from monitor.detection.featurizer import Featurizer
from monitor.encoder.top import Top
from monitor.errors import UserError
from monitor.settings.encoder import EncoderSettings

pytestmark = pytest.mark.encoder
POSTS = [
    passages(text, []) for text in ("my kettle broke again today", "hi", "what a lovely day it is for a walk")
]


@pytest.fixture(scope="module")
def featurizer():
    return Featurizer.load(EncoderSettings(precision="fp32"), [], fast=True)


def test_a_top_gives_what_the_whole_encoder_would_with_that_adapter_and_shares_its_weights(featurizer):
    random = np.random.default_rng(0)
    parts = {"up": random.normal(0, 0.1, (384, 4)), "down": random.normal(0, 0.1, (4, 1536))}
    top = {f"0.output.dense.{part}": weights for part, weights in parts.items()}
    whole = featurizer.like(
        featurizer.encoder.spec, {"encoder.layer.4" + name[1:]: top[name] for name in top}
    )
    plain, tuned, expected = (
        np.array([post.matrices for post in posts])
        for posts in (featurizer.encode(POSTS), featurizer.encode(POSTS, top), whole.encode(POSTS))
    )
    assert tuned == pytest.approx(expected, abs=5e-3)
    assert tuned != pytest.approx(plain, abs=5e-2)
    shared = {weights.data_ptr() for weights in featurizer.encoder.network.parameters()}
    assert {weights.data_ptr() for weights in Top(featurizer.encoder, top).parameters()} <= shared


def test_an_adapter_that_does_not_fit_is_refused(featurizer):
    with pytest.raises(UserError, match="does not fit"):
        Top(
            featurizer.encoder, {"0.output.dense.up": np.ones((3, 2)), "0.output.dense.down": np.ones((2, 5))}
        )
