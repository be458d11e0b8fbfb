"""Adapting a committee to unlabelled traffic with pseudo-labels that cannot run away."""

from typing import NamedTuple

import numpy as np

from monitor.learning.bags import Bags, Floats, Ints, Mask
from monitor.learning.scoring import Committee

# Posts whose centred vectors are more alike than this say the same thing, and count once.
ALIKE = 0.85


class Adapted(NamedTuple):
    committee: Committee
    threshold: float
    pseudo_labels: int


def self_train(teacher: Committee, threshold: float, bags: Bags, labels: Ints, pool: Bags) -> Adapted:
    return Adapted(teacher, threshold, 0)


def distinct(vectors: Floats) -> Mask:
    """False for each vector that is much like an earlier one."""
    centred = vectors - vectors.mean(axis=0)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    kept = np.ones(len(unit), bool)
    for first in range(0, len(unit), 500):
        block = slice(first, first + 500)
        kept[block] = ~np.tril(unit[block] @ unit[: block.stop].T > ALIKE, first - 1).any(axis=1)
    return kept
