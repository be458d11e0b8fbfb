"""Whether what `monitor train` says of a model comes true: python benchmarks/honesty.py DATA_DIR adr

Each run trains on 100 random labels of folds 0 to 2, and is tested on the same sample of the other folds.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from monitor.detection.model import Model
from monitor.detection.targets import aim
from monitor.detector import Detector
from monitor.logs import configure_logs
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.by_hand import train_by_hand
from monitor.retraining.lessons import from_file
from monitor.retraining.stores import open_stores
from monitor.settings import load_settings

TASKS = {"adr": "adr", "phm2017": "phm", "flu": "phm"}
TARGETS = [("precision", 0.6), ("precision", 0.8), ("precision", 0.9), ("recall", 0.8), ("recall", 0.9)]
Row = dict[str, Any]


def train(detector: Detector, rows: Sequence[Row]) -> Model:
    (task,) = detector.tasks.values()
    labels = [Label(Post(row["id"], row["text"]), task.classes[1 - row["label"]]) for row in rows]
    with tempfile.TemporaryDirectory() as folder, open_stores(load_settings(state=folder), [task]) as stores:
        return train_by_hand(stores, task, from_file(task, labels))


def figures(scores: np.ndarray, positive: np.ndarray, threshold: float) -> dict[str, float]:
    alerts = scores >= threshold
    right = np.sum(alerts & positive)
    f1 = 2 * right / (alerts.sum() + positive.sum())
    return {"precision": right / max(alerts.sum(), 1), "recall": right / positive.sum(), "f1": f1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("set", choices=TASKS)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--tested", type=int, default=1000)
    options = parser.parse_args()
    rows = [json.loads(line) for line in (options.data / f"{options.set}.jsonl").read_bytes().splitlines()]
    tested = random.Random(0).sample([row for row in rows if row["fold"] > 2], options.tested)
    task, positive = TASKS[options.set], np.array([row["label"] == 1 for row in tested])
    configure_logs(load_settings().log)
    detector = Detector.without_models(load_settings(), [task])

    def scores_of(model: Model) -> np.ndarray:
        detector.activate(model)
        return np.array([result.score for result in detector.classify([row["text"] for row in tested], task)])

    starter = detector.starter(task)
    before = figures(scores_of(starter), positive, starter.threshold)["f1"]
    for run in range(options.runs):
        model = train(detector, random.Random(run).sample([row for row in rows if row["fold"] <= 2], 100))
        scores, said = scores_of(model), model.card["assessment"]
        gain = figures(scores, positive, model.threshold)["f1"] - before
        line = {"verdict": said["verdict"], "f1_said": said["f1"], "gain": round(gain, 3)}
        for name, target in TARGETS:
            threshold, warning = aim(model, load_settings(**{f"target_{name}": {task: target}}))
            promised = float(re.findall(rf"{name} of (0\.\d+)", warning)[-1]) if warning else target
            reached = round(figures(scores, positive, threshold)[name], 3)
            line[f"{name} {target}"] = {"promised": promised, "reached": reached}
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
