"""A model's threshold: the user's own, or the one for a target of precision or recall."""

from typing import NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.learning.bags import Floats
from monitor.learning.reach import THRESHOLDS
from monitor.settings import Settings

# The key of a card under which a model that was tested on labels has its `Reach`.
REACH = "reach"
# A precision that finds fewer of the positive posts than this is of no use.
LEAST_RECALL = 0.05
# How far, in log-odds, the figures that a model expects of itself may overshoot on real posts.
OVERSHOOT = {"precision": 1.8, "recall": 1.3}


class Aim(NamedTuple):
    """`warning` names what can be reached, if a target cannot be promised."""

    threshold: float
    warning: str | None = None


def aim(model: Model, settings: Settings) -> Aim:
    """A threshold in the settings outranks a target of precision, which outranks one of recall."""
    precision, recall = settings.target_precision.get(model.task), settings.target_recall.get(model.task)
    if model.task in settings.thresholds or not (precision or recall):
        return Aim(settings.thresholds.get(model.task, model.threshold))
    return _tested(model, precision, recall) if REACH in model.card else _untested(model, precision, recall)


def _tested(model: Model, precision: float | None, recall: float | None) -> Aim:
    precisions, recalls = (np.array(model.card[REACH][name]) for name in ("precision", "recall"))
    if precision:
        useful = precisions * (recalls >= LEAST_RECALL)
        at = np.argmax(useful >= (precision if useful.max() >= precision else _down(useful.max())))
    else:
        at = np.sum(recalls >= (recall if recall and recalls[0] >= recall else _down(recalls[0]))) - 1
    short = _named(
        precision if precision and precisions[at] < precision else None,
        recall if recall and recalls[at] < recall else None,
    )
    warning = (
        f"{model.name} cannot promise {short}. It can reach a precision of {_down(precisions[at]):.2f} with "
        f"a recall of {_down(recalls[at]):.2f}, and its threshold is set for that. More labels may help."
    )
    return Aim(float(THRESHOLDS[at]), warning if short else None)


def _untested(model: Model, precision: float | None, recall: float | None) -> Aim:
    """By what the model expects of its own scores."""
    precisions = np.array(model.precisions)
    recalls = _expected_recalls(precisions)
    if precision:
        at = np.argmax(precisions >= min(precision, precisions.max()))
    else:
        at = np.argmax(np.cumsum(recalls >= (recall or 0)))
    expected = np.minimum([precisions[at], recalls[at]], 0.99)
    sure = expected / (expected + (1 - expected) * np.exp([*OVERSHOOT.values()]))
    return Aim(
        float(THRESHOLDS[at]),
        f"{model.name} cannot promise {_named(precision, recall)}, as it was not tested on your labels. "
        f"Count on a precision of {_down(sure[0]):.2f} and a recall of {_down(sure[1]):.2f}, or add labels.",
    )


def _expected_recalls(precisions: Floats) -> Floats:
    """A precision is the mean of the scores above a threshold, so its rise tells how many were passed."""
    passed = THRESHOLDS[:-1] + 0.005
    staying = (precisions[:-1] - passed) / np.maximum(precisions[1:] - passed, 1e-9)
    return np.asarray(np.cumprod([1, *np.clip(staying, 0, 1)]) * precisions / precisions[0])


def _named(precision: float | None, recall: float | None) -> str:
    targets = {"precision": precision, "recall": recall}
    return " and ".join(f"a {name} of {target:g}" for name, target in targets.items() if target)


def _down(share: float) -> float:
    return float(np.floor(share * 100 + 1e-6) / 100)
