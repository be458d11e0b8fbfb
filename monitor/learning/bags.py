"""Posts as the learners see them: in each view, a bag of instance vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class View:
    """All instances of one concept, post after post, `counts[i]` of them for post i.

    `marked` is true for the instances that a person singled out, such as the one affected.
    """

    vectors: Floats
    counts: Ints
    marked: Mask

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def owners(self) -> Ints:
        """The post of each instance."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def best(self, scores: Floats) -> Ints:
        """The multiple-instance rule: the row of the highest score in each bag that is not empty."""
        best: Ints = np.lexsort((-scores, self.owners))[self.starts[self.counts > 0]]
        return best

    def take(self, posts: Ints) -> "View":
        counts = self.counts[posts]
        rows = np.arange(counts.sum()) + np.repeat(self.starts[posts] - np.cumsum(counts) + counts, counts)
        return View(self.vectors[rows], counts, self.marked[rows])


@dataclass(frozen=True)
class Bags:
    """Indexed like an array of posts. A post has instances in every view or, with no keyword, in none."""

    views: Mapping[str, View]

    def __len__(self) -> int:
        return len(self.present)

    def __getitem__(self, posts: Ints | Mask | Sequence[int] | slice) -> "Bags":
        chosen = np.arange(len(self))[posts]
        return Bags({name: view.take(chosen) for name, view in self.views.items()})

    @cached_property
    def present(self) -> Mask:
        """Which posts have instances."""
        return next(iter(self.views.values())).counts > 0

    def only(self, *names: str) -> "Bags":
        return Bags({name: self.views[name] for name in names})

    @classmethod
    def join(cls, parts: Sequence["Bags"]) -> Self:
        return cls(
            {
                name: View(
                    np.concatenate([part.views[name].vectors for part in parts]),
                    np.concatenate([part.views[name].counts for part in parts]),
                    np.concatenate([part.views[name].marked for part in parts]),
                )
                for name in parts[0].views
            }
        )
