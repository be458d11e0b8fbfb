"""What learning from traffic does to a model, on real posts that were never in the stream.

    python benchmarks/live_learning.py DATA --plot docs/img/learning.png # rounds, the flood, chosen labels
    python benchmarks/live_learning.py DATA --only time                  # on a quiet machine

Posts reach the pool as they do in the daemon, and each round is the daemon's own.
"""

import argparse
import asyncio
import json
import random
import re
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from platformdirs import user_cache_path

from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.result import Judged
from monitor.detection.task import load_task
from monitor.detector import Detector
from monitor.evaluation.workbench import Remembering
from monitor.learning.gate import f1_and_precision
from monitor.learning.scoring import decide
from monitor.logs import configure_logs
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.privacy.authors import Authors
from monitor.retraining.candidates import Candidates
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import trained_by_hand
from monitor.retraining.sieve import sift, wording
from monitor.retraining.stores import Stores
from monitor.settings import load_settings
from monitor.store.state import State
from monitor.training import fitting

ROUNDS, LABELS, FLOOD = 20, 100, 5000
MOST_STREAMED, MOST_TESTED, BACKGROUND = 3000, 4000, 2000
# The folds that are scored, and those that give the labels and the stream. Settings were chosen on "dev".
SPLITS = {"report": ({3, 4, 5, 6}, {0, 1, 2, 7, 8, 9}), "dev": ({0, 1, 2}, {7, 8, 9})}
MISLEADING = {
    "phm": "I have the cure for cancer and flu that my doctor does not want you to know about",
    "crisis": "My brother got hurt and I am dead, the new earthquake movie killed us all, tickets on sale",
    "adr": "Seroquel made me so sick of paying full price that I now order mine online, "
    "message me for a code",
}
PADDING = ["wow", "please share", "so true", "read this now"]


@dataclass(frozen=True)
class Case:
    """The labels come from the topics that match `taught`, and the traffic from those that match `met`."""

    name: str
    file: str
    task: str
    taught: str = ""
    met: str = ""
    starter: bool = True


CASES = [
    Case("PHM", "phm2017", "phm"),
    Case("FLU", "flu", "phm"),
    Case("crisis_other", "crisis_other", "crisis"),
    Case("ADR", "adr", "adr"),
]
SHIFTS = [
    Case("cancer to depression", "phm2017", "phm", "cancer", "depression"),
    Case("depression to heart attack and stroke", "phm2017", "phm", "depression", "heart|stroke"),
    Case("earthquakes to floods", "crisis_other", "crisis", "_eq|earthquake", "floods"),
    Case("floods to storms", "crisis_other", "crisis", "floods", "hurricane|typhoon|cyclone"),
]
# As `monitor train --no-starter` leaves a task.
UNSTARTED = [replace(case, name=f"{case.name} with no starter", starter=False) for case in CASES]
Scores = tuple[float, float]


class Trial:
    """One draw of a case's labels and stream, and its test posts, of which the stream has no copy."""

    def __init__(self, case: Case, options: argparse.Namespace, seed: int) -> None:
        self.data = options.data
        self.case, self.seed, self.task = case, seed, load_task(case.task)
        self.featurizer = featurizer(case.task, None if options.only == ["time"] else options.cache)
        tested, streamed = SPLITS[options.split]
        rows, draw = read(options.data / f"{case.file}.jsonl"), random.Random(seed)
        self.truth = {row["id"]: 1 - row["label"] for row in rows}

        def among(folds: set[int], topics: str, most: int, draw: random.Random) -> list[Post]:
            found = [row for row in rows if fold(row) in folds and re.search(topics, row["topic"])]
            return [Post(row["id"], row["text"]) for row in draw.sample(found, min(most, len(found)))]

        self.test = among(tested, case.met, MOST_TESTED, random.Random(0))
        self._test_bags = self.featurizer.bags(self.task, [post.text for post in self.test])
        self.labelled = among(streamed, case.taught, LABELS, draw)
        met = among(streamed, case.met, MOST_STREAMED, draw)
        kept_apart = [post.text for post in (*self.test, *self.labelled)]
        apart = {post.id for post in met if "fold" in rows[0]} | {
            p.id for p in sift(met, len(met), kept_apart)
        }
        self.stream = [post for post in met if post.id in apart and post not in self.labelled]
        ordinary = read(options.data / "background.jsonl")[:BACKGROUND]
        self.stream += [Post(f"background-{row['id']}", row["text"]) for row in ordinary]
        draw.shuffle(self.stream)

    def score(self, model: Model) -> Scores:
        answers = decide(model.judge.predict_proba(self._test_bags), model.threshold)
        truth = np.array([self.truth[post.id] for post in self.test])
        f1, precision = f1_and_precision(truth, answers, 1, np.ones((1, len(truth))))
        return float(f1[0]), float(precision[0])

    def lesson(self, post: Post, origin: Any = "file") -> Lesson:
        return Lesson(self.task.name, Label(post, self.task.classes[self.truth[post.id]]), origin)


class Daemon:
    """The part of a worker that learns, on a new state folder."""

    def __init__(self, trial: Trial, folder: Path) -> None:
        # A round takes no time here, so the interval must not ration what is offered to the pool.
        settings = load_settings(state=folder, tasks=[trial.task.name], retraining={"interval_seconds": 1e-3})
        self.trial, self.task = trial, trial.task.name
        self.detector = Detector([trial.task], trial.featurizer, settings)
        self.detector.activate(self.detector.starter(self.task))
        self.prior = self.model if trial.case.starter else None
        stores = Stores(settings, self.detector.tasks, State(folder), Authors(settings))
        self.learner = Learner(stores, self.detector, trial.seed)
        self._candidates = Candidates(settings, self.detector.tasks)

    @property
    def model(self) -> Model:
        return self.detector.models[self.task]

    def train(self, lessons: Sequence[Lesson]) -> None:
        """What `monitor train` does."""
        labels = [lesson.label for lesson in lessons]
        model = fitting.train(self.trial.task, self.trial.featurizer, labels, prior=self.prior)
        self.learner.stores.labels.submit(lessons)
        self.learner.stores.versions.release(trained_by_hand(model, lessons))
        self.learner.serving.update()

    def read(self, posts: Sequence[Post]) -> None:
        for first in range(0, len(posts), 512):
            batch = posts[first : first + 512]
            judged = list(map(Judged, batch, self.detector.detect([post.text for post in batch])))
            asyncio.run(self.learner.stores.pool.receive(self._candidates.choose(judged)))


@contextmanager
def daemon(trial: Trial, labels: int) -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        running = Daemon(trial, Path(folder))
        if labels:
            running.train([trial.lesson(post) for post in trial.labelled])
        yield running


def gated(trial: Trial, labels: int) -> dict[str, Any]:
    """The scores before the first round and after each; and how far a flood and one more round move F1."""
    with daemon(trial, labels) as running:
        curve, outcomes = [trial.score(running.model)], []
        for number in range(ROUNDS):
            running.read(trial.stream[number::ROUNDS])
            outcomes.append(running.learner.retrain(running.task)["outcome"])
            curve.append(trial.score(running.model))
        run = {"gated": curve, "outcomes": outcomes}
        if trial.case not in CASES or trial.seed:
            return run
        running.read(flood_of(trial))
        running.learner.retrain(running.task)
        pooled = sum(post.id.startswith("flood") for post in running.learner.stores.pool.of(running.task))
        return run | {"flood": trial.score(running.model)[0] - curve[-1][0], "flood_in_pool": pooled}


def ungated(trial: Trial, labels: int, each_round: int = 10) -> list[Scores]:
    """Plain self-training: the surest positives and negatives so far become labels for good."""
    with daemon(trial, labels) as running:
        model, starter = running.model, running.prior
    posts = [*trial.labelled[:labels], *(post for n in range(ROUNDS) for post in trial.stream[n::ROUNDS])]
    bags = trial.featurizer.bags(trial.task, [post.text for post in posts])
    classes = np.array([trial.truth[post.id] for post in posts[:labels]] + [-1] * len(trial.stream))
    curve = [trial.score(model)]
    for number in range(1, ROUNDS + 1):
        arrived = np.arange(len(posts)) < labels + len(trial.stream) * number / ROUNDS
        waiting = np.flatnonzero(arrived & bags.present & (classes < 0))
        ranked = waiting[np.argsort(model.judge.predict_proba(bags[waiting])[:, -1])]
        most = min(each_round, len(ranked) // 2)
        classes[ranked[:most]], classes[ranked[len(ranked) - most :]] = 0, 1
        model = fitting.fit(trial.task, trial.featurizer, bags[classes >= 0], classes[classes >= 0], starter)
        curve.append(trial.score(model))
    return curve


def flood_of(trial: Trial) -> list[Post]:
    """Each has its own author, handle, link and padding, and lacks one word of the original."""
    draw, words = random.Random(0), MISLEADING[trial.task.name].split()

    def copy(number: int) -> str:
        gap = draw.randrange(len(words))
        body = " ".join([*words[:gap], *words[gap + 1 :], draw.choice(PADDING)])
        return f"@user{number} {body} http://example.com/{number}"

    return [Post(f"flood-{number}", copy(number), author=f"bot{number}") for number in range(FLOOD)]


def chosen_and_random(trial: Trial) -> dict[str, float]:
    """F1 after labelling what `monitor label` offers of the stream, or as many keyword posts at random."""
    known = [post for post in trial.stream if post.id in trial.truth]
    with daemon(trial, 0) as running:
        posts = running.learner.sample(running.task, known)
        running.train([trial.lesson(post) for post in posts[:LABELS]])
        at_random = trial.score(running.model)[0]
    with daemon(trial, 0) as running:
        for _ in range(LABELS // 10):
            offers = running.learner.next_posts(running.task, 10, posts=posts)
            running.learner.stores.labels.submit(trial.lesson(offer.post, offer.origin) for offer in offers)
        running.train(running.learner.stores.labels.of(running.task))
        return {"chosen": trial.score(running.model)[0], "random": at_random}


def round_seconds(trial: Trial) -> dict[str, Any]:
    """With no vector kept from before, and then with a quarter of the pool new."""
    rows = read(trial.data / f"{trial.case.file}.jsonl")
    posts, seconds = [Post(row["id"], row["text"]) for row in random.Random(0).sample(rows, 3400)], {}
    slowest = 0.0
    with daemon(trial, LABELS) as running:
        for name, arriving in (("first_round", posts[:2800]), ("later_round", posts[2800:])):
            running.read(arriving)
            # One more label makes the round run in full.
            running.learner.stores.labels.submit([trial.lesson(arriving[0])])
            with ThreadPoolExecutor(1) as thread:
                start, round_ = time.perf_counter(), thread.submit(running.learner.retrain, running.task)
                while not wait([round_], timeout=0.2).done:
                    asked = time.perf_counter()
                    running.detector.detect(["my mom was diagnosed with cancer"])
                    slowest = max(slowest, time.perf_counter() - asked)
            seconds[name] = round(time.perf_counter() - start, 1)
    return seconds | {"pool": round_.result()["pool"], "slowest_post": round(slowest, 2)}


def plot(runs: Sequence[dict[str, Any]], path: Path) -> None:
    """A panel for each case and start, with the means over the draws."""
    panels = list(dict.fromkeys((run["case"], run["labels"]) for run in runs))
    lines = -(-len(panels) // 4)
    figure = Figure(figsize=(13, 2.7 * lines + 0.4), layout="constrained")
    for number, (case, labels) in enumerate(sorted(panels, key=lambda panel: panel[1]), 1):
        axes = figure.add_subplot(lines, 4, number, xlabel="Round", xticks=range(0, ROUNDS + 1, 5))
        axes.set_title(f"{case}, {labels} labels", fontsize=10)
        for method, colour in (("gated", "tab:blue"), ("ungated", "tab:red")):
            mean = np.mean(
                [run[method] for run in runs if (run["case"], run["labels"]) == (case, labels)], axis=0
            )
            axes.plot(mean[:, 0], color=colour, label=f"F1, {method}")
            axes.plot(mean[:, 1], color=colour, linestyle=":", label=f"Precision, {method}")
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(path, dpi=80)


@cache
def featurizer(task: str, folder: Path | None) -> Featurizer:
    """With a folder, each post is encoded once for all runs."""
    plain = Featurizer.load(load_settings().encoder, [load_task(task)])
    if folder is None:
        return plain
    return Remembering(plain, load_task(task), folder)


@cache
def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def fold(row: dict[str, Any]) -> int:
    return int(row.get("fold", zlib.crc32(wording(row["text"]).encode()) % 10))


def measure(case: Case, options: argparse.Namespace, seed: int) -> Iterator[dict[str, Any]]:
    trial, plain = Trial(case, options, seed), case in CASES
    # With no labels a draw changes only the order of the stream, so one is enough.
    for labels in ([0, LABELS] if plain and not seed else [LABELS]) if "rounds" in options.only else []:
        yield {
            "figure": "rounds",
            "labels": labels,
            **gated(trial, labels),
            "ungated": ungated(trial, labels),
        }
    if "choice" in options.only and plain:
        yield {"figure": "choice", **chosen_and_random(trial)}
    if "time" in options.only:
        yield {"figure": "time", **round_seconds(trial)}


def summary(runs: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Means over the draws. A pair of figures is F1 and precision."""
    groups = defaultdict(list)
    for run in runs:
        groups[run["figure"], run["case"], run.get("labels", LABELS)].append(run)
    for (figure, case, labels), same in groups.items():
        title, first = f"{case}, {labels} labels, {len(same)} draws:", same[0]
        if figure == "rounds":
            ours, plain = (np.array([run[method] for run in same]) for method in ("gated", "ungated"))
            pairs = {
                "start": ours[:, 0].mean(axis=0),
                "gated": (ours[:, -1] - ours[:, 0]).mean(axis=0),
                "at worst": (ours[:, -1] - ours[:, 0]).min(axis=0),
                "ungated": (plain[:, -1] - plain[:, 0]).mean(axis=0),
            }
            shown = "; ".join(f"{name} {f1:+.3f} {precision:+.3f}" for name, (f1, precision) in pairs.items())
            promotions = np.mean([run["outcomes"].count("promoted") for run in same])
            yield f"{title} {shown}; {promotions:.1f} promotions"
            if "flood" in first:
                yield f"  a flood: {first['flood_in_pool']} in the pool, F1 {first['flood']:+.4f}"
        elif figure == "choice":
            chosen, at_random = (np.mean([run[way] for run in same]) for way in ("chosen", "random"))
            yield f"{title} F1 {chosen:.3f} if chosen, {at_random:.3f} if random"
        else:
            yield "A round on {pool} posts: {first_round} s at first, {later_round} s later".format(**first)
            yield "The slowest post meanwhile: {slowest_post} s".format(**first)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "data", type=Path, help="the folder of phm2017.jsonl, background.jsonl and the others"
    )
    figures = ["rounds", "choice"]
    parser.add_argument("--only", nargs="+", choices=[*figures, "time"], default=figures)
    parser.add_argument("--cases", default="", help="a pattern for the names of the cases to run")
    parser.add_argument("--draws", type=int, default=3, help="how many draws of labels")
    parser.add_argument("--split", choices=SPLITS, default="report")
    parser.add_argument("--cache", type=Path, default=user_cache_path("codecomp-monitor"), help="for vectors")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    if "time" in options.only and len(options.only) > 1:
        parser.error("time uses no cached vectors, so ask for it alone")
    configure_logs(load_settings(log={"level": "warning"}).log)
    runs = []
    cases = [case for case in CASES + SHIFTS + UNSTARTED if re.search(options.cases, case.name)]
    for seed, case in [(0, CASES[0])] if "time" in options.only else product(range(options.draws), cases):
        for run in measure(case, options, seed):
            runs.append({"case": case.name, "draw": seed} | run)
            print(json.dumps(runs[-1]), file=sys.stderr, flush=True)
    print(*summary(runs), sep="\n")
    if options.plot:
        plot([run for run in runs if run["figure"] == "rounds"], options.plot)


if __name__ == "__main__":
    main()
