"""The rhythm of the week, as far as the counts show one."""

import numpy as np

from monitor.signals.history import Floats

_FEWEST_DAYS = 10


def weekday_factors(counts: Floats, exposure: Floats, prior: Floats) -> Floats:
    """For each row, what each day's count is expected to be multiplied by.

    Columns are the days of whole weeks, and a day that is not to be used has no exposure. A row departs from
    `prior` by as much as its weekdays differ more from one another than from themselves.
    """
    rows, days = counts.shape
    used = (exposure[0] > 0).reshape(-1, 7)
    if used.sum() < _FEWEST_DAYS:
        return np.broadcast_to(prior, counts.shape)
    usual = (exposure * prior).reshape(rows, -1, 7)
    counts = counts.reshape(usual.shape) * used

    # An outbreak on one Monday says nothing of Mondays, so each weekday is capped near its second highest.
    rates = counts / np.maximum(usual, 1e-9)
    typical = np.median(rates[:, used], axis=1)[:, None]
    cap = np.where(used.sum(axis=0) > 1, np.sort(rates, axis=1)[:, -2], typical)[:, None] * usual
    counts = np.minimum(counts, 1.1 * cap + 2 * np.sqrt(cap + 1))

    usual = usual * ((counts.sum(axis=(1, 2)) + 0.5) / usual.sum(axis=(1, 2)))[:, None, None]
    ratios = (counts.sum(axis=1) + 0.5) / (usual.sum(axis=1) + 0.5)
    fitted = usual * ratios[:, None]
    known = used.any(axis=0)
    scatter = ((counts - fitted) ** 2 / np.maximum(fitted, 1e-9)).sum(axis=(1, 2)) / (
        used.sum() - known.sum()
    )
    noise = np.maximum(scatter, 1)[:, None] / np.maximum(usual.sum(axis=1), 1e-9)
    rhythm = np.maximum(((ratios - 1) ** 2 - 1.5 * noise)[:, known].mean(axis=1, keepdims=True), 0)
    factors: Floats = prior * np.tile(1 + (ratios - 1) * rhythm / (rhythm + noise), days // 7)
    return factors
