"""Rises over days: the count that a series has to pass, given its baseline and the day so far."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from monitor.settings.signals import SignalSettings
from monitor.signals.history import Flags, Floats, History, Ints
from monitor.signals.statistics.baseline import RECENT_DAYS, Baseline, Stream

# A day is judged alone and with the days before it. Each length has its share of the false signals,
# which leaves some for bursts and for the error of the baseline.
_WINDOWS = {1: 0.38, 2: 0.38, 4: 0.04, 7: 0.04}
# After a change of model, the term's mentions have to be this many deviations up as well.
_MENTION_DEVIATIONS = 2.5
# News brings posts that are nearly taken for reports, and some that are. At most this share of the usual
# reports are such mistakes, and each further doubtful post goes with at most this many.
_MISTAKEN, _MISTAKES_A_DOUBT = 0.5, 1.0


@dataclass(frozen=True)
class Band:
    """What a window was expected to hold, and the count past which it is an alarm."""

    expected: Floats
    limit: Floats


@dataclass(frozen=True)
class DailyBand(Band):
    """`limit` rests on the last `days`. `alone` is the limit of the day by itself."""

    days: Ints
    alone: Floats


def weight(expected: Floats) -> Floats:
    """A series' claim on the false signals allowed (a weighted Bonferroni correction).

    It is highest where a tripling is only just distinct. A busier series shows one anyway, and a quieter one
    could not.
    """
    weights: Floats = np.maximum(np.exp(-(np.log(np.maximum(expected, 1e-9) / 9) ** 2) / 1.2), 0.1)
    return weights


def chance(
    day: int, claim: Floats | float, stream: Stream, settings: SignalSettings, local: Flags | bool = False
) -> Floats:
    """How likely a test with that claim may be to give a false signal on the day.

    With few series the allowance would be lax, so `deviations` caps it, more strictly for a `local` series.
    """
    family = np.mean([stream.family[each] for each in range(day - 7, day) if each in stream.family] or [0])
    share = settings.false_signals_a_week / 7 * np.asarray(claim) / max(family, 1)
    cap = special.ndtr(-settings.deviations) / np.where(local, 4, 1)
    chances: Floats = np.maximum(np.minimum(share, cap), 1e-12)
    return chances


class Rises:
    """The limits of one day, for any series of a history."""

    def __init__(
        self, baseline: Baseline, history: History, stream: Stream, settings: SignalSettings
    ) -> None:
        self.baseline = baseline
        self._history = history
        self._stream = stream
        self._settings = settings
        self._days = history.up_to(baseline.day)
        self.recent = history.reports[:, self._days][:, -RECENT_DAYS:]

    def suspects(self) -> Ints:
        """The rows that may have passed their limit at some time of the day."""
        today = self.recent[:, -1]
        rows = np.flatnonzero(
            (today > self._settings.min_count / 2) & (today > self.baseline.expected[:, -1])
        )
        suspects: Ints = rows[today[rows] > self._band(rows, np.ones(len(rows))).limit]
        return suspects

    def band(self, row: int, times: Floats, progress: Floats) -> DailyBand:
        """As it stood at each of `times`, when the term had that share of its mentions of the day."""
        history, term = self._history, self._history.term[row]
        growth = self.growth(term, times, progress)
        steps, step_of = np.unique(growth, return_inverse=True)
        band = self._band(np.full(len(steps), row), steps)
        expected, limit = band.expected[step_of], band.limit[step_of]

        usual, _ = self._usual(history.doubts[term], term)
        more = np.maximum(history.doubts[term, self._days][-1] * progress - usual * growth, 0)
        everywhere = np.maximum(self.baseline.expected[history.worlds[term], -1] * growth, 1e-9)
        mistakes = more * np.minimum(_MISTAKEN / (usual * growth + 1), _MISTAKES_A_DOUBT / everywhere)
        limit = np.maximum(limit, expected * (1 + mistakes))

        if self._models_differ(term):
            # Another model finds more reports among the same posts, while an outbreak brings more posts.
            usual, deviation = self._usual(history.mentions[term], term)
            deviations = np.maximum(deviation * growth, np.sqrt(np.maximum(usual * growth, 1)))
            mentions = history.mentions[term, self._days][-1] * progress
            explained = mentions <= usual * growth + _MENTION_DEVIATIONS * deviations
            limit = np.where(explained, np.maximum(limit, self.recent[row, -1]), limit)
        return DailyBand(expected, limit, band.days[step_of], band.alone[step_of])

    def growth(self, term: int, times: Floats, progress: Floats) -> Floats:
        """The traffic by then over a usual day's. It is never under 1, so less traffic is no rise."""
        baseline = self.baseline
        if baseline.plain[term]:
            so_far = self._stream.traffic.so_far(baseline.day, times)
        else:
            so_far = self._history.others[term, self._days][-1] * progress * baseline.other[term]
        growth: Floats = np.maximum(((so_far + 2) / baseline.level[term]).round(2), 1)
        return growth

    def _band(self, rows: Ints, growth: Floats) -> DailyBand:
        """A longer window counts only while each of its earlier days was above what was expected."""
        baseline, settings = self.baseline, self._settings
        expected, local = baseline.expected[rows, -1] * growth, self._history.area[rows] > 0
        counts, usual = self.recent[rows, -2::-1], baseline.expected[rows, -2::-1]
        raised = (counts > usual) & baseline.seen[-2::-1]
        limits = np.full((len(_WINDOWS), len(rows)), np.inf)
        for limit, (days, share) in zip(limits, _WINDOWS.items(), strict=True):
            own = raised[:, : days - 1].all(axis=1)
            before = counts[own, : days - 1].sum(axis=1)
            mean = (baseline.least[rows] * growth + usual[:, : days - 1].sum(axis=1))[own]
            spread = (baseline.varying[rows] / days + baseline.unsure[rows])[own]
            level = chance(baseline.day, share * weight(mean), self._stream, settings, local[own])
            quantile = special.nbdtrik(1 - level, 1 / spread, 1 / (1 + spread * mean)) + 0.5
            least = np.maximum(mean + settings.deviations * np.sqrt(mean), settings.min_count - 1)
            limit[own] = np.maximum(quantile, least) - before
        # However high the days before were, the day itself has to be up.
        limits = np.maximum(limits, np.maximum(expected + np.sqrt(expected), settings.min_count / 2))
        return DailyBand(
            expected, limits.min(axis=0), np.array([*_WINDOWS])[limits.argmin(axis=0)], limits[0]
        )

    def _usual(self, counts: Floats, term: int) -> tuple[float, float]:
        """The median and the deviation of a term's daily figures, scaled to this day."""
        exposure = self.baseline.exposure[term]
        scaled = counts[self._days][exposure > 0] / exposure[exposure > 0]
        return float(np.median(scaled)), float(scaled.std(ddof=1))

    def _models_differ(self, term: int) -> bool:
        day, models = self.baseline.day, self._stream.models
        compared = np.flatnonzero(self.baseline.exposure[term]) + self._days.start + self._history.first
        return len({model for each in (day, *compared.tolist()) for model in models.get(each, ())}) > 1
