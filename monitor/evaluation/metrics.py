"""The figures of a method's trials, with 95% intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from monitor.evaluation.method import Prediction

MEASURES = ("f1", "precision", "recall", "average_precision")
RESAMPLES = 500
BINS = 10
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Outcome:
    """What a method said of one trial's test posts. `negative` is the negative class's index."""

    topic: str
    fold: int
    truth: Integers
    prediction: Prediction
    negative: int


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def f1_precision_recall(truth: Integers, decided: Integers, negative: int) -> tuple[float, float, float]:
    """Micro-averaged over every class but the negative one, as SMM4H scores intake. 0 where undefined."""
    hits = int(np.sum((truth == decided) & (truth != negative)))
    raised, real = int(np.sum(decided != negative)), int(np.sum(truth != negative))
    return 2 * hits / max(raised + real, 1), hits / max(raised, 1), hits / max(real, 1)


def average_precision(positive: NDArray[np.bool_], scores: Floats) -> float:
    """scikit-learn's figure, without the input checks that would take most of a bootstrap's time."""
    ranked, hits = np.sort(scores), np.sort(scores[positive])
    raised, right = len(ranked) - ranked.searchsorted(hits), len(hits) - hits.searchsorted(hits)
    return float(np.mean(right / raised)) if len(hits) else 0.0


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """How far scores lie from the share of positives, in ten equal bins, over all tested posts."""
    positive, scores = pooled(outcomes)
    bins = np.minimum(scores * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - positive)).sum() / len(scores))


def pooled(outcomes: Sequence[Outcome]) -> tuple[NDArray[np.bool_], Floats]:
    """Whether each tested post is positive, and its score."""
    positive = np.concatenate([outcome.truth != outcome.negative for outcome in outcomes])
    return positive, np.concatenate([outcome.prediction.scores for outcome in outcomes])


def estimates(outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    """Each measure's mean over repeats, then folds, then topics.

    With three folds or more the interval is Student's, over the folds, and so covers the luck of the draw.
    With fewer it comes from resampling the test posts, and covers only the luck of those.
    """
    folds = sorted({outcome.fold for outcome in outcomes})
    mean = _mean(outcomes, lambda outcome: slice(None))
    if len(folds) >= 3:
        by_fold = [_mean([o for o in outcomes if o.fold == fold], lambda o: slice(None)) for fold in folds]
        reach = stats.t.ppf(0.975, len(folds) - 1) * stats.sem(by_fold)
        low, high = (mean - reach).clip(0, 1), (mean + reach).clip(0, 1)
    else:
        random = np.random.default_rng(0)
        sizes = {(outcome.topic, outcome.fold): len(outcome.truth) for outcome in outcomes}

        def resampled() -> Floats:
            rows = {test: random.integers(size, size=size) for test, size in sizes.items()}
            return _mean(outcomes, lambda outcome: rows[outcome.topic, outcome.fold])

        low, high = np.quantile([resampled() for _ in range(RESAMPLES)], [0.025, 0.975], axis=0)
    return {name: Estimate(*map(float, row)) for name, *row in zip(MEASURES, mean, low, high, strict=True)}


def _mean(outcomes: Sequence[Outcome], rows_of: Callable[[Outcome], Integers | slice]) -> Floats:
    topics: dict[str, list[tuple[float, ...]]] = {}
    for outcome in outcomes:
        rows, prediction = rows_of(outcome), outcome.prediction
        truth = outcome.truth[rows]
        ranking = average_precision(truth != outcome.negative, prediction.scores[rows])
        figures = (*f1_precision_recall(truth, prediction.labels[rows], outcome.negative), ranking)
        topics.setdefault(outcome.topic, []).append(figures)
    return np.asarray(np.mean([np.mean(figures, axis=0) for figures in topics.values()], axis=0))
