"""Whether a drug's reports name a reaction more often than those of other drugs do."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.stats import hypergeom

from monitor.settings.signals import SignalSettings
from monitor.signals.history import Flags, Floats

_LEAST_RATIO = 2
# The chance that any pair stands out by luck at one time, shared out among those with two authors or more.
_FAMILY_CHANCE = 0.05


class Margins(NamedTuple):
    """For each pair: its own count, and those of its drug, of its reaction and of all pairs."""

    own: Floats
    drug: Floats
    reaction: Floats
    total: Floats


@dataclass(frozen=True)
class Ratio:
    """The proportional reporting ratio with its 95% interval. It is NaN if no other drug has a report."""

    expected: Floats
    prr: Floats
    low: Floats
    high: Floats


def reporting_ratio(margins: Margins) -> Ratio:
    """After Evans et al. (2001). If no other drug has the reaction, each cell gains half a report.

    >>> ratio = reporting_ratio(Margins(*np.array([[10.0], [100], [30], [1100]])))
    >>> [round(each.item(), 2) for each in (ratio.expected, ratio.prr, ratio.low, ratio.high)]
    [2.0, 5.0, 2.41, 10.38]
    """
    own, drug, reaction, total = margins
    elsewhere, others = reaction - own, np.where(total > drug, total - drug, np.nan)
    expected, half = drug * elsewhere / others, (elsewhere == 0) / 2
    own, drug, elsewhere, others = own + half, drug + 2 * half, elsewhere + half, others + 2 * half
    prr = own / drug / (elsewhere / others)
    margin = np.exp(special.ndtri(0.975) * np.sqrt(1 / own - 1 / drug + 1 / elsewhere - 1 / others))
    return Ratio(expected, prr, prr / margin, prr * margin)


def stand_out(margins: Margins, family: Floats | int, settings: SignalSettings) -> Flags:
    """Which pairs do so among `family` pairs, by their count, their ratio and Fisher's exact test."""
    flags = margins.own > _least(margins, settings)
    own, drug, reaction, total = (each[flags] for each in margins)
    chance = np.broadcast_to(_chance(family, settings), flags.shape)[flags]
    flags[flags] = hypergeom.sf(own - 1, total, reaction, drug) <= chance
    return flags


def limit(margins: Margins, family: int, settings: SignalSettings) -> float:
    """The count past which one pair stands out."""
    exact = hypergeom.isf(_chance(family, settings), margins.total, margins.reaction, margins.drug)
    return float(np.fmax(_least(margins, settings), exact).item())


def _least(margins: Margins, settings: SignalSettings) -> Floats:
    return np.maximum(_LEAST_RATIO * reporting_ratio(margins).expected - 1e-9, settings.min_count - 1)


def _chance(family: Floats | int, settings: SignalSettings) -> Floats:
    chance: Floats = np.clip(
        special.ndtr(-settings.deviations), 1e-12, _FAMILY_CHANCE / np.maximum(family, 1)
    )
    return chance
