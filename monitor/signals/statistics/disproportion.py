"""Whether a drug's reports name a reaction more often than those of other drugs do."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.stats import hypergeom

from monitor.settings.signals import SignalSettings
from monitor.signals.history import Floats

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


def limits(margins: Margins, family: Floats | int, settings: SignalSettings) -> Floats:
    """The count past which a pair stands out among `family` pairs, by its ratio and by Fisher's exact test.

    It is infinite for a pair that is plainly short of it.
    """
    least = np.maximum(_LEAST_RATIO * reporting_ratio(margins).expected - 1e-9, settings.min_count - 1)
    chance = np.minimum(_FAMILY_CHANCE / np.maximum(family, 1), special.ndtr(-settings.deviations))
    near = margins.own > least
    _, drug, reaction, total = (each[near] for each in margins)
    found = np.full(len(least), np.inf)
    exact = hypergeom.isf(np.broadcast_to(np.maximum(chance, 1e-12), near.shape)[near], total, reaction, drug)
    found[near] = np.maximum(least[near], exact)
    return found
