"""Hides three names from a task's list, and looks for them again: python -m benchmarks.misses DATA_DIR

The stream is ordinary posts with some of a labelled set among them. `--dev` uses folds 0 to 2 and the first
half of the ordinary posts, on which the settings were chosen.
"""

import argparse
import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from monitor.concepts.keywords import KeywordFinder
from monitor.detection.accepted import with_keywords
from monitor.detection.featurizer import Featurizer
from monitor.detection.result import Judged
from monitor.detection.task import Task, load_task
from monitor.detector import Detector
from monitor.misses.findings import add_up
from monitor.misses.survey import Survey, Surveyor
from monitor.posts.post import Post
from monitor.settings import load_settings

POSTS = {"background": 1700, "phm2017": 900, "adr": 400}
# The task, and the terms to hide. Every term that holds one goes too, such as "lung cancer".
TRIALS = [
    ("phm", ("alzheimer", "depression", "stroke")),
    ("phm", ("cancer", "heart attack", "parkinson")),
    ("phm", ()),
    ("adr", ("lisdexamfetamine", "quetiapine", "venlafaxine")),
]


def stream(folder: Path, dev: bool) -> list[Post]:
    posts = []
    for name, count in POSTS.items():
        rows = [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
        early = (row["fold"] < 3 if "fold" in row else at < len(rows) / 2 for at, row in enumerate(rows))
        part = [row for row, is_early in zip(rows, early, strict=True) if is_early == dev]
        posts += [Post(row["id"], row["text"]) for row in random.Random(0).sample(part, count // (1 + dev))]
    return posts


def hiding(task: Task, name: str, hidden: tuple[str, ...]) -> Task:
    ((concept, keywords),) = task.keywords.items()
    kept = tuple(each for each in keywords if not any(term in each.term for term in hidden))
    return with_keywords(replace(task, name=name), concept, kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    posts = stream(arguments.data, arguments.dev)
    full = {name: load_task(name) for name, _ in TRIALS}
    trials = [hiding(full[name], f"trial{at}", hidden) for at, (name, hidden) in enumerate(TRIALS)]
    with tempfile.TemporaryDirectory() as state:
        settings = load_settings(state=Path(state))
        tasks = [*trials, *full.values()]
        detector = Detector(tasks, Featurizer.load(settings.encoder, tasks, fast=settings.fast), settings)
        for task in tasks:
            detector.activate(detector.starter(task.name))
    judged = list(map(Judged, posts, detector.detect(post.text for post in posts)))
    misses = Surveyor(detector.for_tasks(trials)).misses(judged)

    print("| Hidden | Their ranks | Other suggestions | Alerts lost | Estimated |\n|---|---|---|--:|--:|")
    for trial, (name, hidden) in zip(trials, TRIALS, strict=True):
        verdicts = [{result.task: result.positive for result in each.results} for each in judged]
        lost = sum(each.get(name, False) and trial.name not in each for each in verdicts)
        shown = [miss.with_post(post) for post, miss in misses[trial.name]]
        findings = add_up(trial, [Survey(trial.name, len(posts), len(posts), 0, shown)])
        finder, words = KeywordFinder(full[name].keywords), [each.word for each in findings.suggestions]
        terms = [" ".join(mention.term or "" for mention in finder.find(word)) for word in words]
        ranks = (next((str(at) for at, term in enumerate(terms, 1) if each in term), "–") for each in hidden)
        others = [word for word, term in zip(words, terms, strict=True) if not term]
        cells = (", ".join(hidden) or "Nothing", ", ".join(ranks), ", ".join(others), lost, findings.missed)
        print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    main()
