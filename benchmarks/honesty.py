"""Whether a target of precision or recall is met, and swapped labels are noticed.

    python benchmarks/honesty.py DATA_DIR --cache DIR

A sample of each set stands for the traffic, less folds 0 to 2, on which the settings were chosen. Each run
draws its labels from that. The starter, which has seen none, stands in for the model and its twins.
"""

import argparse
import json
import random
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from monitor.detection.targets import REACH, aim
from monitor.detector import Detector
from monitor.learning.bags import Floats, Mask
from monitor.learning.gate import look_swapped
from monitor.learning.reach import reach
from monitor.settings import load_settings

SETS = {"adr": ("adr", 1600), "phm2017": ("phm", 1200), "flu": ("phm", 900), "crisis_other": ("crisis", 1500)}
TARGETS = [("precision", 0.6), ("precision", 0.8), ("recall", 0.8)]
RUNS, LABELS, UNLABELED, SWAPPED = 100, 100, 400, 30
SETTINGS = load_settings()


def scored(data: Path, name: str, cache: Path) -> dict[str, Any]:
    """The starter's threshold, and each post's score, label and fold."""
    if not (kept := cache / f"{name}.json").exists():
        task, size = SETS[name]
        rows = [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]
        random.Random(0).shuffle(rows)
        detector = Detector.load([task], state=cache)
        results = detector.classify([row["text"] for row in rows[:size]], task)
        found = [
            (each.score, rows[at]["label"], rows[at].get("fold", at % 10)) for at, each in enumerate(results)
        ]
        cache.mkdir(exist_ok=True)
        kept.write_text(json.dumps({"threshold": detector.models[task].threshold, "rows": found}))
    return json.loads(kept.read_text())


def outcome(card: dict[str, Any], key: str, target: float, scores: Floats, positive: Mask) -> list[float]:
    """Whether it warned, whether it fell short of what it said, and the precision and recall reached."""
    model = SimpleNamespace(task="task", name="task-1", card=card)
    threshold, warning = aim(model, SETTINGS.model_copy(update={f"target_{key}": {"task": target}}))
    alerts = scores >= threshold
    reached = {"precision": positive[alerts].sum() / max(alerts.sum(), 1), "recall": alerts[positive].mean()}
    said = float(re.findall(rf"{key} of (0\.\d+)", warning)[-1]) if warning else target
    return [bool(warning), reached[key] < said, *reached.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    options = parser.parse_args()
    for name in SETS:
        starter, draw = scored(options.data, name, options.cache), np.random.default_rng(0)
        scores, labels, _ = np.array([row for row in starter["rows"] if row[2] > 2]).T
        positive, cards, doubts = labels == 1, [], []
        for _ in range(RUNS):
            chosen, traffic = draw.choice(len(scores), LABELS), draw.choice(scores, UNLABELED)
            cards.append({REACH: reach(scores[chosen], positive[chosen], traffic)._asdict()})
            few = draw.choice(np.flatnonzero(scores), SWAPPED)
            doubts.append(
                [
                    look_swapped(scores[few], positive[few] ^ swap, starter["threshold"])
                    for swap in (False, True)
                ]
            )
        for key, target in TARGETS:
            warned, short, precision, recall = np.mean(
                [outcome(card, key, target, scores, positive) for card in cards], axis=0
            )
            print(
                f"{name}, {key} {target}: warned {warned:.0%}, fell short {short:.0%}, "
                f"reached {precision:.2f}, {recall:.2f}"
            )
        print(
            "{}: doubted {:.0%} of true labels and {:.0%} of swapped ones".format(
                name, *np.mean(doubts, axis=0)
            )
        )


if __name__ == "__main__":
    main()
