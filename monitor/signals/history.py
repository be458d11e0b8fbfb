"""What the detectors look at: the daily counts of a task's terms, in each area."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

DAY = 86_400
MINUTES = 1440
# How far before a day its baseline may reach. With the day itself, that makes five whole weeks.
LOOKBACK_DAYS = 34


@dataclass(frozen=True)
class History:
    """Every array has a column for each day from `first` on.

    `reports` has a row for each series: the term `terms[term[row]]` in `area[row]`. Rows are in the order of
    term and area. Each term has a row for the world, and an area's row includes the areas inside it.

    The other arrays have a row for each term. `mentions` are the people who used the term, in a report or
    not, and `doubts` those whose post was nearly taken for a report. `others` are the mentions of the task's
    other terms, less those that rise with this one.
    """

    first: int
    terms: Sequence[str]
    term: Ints
    area: Ints
    reports: Floats
    mentions: Floats
    doubts: Floats
    others: Floats

    @cached_property
    def worlds(self) -> Ints:
        """Each term's first row."""
        return np.flatnonzero(self.area == 0)

    def rows_of(self, term: int) -> Ints:
        start, stop = np.searchsorted(self.term, [term, term + 1])
        return np.arange(start, stop)

    def find(self, term: Ints, area: Ints) -> Ints:
        """The rows of these series, which must exist."""
        return np.searchsorted(self.term << 32 | self.area, term << 32 | area)

    def including(self, area: int) -> Self:
        """Of one term's history: with a row of zeros for this area and its country, if they have none."""
        areas = np.union1d(self.area, [area, area >> 16 << 16])
        reports = np.zeros((len(areas), self.reports.shape[1]))
        reports[np.searchsorted(areas, self.area)] = self.reports
        return replace(self, term=np.zeros_like(areas), area=areas, reports=reports)

    def up_to(self, day: int) -> slice:
        """The columns of the day and of those that its baseline may reach."""
        return slice(day - LOOKBACK_DAYS - self.first, day + 1 - self.first)
