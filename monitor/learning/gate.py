"""The gate: whether a candidate may replace its rivals, from their answers on posts that none has seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from monitor.learning.bags import Floats, Ints

CANDIDATE, SERVING = "candidate", "serving"
RESAMPLES = 200
# Added to both counts of alerts, so that 2 against 5 is no jump.
ALERTS_OF_SLACK = 10

Objection = Literal["f1_fell", "precision_fell", "alert_rate_jumped"]


class Limits(NamedTuple):
    """How far F1 and precision may fall, and by what factor the alert rate may move.

    A fall is excused by `noise` standard errors more. If the exam is `representative` of the traffic,
    a clear gain in F1 excuses a jump in the alert rate, and the precision that it costs. A positive post
    of the exam counts `positive_weight` times, for traffic whose base rate is not the exam's.
    """

    f1: float
    precision: float
    alert_rate: float
    noise: float = 0
    representative: bool = False
    positive_weight: float = 1


@dataclass(frozen=True)
class Verdict:
    """`objection` is None if the candidate passes. The figures are by model, the candidate's included."""

    objection: Objection | None
    reason: str
    f1: dict[str, float]
    precision: dict[str, float]
    alert_rate: dict[str, float]


def judge(
    truth: Ints, answers: Mapping[str, Ints], traffic: Mapping[str, Ints], negative: int, limits: Limits
) -> Verdict:
    """`answers` are each model's classes on the exam; `traffic` has two of them, on the pool.

    >>> truth, careless, none = np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1]), np.array([], int)
    >>> answers, traffic = {"candidate": careless, "serving": truth}, {"candidate": none, "serving": none}
    >>> judge(truth, answers, traffic, 1, Limits(0.02, 0.05, 1.5)).objection
    'f1_fell'
    """
    # The first row is the exam itself, and the others are a bootstrap that all the models share.
    weights = np.ones((1 + RESAMPLES, len(truth)))
    weights[1:] = np.random.default_rng(0).poisson(size=(RESAMPLES, len(truth)))
    weights[:, truth != negative] *= limits.positive_weight
    marks = {name: f1_and_precision(truth, given, negative, weights) for name, given in answers.items()}
    f1, precision = ({name: round(float(both[at][0]), 4) for name, both in marks.items()} for at in (0, 1))
    alerts = {name: int(np.sum(given != negative)) for name, given in traffic.items()}
    rates = {name: round(alerts[name] / len(given), 4) for name, given in traffic.items() if len(given)}

    def verdict(objection: Objection | None, reason: str) -> Verdict:
        return Verdict(objection, reason, f1, precision, rates)

    def clearly_beats(rival: str) -> bool:
        gain = marks[CANDIDATE][0] - marks[rival][0]
        return limits.representative and bool(gain[0] > max(limits.f1, gain[1:].std()))

    for rival in (name for name in answers if name != CANDIDATE):
        fall, precision_fall = (marks[rival][at] - marks[CANDIDATE][at] for at in (0, 1))
        if fall[0] > limits.f1 + limits.noise * fall[1:].std():
            return verdict("f1_fell", f"F1 {f1[CANDIDATE]:.3f} is below the {rival} model's {f1[rival]:.3f}.")
        allowed = limits.precision + limits.noise * precision_fall[1:].std()
        if precision_fall[0] > allowed and not clearly_beats(rival):
            shown = f"{precision[CANDIDATE]:.3f} is below the {rival} model's {precision[rival]:.3f}"
            return verdict("precision_fell", f"Precision {shown}.")
    fewer, more = sorted(count + ALERTS_OF_SLACK for count in alerts.values())
    if more > limits.alert_rate * fewer and not clearly_beats(SERVING):
        move = f"from {rates[SERVING]:.1%} to {rates[CANDIDATE]:.1%}"
        return verdict("alert_rate_jumped", f"The alert rate on the pool would go {move}.")
    return verdict(
        None,
        f"F1 {f1[CANDIDATE]:.3f} and precision {precision[CANDIDATE]:.3f}, against the serving model's "
        f"{f1[SERVING]:.3f} and {precision[SERVING]:.3f}.",
    )


def f1_and_precision(truth: Ints, answers: Ints, negative: int, weights: Floats) -> tuple[Floats, Floats]:
    """Micro-averaged over the positive classes, once for each row of weights."""
    raised = answers != negative
    right, alerts, cases = (
        weights @ mask for mask in (raised & (answers == truth), raised, truth != negative)
    )
    return 2 * right / np.maximum(alerts + cases, 1e-9), right / np.maximum(alerts, 1e-9)
