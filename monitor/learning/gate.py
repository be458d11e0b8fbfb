"""The gate: whether a candidate may replace its rivals, from their answers on posts that none has seen."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import logit

from monitor.learning.bags import Floats, Ints, Mask
from monitor.learning.comparison import compare, marks

CANDIDATE, SERVING = "candidate", "serving"
# Added to both counts of alerts, so that 2 against 5 is no jump.
ALERTS_OF_SLACK = 10
# Fewer labels than this may all go against a model by chance.
FEWEST_TO_DOUBT = 10


class Limits(NamedTuple):
    """How far F1 and precision may fall, and by what factor the alert rate may move.

    On an exam that is `representative` of the traffic, a clearly better F1 excuses the other two.
    """

    f1: float
    precision: float
    alert_rate: float
    representative: bool = False


class Objection(NamedTuple):
    outcome: Literal["f1_fell", "precision_fell", "alert_rate_jumped"]
    reason: str


def objection(
    truth: Ints, answers: Mapping[str, Ints], traffic: Mapping[str, Ints], negative: int, limits: Limits
) -> Objection | None:
    """`answers` are each model's classes on the exam; `traffic` has two of them, on the pool.

    >>> truth, careless, none = np.array([0, 0, 1, 1]), np.array([1, 1, 0, 1]), np.array([], int)
    >>> answers, traffic = {"candidate": careless, "serving": truth}, {"candidate": none, "serving": none}
    >>> objection(truth, answers, traffic, 1, Limits(0.02, 0.05, 1.5)).outcome
    'f1_fell'
    """
    verdicts = {
        rival: compare(truth, answers[CANDIDATE], given, negative).verdict
        for rival, given in answers.items()
        if rival != CANDIDATE
    }
    excused = {rival for rival, verdict in verdicts.items() if limits.representative and verdict == "better"}
    own, one_post = marks(truth, answers[CANDIDATE], negative), 1 / max(np.sum(truth != negative), 1)
    for rival, verdict in verdicts.items():
        other = marks(truth, answers[rival], negative)
        # On a small exam a single post moves the figures by more than the limits.
        if verdict == "worse" or other.f1 - own.f1 > max(limits.f1, 0.6 * one_post):
            return Objection("f1_fell", f"F1 {own.f1:.3f} is below the {rival} model's {other.f1:.3f}.")
        if other.precision - own.precision > max(limits.precision, one_post) and rival not in excused:
            shown = f"{own.precision:.3f} is below the {rival} model's {other.precision:.3f}"
            return Objection("precision_fell", f"Precision {shown}.")
    fewer, more = sorted(np.sum(given != negative) + ALERTS_OF_SLACK for given in traffic.values())
    if more > limits.alert_rate * fewer and SERVING not in excused:
        before, after = (np.mean(traffic[name] != negative) for name in (SERVING, CANDIDATE))
        move = f"from {before:.1%} to {after:.1%}"
        return Objection("alert_rate_jumped", f"The alert rate on the pool would go {move}.")
    return None


def look_swapped(scores: Floats, positive: Mask, threshold: float) -> bool:
    """Whether a model's scores speak more against some labels, of both sides, than for them.

    Each counts by its distance from the threshold in log-odds, so posts chosen for being hard count little.

    >>> scores = np.array([0.9, 0.8, 0.45, 0.1, 0.05] * 2)
    >>> look_swapped(scores, scores > 0.4, 0.5), look_swapped(scores, scores < 0.4, 0.5)
    (False, True)
    """
    if len(scores) < FEWEST_TO_DOUBT or len(set(positive)) < 2:
        return False
    log_odds = logit(np.clip([threshold, *scores], 0.02, 0.98))
    return bool(np.sum(np.where(positive, 1, -1) * (log_odds[1:] - log_odds[0])) < 0)
