"""What one training may spend, how it tells of its progress, and where it keeps what a kill would lose."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch

from monitor.detection.store import write_whole
from monitor.encoder.encoder import Encoder

Step = TypeVar("Step")
# Of one core of an AMD EPYC (Zen 3), in fp32.
OPERATIONS_A_SECOND = 80e9


@dataclass
class Work:
    """`seconds` are reckoned from tokens and not by the clock, so a busy machine gives the same model.

    `key` stands for all that decides the outcome. A checkpoint holds weights and scores, never a post's
    text or vectors.
    """

    seconds: float
    progress: Callable[[str, float], None] = lambda stage, share: None
    checkpoints: Path | None = None
    key: str = ""

    def through(self, steps: Sequence[Step], stage: str) -> Iterator[Step]:
        for done, step in enumerate(steps):
            self.progress(stage, done / len(steps))
            yield step

    def save(self, name: str, state: dict[str, Any]) -> None:
        if self.checkpoints:
            torch.save(state, buffer := io.BytesIO())
            write_whole(self.checkpoints / f"{self.key}-{name}.pt", buffer.getvalue())

    def load(self, name: str) -> dict[str, Any] | None:
        path = self.checkpoints and self.checkpoints / f"{self.key}-{name}.pt"
        return torch.load(path, "cpu", weights_only=True) if path and path.is_file() else None


def cost(encoder: Encoder, tokens: int, layers: float | None = None) -> float:
    """The seconds that these tokens take through some layers, by default all."""
    depth: float = encoder.config["num_hidden_layers"] if layers is None else layers
    return tokens * depth * 24 * encoder.width**2 / OPERATIONS_A_SECOND
