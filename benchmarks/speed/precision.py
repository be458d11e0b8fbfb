"""What the configured precision changes, against fp32."""

import random
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from monitor.detector import Detector
from monitor.settings import load_settings

SETS = {
    "phm2017": "phm",
    "flu": "phm",
    "crisis_california": "crisis",
    "crisis_other": "crisis",
    "adr": "adr",
    "smm4h2017_intake": "intake",
}
SAMPLE = 500


def compare(rows, *, fast):
    """Each set's name and figures, with the starters. `rows` reads a set."""
    with tempfile.TemporaryDirectory() as state:
        detectors = [
            Detector.from_settings(load_settings(state=Path(state), fast=fast, **options))
            for options in ({"encoder": {"precision": "fp32"}}, {})
        ]
        for name, task in SETS.items():
            sample = random.Random(0).sample(rows(name), SAMPLE)
            exact, ours = (each.classify([row["text"] for row in sample], task) for each in detectors)
            pairs, classes = list(zip(exact, ours, strict=True)), detectors[0].tasks[task].classes
            moved = np.abs([one.score - other.score for one, other in pairs])
            figures = {
                "F1 in fp32": _f1(sample, exact, classes),
                "F1": _f1(sample, ours, classes),
                "labels changed": sum(one.label != other.label for one, other in pairs),
                "mean change of score": round(moved.mean(), 4),
                "largest": round(moved.max(), 4),
            }
            yield name, figures


def _f1(rows, results, classes):
    truth = [classes[row["label"] - 1 if len(classes) > 2 else 1 - row["label"]] for row in rows]
    return round(f1_score(truth, [each.label for each in results], labels=classes[:-1], average="micro"), 3)
