"""Real posts, judged once by the starter models, for the simulations to draw from."""

import json
import random
import tempfile
from pathlib import Path

import monitor
from monitor.signals.terms import Terms

SETS = {"flu": ("phm", 800), "phm2017": ("phm", 900), "crisis_california": ("crisis", 400)}


def verdicts(data: Path, kept: Path) -> dict[str, list[dict]]:
    """For each set, its sampled posts with `label`, `text`, `score`, `positive`, `place` and `terms`."""
    if not kept.exists():
        with tempfile.TemporaryDirectory() as state:
            detector = monitor.Detector.load(["phm", "crisis"], state=state)
            kept.write_text(json.dumps({name: _judged(detector, data, name) for name in SETS}))
    return json.loads(kept.read_text())


def _judged(detector: "monitor.Detector", data: Path, name: str) -> list[dict]:
    task, size = SETS[name]
    lines = (data / f"{name}.jsonl").read_bytes().splitlines()
    rows = [json.loads(line) for line in random.Random(0).sample(lines, size)]
    terms = Terms(detector.tasks)
    return [
        {"label": row["label"], "text": row["text"], "score": result.score, "positive": result.positive}
        | {"place": result.place.region or result.place.country if result.place else ""}
        | {"terms": terms.of(task, row["text"], ((at.concept, at.term) for at in result.evidence))}
        for row, result in zip(rows, detector.classify([row["text"] for row in rows], task), strict=True)
    ]
