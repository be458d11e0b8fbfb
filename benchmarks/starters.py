"""The starters' accuracy with no labels, through `monitor classify` at the shipped thresholds.

A post comes with no language tag, so the figures include the keywords and the telling of its language.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from sklearn.metrics import precision_recall_fscore_support

from monitor.detection.task import load_task
from monitor.language_folders import shipped_languages

Row = dict[str, Any]

# A post counts as found when any of its set's tasks raises an alert.
SETS = {
    "phm2017": ["phm"],
    "flu": ["phm"],
    "covid_symptoms": ["phm", "symptoms"],
    "adr": ["adr"],
    "smm4h2017_intake": ["intake"],
    "crisis_california": ["crisis"],
    "crisis_other": ["crisis"],
    "covid_es": ["phm", "symptoms"],
    "flu_fr": ["phm", "symptoms"],
    "crisis_es": ["crisis"],
    "adr_de_fr": ["adr"],
    "adr_ru": [str(Path(__file__).parents[1] / "docs/examples/adr_ru.yaml")],
}
# This set is measured on its dev split, and its settings are chosen on its train split.
WITHOUT_TEST_SPLIT = "adr_ru"


def classify(rows: list[Row], options: list[str]) -> list[Row]:
    posts = "\n".join(json.dumps({"id": row["id"], "text": row["text"]}) for row in rows)
    with tempfile.TemporaryDirectory() as state:
        command = [sys.executable, "-m", "monitor", "classify", "-", "--state", state, *options]
        done = subprocess.run(command, input=posts, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def is_development(row: Row) -> bool:
    """Whether settings may be chosen on it."""
    if "split" in row:
        return bool(row["split"] != ("dev" if row["id"].startswith(WITHOUT_TEST_SPLIT) else "test"))
    return bool(row["fold"] < 3) if "fold" in row else zlib.crc32(row["id"].encode()) % 10 < 3


def accuracy(rows: list[Row], tasks: list[str], options: list[str]) -> Row:
    """Micro-averaged over the positive classes, which the sets number from 1."""
    results = classify(rows, options if len(tasks) > 1 else [*options, "--task", *tasks])
    classes = {task.name: task.classes for task in map(load_task, tasks)}
    found = {
        each["post_id"]: classes[each["task"]].index(each["label"]) + 1
        for each in results
        if each["positive"] and each["task"] in classes
    }
    precision, recall, f1, _ = precision_recall_fscore_support(
        [row["label"] for row in rows],
        [found.get(row["id"], 0) for row in rows],
        labels=range(1, max(map(len, classes.values()))),
        average="micro",
    )
    return {
        "posts": len(rows),
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "F1": round(f1, 3),
    }


def alerts(rows: list[Row], options: list[str]) -> Row:
    """Ordinary posts have no labels, so those that raise an alert are listed for reading."""
    raised = [result for result in classify(rows, options) if result["positive"]]
    texts = {row["id"]: row["text"] for row in rows}
    for alert in raised:
        print(alert["task"], alert["score"], json.dumps(texts[alert["post_id"]]))
    counts = Counter(alert["task"] for alert in raised) | Counter(any=len({a["post_id"] for a in raised}))
    return {"posts": len(rows)} | {task: f"{n} ({n / len(rows):.2%})" for task, n in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with a SET.jsonl for each set")
    parser.add_argument("sets", nargs="*", default=[*SETS, "background"])
    parser.add_argument("--fast", action="store_true", help="judge with the student alone")
    parser.add_argument("--languages", help="those to watch; by default, each set's own")
    arguments = parser.parse_args()
    for name in arguments.sets:
        rows = [json.loads(line) for line in (arguments.data / f"{name}.jsonl").read_bytes().splitlines()]
        own = {row.get("lang", "en") for row in rows}.intersection(shipped_languages()) or {"en"}
        options = ["--languages", arguments.languages or ",".join(sorted(own)), *["--fast"] * arguments.fast]
        if name == "background":
            figures = alerts(rows[len(rows) // 2 :], options)
        else:
            figures = accuracy([row for row in rows if not is_development(row)], SETS[name], options)
        print(name, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
