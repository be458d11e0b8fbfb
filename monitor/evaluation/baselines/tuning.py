"""Choosing a baseline's settings from the paper's grid, on the training labels alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from monitor.evaluation.method import Predictor, Training
from monitor.evaluation.metrics import f1_precision_recall


def tuned(fit: Callable[[Training, Any], Predictor], grid: Sequence[Any], training: Training) -> Predictor:
    """Fitted with the setting of best F1 in three-fold validation; the first, if labels are too few."""
    if np.bincount(training.labels).min() < 3:
        return fit(training, grid[0])
    decided = np.zeros((len(grid), len(training.labels)), dtype=np.int64)
    for kept, held in StratifiedKFold(3).split(training.texts, training.labels):
        part = replace(training, texts=[training.texts[post] for post in kept], labels=training.labels[kept])
        for row, setting in enumerate(grid):
            decided[row, held] = fit(part, setting)([training.texts[post] for post in held]).labels
    scores = [f1_precision_recall(training.labels, row, training.classes - 1)[0] for row in decided]
    return fit(training, grid[int(np.argmax(scores))])
