"""How many true and swapped labels the starters doubt: python -m benchmarks.doubts DATA_DIR"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from monitor import Detector
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.doubts import Doubts
from monitor.retraining.lessons import Lesson

SETS = {"phm2017": "phm", "flu": "phm", "adr": "adr"}
POSTS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    with tempfile.TemporaryDirectory() as state:
        detector = Detector.load(set(SETS.values()), state=state)
    doubts = Doubts(detector)
    print("| Set | True labels doubted | Swapped labels doubted |\n|---|--:|--:|")
    for name, task in SETS.items():
        rows = [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
        drawn = random.Random(0).sample([row for row in rows if row["fold"] >= 3], POSTS)
        classes, shares = detector.tasks[task].classes, []
        for positive in (1, 0):
            labels = [Label(Post(row["id"], row["text"]), classes[row["label"] != positive]) for row in drawn]
            shares.append(len(doubts.among(task, [Lesson(task, label) for label in labels]).lessons) / POSTS)
        print(f"| `{name}` | {shares[0]:.1%} | {shares[1]:.1%} |")


if __name__ == "__main__":
    main()
