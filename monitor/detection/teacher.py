"""A model's second opinion: a larger encoder and its committee, asked only about doubtful posts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from monitor.detection.details import Details
from monitor.encoder.spec import EncoderSpec
from monitor.learning.bags import Floats, Mask
from monitor.learning.scoring import Committee, probabilities


@dataclass(frozen=True)
class Teacher:
    """It is asked about a post whose score from the student lies in `band`, whatever else is in the batch.

    With `picks_mentions` it is also asked about a surer post that names several terms. `weight` is its
    share of the log-odds, and `top` its tuning of the encoder's top layers.
    """

    encoder: EncoderSpec
    judge: Committee
    details: Details
    band: tuple[float, float]
    weight: float
    picks_mentions: bool = False
    top: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    def is_asked(self, student: Floats, several_terms: Mask | bool = False) -> Mask:
        """For each row of the student's log-odds."""
        scores, (low, high) = 1 - probabilities(student)[:, -1], self.band
        asked: Mask = (scores >= low) & ((scores < high) | (self.picks_mentions & several_terms))
        return asked

    def blend(self, student: Floats, own: Floats) -> Floats:
        return (1 - self.weight) * student + self.weight * own
