"""Models that are only ever stored, never served."""

import numpy as np

from monitor.detection.model import Model
from monitor.encoder.spec import EncoderSpec
from monitor.learning.scoring import Committee, Linear


def model(version=0, **card):
    committee = Committee({"post": Linear(np.zeros((2, 1)), np.zeros(1))}, 1.0, np.zeros(1))
    return Model("phm", version, ("health_mention", "none"), committee, EncoderSpec("other"), 0.5, (), card)
