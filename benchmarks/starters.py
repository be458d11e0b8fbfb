"""The starters' accuracy with no labels, through `monitor classify` at the shipped thresholds.

Usage: python benchmarks/starters.py DATA_DIR [SET ...]
"""

import json
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from monitor.detection.task import load_task

SETS = {
    "phm2017": "phm",
    "flu": "phm",
    "crisis_california": "crisis",
    "crisis_other": "crisis",
    "adr": "adr",
    "smm4h2017_intake": "intake",
}


def classify(rows, *options):
    posts = "\n".join(json.dumps({"id": row["id"], "text": row["text"]}) for row in rows)
    with tempfile.TemporaryDirectory() as state:
        command = [sys.executable, "-m", "monitor", "classify", "-", "--state", state, *options]
        done = subprocess.run(command, input=posts, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_development(row):
    """Whether settings were chosen on it."""
    if "split" in row:
        return row["split"] != "test"
    return row["fold"] < 3 if "fold" in row else zlib.crc32(row["id"].encode()) % 10 == 0


def accuracy(rows, task):
    rows = [row for row in rows if row.get("split", "test") == "test"]
    classes, results = load_task(task).classes, classify(rows, "--task", task)
    truth = [classes[row["label"] - 1 if len(classes) > 2 else 1 - row["label"]] for row in rows]

    def scores(chosen):
        pairs = [(truth[index], results[index]["label"]) for index in chosen]
        figures = precision_recall_fscore_support(
            *zip(*pairs, strict=True), labels=classes[:-1], average="micro"
        )
        return dict(zip(("precision", "recall", "F1"), (round(x, 3) for x in figures[:3]), strict=True))

    dropped = [
        not result["evidence"] for result, label in zip(results, truth, strict=True) if label != "none"
    ]
    return scores(range(len(rows))) | {
        "F1 outside development": scores([at for at, row in enumerate(rows) if not is_development(row)])[
            "F1"
        ],
        "positives with no keyword": f"{sum(dropped) / len(dropped):.1%}",
    }


def false_alarms(rows):
    alerts = [result for result in classify(rows) if result["positive"]]
    counts = Counter(alert["task"] for alert in alerts) | Counter(any=len({a["post_id"] for a in alerts}))
    return {task: f"{count} ({count / len(rows):.2%})" for task, count in counts.items()}


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[2:] or [*SETS, "background"]:
        rows = [json.loads(line) for line in Path(sys.argv[1], f"{name}.jsonl").read_bytes().splitlines()]
        print(
            name, json.dumps(accuracy(rows, SETS[name]) if name in SETS else false_alarms(rows)), flush=True
        )
