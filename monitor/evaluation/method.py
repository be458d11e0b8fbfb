"""The shape of every method: it learns from `Training`, and only then meets test posts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Training:
    """All that a method may learn from. Labels index the task's `classes` classes, the negative one last.

    `earlier` holds labels from another domain, to be learned first.
    """

    texts: list[str]
    labels: NDArray[np.int64]
    people: list[tuple[int, int] | None]
    unlabeled: list[str]
    classes: int
    seed: int
    earlier: "Training | None" = None


@dataclass(frozen=True)
class Prediction:
    """For each post, the probability of any class but the negative one, and the class decided on."""

    scores: NDArray[np.float64]
    labels: NDArray[np.int64]

    @classmethod
    def likeliest(cls, probabilities: NDArray[np.float64]) -> "Prediction":
        return cls(1 - probabilities[:, -1], probabilities.argmax(axis=1))


Predictor = Callable[[Sequence[str]], Prediction]


@dataclass(frozen=True)
class Method:
    """`identity` names all that decides the predictions, beside the data: stored ones are found by it."""

    identity: str
    fit: Callable[[Training], Predictor]
    needs_labels: bool = True
    learns_in_stages: bool = False


def encoder_identity(model: str) -> str:
    """A hub model's name. A folder may be rewritten, so it is known by its weights' sizes and times."""
    files = sorted(Path(model).glob("*.safetensors"))
    return " ".join(f"{file.stat().st_size}@{file.stat().st_mtime_ns}" for file in files) or model
