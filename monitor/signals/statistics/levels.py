"""Which area a rise belongs to: the world, a country or a region."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from monitor.signals.areas import WORLD, holds, parent
from monitor.signals.history import Flags, Floats, Ints

# An area is up once it is this many deviations above its usual count.
_UP = 3
# A rise is shared with the areas around if they are up by this factor, and by a third of the area's own.
_SHARED = 1.5


@dataclass(frozen=True)
class Glance:
    """One term's areas at one moment, in order. Areas are named here by their index.

    `count` and `usual` are of the period that an alarm rests on, and `spread` is the baseline's.
    """

    areas: Ints
    count: Floats
    usual: Floats
    spread: Floats

    def narrowed(self, area: int, enough: Flags) -> int:
        """The smallest area inside it that accounts for its rise, among those with `enough` reports.

        A part does so if its share of the excess is nearer to all of it than to its usual share.
        """
        excess = self.count - self.usual
        while len(parts := self._parts(area)):
            part = int(parts[excess[parts].argmax()])
            usual_share = self.usual[part] / (self.usual[parts].sum() + 1)
            if not (
                enough[part]
                and self._is_up([part])
                and excess[part] >= excess[parts].sum() * (1 + usual_share) / 2
                and self._excess_within(area, [part]) >= excess[area] / 2
            ):
                break
            area = part
        return area

    def widened(self, area: int) -> int:
        """The largest area around it that shares its rise, as one part of many may pass its limit first."""
        while self.areas[area] != WORLD:
            whole = int(np.searchsorted(self.areas, parent(int(self.areas[area]))))
            rest = [int(part) for part in self._parts(whole) if part != area]
            if len(rest) > 2:  # One other outbreak does not make it general.
                rest.remove(max(rest, key=lambda part: self.count[part] - self.usual[part]))
            if not (rest and self._is_up(rest) and self.ratio(rest) > max(_SHARED, self.ratio([area]) / 3)):
                break
            area = whole
        return area

    def is_explained(self, area: int, inner: Collection[int], margin: float) -> bool:
        """Whether these areas inside it hold half of its excess, or the `margin` over its limit."""
        outermost = [
            one
            for one in inner
            if not any(other != one and holds(self.areas[other], self.areas[one]) for other in inner)
        ]
        excess = self._excess_within(area, outermost)
        return excess >= min(margin, (self.count[area] - self.usual[area]) / 2)

    def is_better_placed(self) -> bool:
        """Whether the areas have gained what the reports with no place have lost, as with a new source."""
        countries = self._parts(0)
        count, usual = (each[0] - each[countries].sum() for each in (self.count, self.usual))
        lost = usual * min(self.ratio([0]), 1) - count
        gained = (self.count - self.usual)[countries].sum()
        return bool(lost > max(_UP * np.sqrt(max(usual, 1)), gained / 2))

    def ratio_around(self, area: int, outer: int) -> float:
        """By how much the rest of the `outer` area is up. A small rest is taken to be like the whole."""
        count, usual = self.count[outer] - self.count[area], max(self.usual[outer] - self.usual[area], 0)
        return float((count + 2 * self.ratio([outer])) / (usual + 2))

    def ratio(self, areas: list[int]) -> float:
        return float(self.count[areas].sum() / max(self.usual[areas].sum(), 0.1))

    def _parts(self, area: int) -> Ints:
        return np.flatnonzero((parent(self.areas) == self.areas[area]) & (self.areas != WORLD))

    def _is_up(self, areas: list[int]) -> bool:
        usual = self.usual[areas]
        variance = (usual + self.spread[areas] * usual**2).sum()
        return bool(self.count[areas].sum() - usual.sum() >= _UP * np.sqrt(variance))

    def _excess_within(self, area: int, inner: Collection[int]) -> float:
        """What these areas add to one around them, if reports with no place lie as those with one do."""

        def scaled(one: int) -> float:
            excess = self.count[one] - self.usual[one]
            while one != area:
                one = int(np.searchsorted(self.areas, parent(int(self.areas[one]))))
                excess *= self.count[one] / max(self.count[self._parts(one)].sum(), 1)
            return float(excess)

        return sum(map(scaled, inner))
