"""Judging the parts of a batch side by side, so that one is read while another is being encoded."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from monitor.encoder.encoder import Encoder

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
# Posts in a part. Smaller parts overlap better, but each has its own cost.
FEWEST, MOST = 8, 96


class Lanes(NamedTuple):
    """With a `width` of 1, all is done in one part, on the caller's thread."""

    width: int = 1

    @classmethod
    def beside(cls, encoder: "Encoder") -> "Lanes":
        """Only in 8 bits does an encoder run a whole batch without Python's lock."""
        return cls(encoder.threads if encoder.precision == "int8" else 1)

    def split(self, items: Sequence[Item]) -> list[Sequence[Item]]:
        """In order, into parts of about one size."""
        total = len(items)
        parts = 1 if self.width == 1 else max(math.ceil(total / MOST), min(self.width, total // FEWEST))
        return [items[total * part // parts : total * (part + 1) // parts] for part in range(parts)]

    def map(self, work: Callable[[Item], Outcome], parts: Sequence[Item]) -> Iterator[Outcome]:
        """torch keeps to each lane's thread, or its own idle threads would spin on the encoder's cores."""
        if self.width == 1:
            return map(work, parts)
        from monitor.encoder.threads import pool

        return pool("lane", self.width).map(work, parts)
