"""Our speed and the peers', on real posts, in one run. Needs the `benchmarks` extra, and a quiet machine.

Usage: python -m benchmarks.speed DATA_DIR [PART ...]
"""

import json
import os
import random
import sys
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.speed import daemon, peers
from monitor.detector import Detector
from monitor.encoder.devices import FORMATS
from monitor.settings import load_settings

SETS = {
    "phm2017": "phm",
    "flu": "phm",
    "crisis_california": "crisis",
    "crisis_other": "crisis",
    "adr": "adr",
    "smm4h2017_intake": "intake",
}
PARTS = ("peers", "keywords", "mixed", "background", "kafka", "precision")


def rows(name):
    return [json.loads(line) for line in Path(sys.argv[1], f"{name}.jsonl").read_bytes().splitlines()]


def show(what, figures):
    print(json.dumps({what: figures}), flush=True)
    return figures


def detector_in(precision):
    """The starters, whatever has been trained on this machine."""
    detector = Detector.without_models(load_settings(encoder={"precision": precision}))
    for task in detector.tasks:
        detector.activate(detector.starter(task))
    return detector


def mixed(count, with_keyword, without):
    """One post in fifty holds a keyword, and those are all distinct."""
    keywords, others = iter(with_keyword), cycle(without)
    return [next(others if number % 50 else keywords) for number in range(count)]


def share_of_ceiling(detector, texts):
    encoder = detector.featurizer.encoder
    passages = [passage for text in texts for passage in detector.featurizer.reader.read(text)]
    tokens = sum(len(text.ids) for text in encoder.tokenizer(passages))
    weights = sum(weight.numel() for name, weight in encoder.network.named_parameters() if "layer." in name)
    start = time.perf_counter()
    detector.detect(texts)
    seconds = time.perf_counter() - start
    achieved, ceiling = 2 * weights * tokens / seconds / 1e9, peers.ceiling(FORMATS[encoder.precision])
    return {
        "precision": encoder.precision,
        "tokens a post": round(tokens / len(texts), 1),
        "detector posts/s": round(len(texts) / seconds),
        "GFLOP/s": round(achieved),
        "ceiling": ceiling,
        "share": round(achieved / ceiling, 2),
    }


def precision_cost(precision):
    """F1 in fp32 and in `precision`, on up to 500 posts of each set."""
    detectors = [detector_in("fp32"), detector_in(precision)]
    for name, task in SETS.items():
        sample = random.Random(0).sample(rows(name), 500)
        classes = detectors[0].tasks[task].classes
        truth = [classes[row["label"] - 1 if len(classes) > 2 else 1 - row["label"]] for row in sample]
        scores = []
        for detector in detectors:
            found = [result.label for result in detector.classify([row["text"] for row in sample], task)]
            scores.append(round(f1_score(truth, found, labels=classes[:-1], average="micro"), 3))
        show(f"F1 on {name}", {"fp32": scores[0], precision: scores[1]})


def main(parts):
    detector = detector_in("auto")
    reader = detector.featurizer.reader
    background = [row["text"] for row in rows("background")]
    without = [text for text in background if not detector.has_keyword(text)]
    distinct = {row["text"] for name in SETS for row in islice(rows(name), 2000)}
    with_keyword = sorted(filter(detector.has_keyword, distinct))
    with_keyword = np.random.default_rng(0).permutation(with_keyword).tolist()
    if "peers" in parts:
        show("BERT-base, posts/s", peers.measure([reader.read(text)[0].text for text in with_keyword[:384]]))
        show("ours, in the process", share_of_ceiling(detector, with_keyword[:1024]))
    for part, count in (("keywords", 9000), ("mixed", 100_000)):
        if part in parts:
            texts = with_keyword[:count] if part == "keywords" else mixed(count, with_keyword, without)
            half = show(part, daemon.throughput(texts))["read/s"] / 2
            show(f"{part}, latency at half of capacity", daemon.latency(texts[: round(half * 20)], half))
    if "background" in parts:
        show("background", daemon.throughput(background))
    if "kafka" in parts:
        show(
            "mixed, through Kafka",
            daemon.through_kafka(mixed(150_000, with_keyword, without), dict(os.environ)),
        )
    if "precision" in parts:
        precision_cost("bf16" if detector.featurizer.encoder.device.type == "cpu" else "fp16")


if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
    sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}")
main(sys.argv[2:] or PARTS)
