"""How well facts are read, beside two other finders of places, and what reading them costs."""

import argparse
import json
import math
import re
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import psutil

Row = dict[str, Any]
# For each post, the facts that were found in it.
Found = Sequence[Sequence[Row]]

PARTS = ("places", "peers", "reactions", "tolls", "languages", "cost")
PLACE_SETS = ("places_geocorpora", "places_resolved")
NEAR_KM = 161
PEER_SAMPLE, COST_SAMPLE = 300, 120
# The ids of 200 posts of crisis_other, and the tolls that each states. They are model-labelled.
TOLLS = Path(__file__).with_name("facts_tolls.jsonl")
LANGUAGES = Path(__file__).with_name("facts_languages.txt")
MARK = re.compile(r"\[([^|]+)\|([^]]+)\]")


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def held_out(folder: Path, name: str) -> list[Row]:
    """The 70% on which no setting was chosen, in a fixed random order."""
    rows = [row for row in read(folder / f"{name}.jsonl") if zlib.crc32(row["id"].encode()) % 10 >= 3]
    return sorted(rows, key=lambda row: zlib.crc32(row["text"].encode()))


def run_extract(posts: Iterable[Row], *options: str) -> Found:
    with tempfile.TemporaryDirectory() as state:
        command = [sys.executable, "-m", "monitor", "extract", "-", "--state", state, *options]
        lines = subprocess.check_output(command, input="\n".join(map(json.dumps, posts)), text=True)
    return [json.loads(line)["facts"] for line in lines.splitlines()]


def extract(rows: Sequence[Row], kind: str) -> Found:
    posts = ({"id": row["id"], "text": row["text"], "location": row.get("user_location")} for row in rows)
    return [[fact for fact in facts if fact["kind"] == kind] for facts in run_extract(posts)]


def overlap(one: Row, other: Row) -> bool:
    return bool(one["start"] < other["end"] and other["start"] < one["end"])


def span_scores(rows: Sequence[Row], found: Found) -> Row:
    """A found span is right, and a true one is found, if it overlaps one of the other kind."""
    posts = [(row["spans"], own) for row, own in zip(rows, found, strict=True)]
    precision = share([any(overlap(span, each) for each in true) for true, own in posts for span in own])
    recall = share([any(overlap(span, each) for each in own) for true, own in posts for span in true])
    f1 = 2 * precision * recall / (precision + recall)
    return {"posts": len(rows), "precision": precision, "recall": recall, "f1": f1}


def resolving_scores(rows: Sequence[Row], found: Found) -> Row:
    """Of the true places that were found. One that stays unresolved has the wrong country."""
    pairs = [
        (true, own)
        for row, facts in zip(rows, found, strict=True)
        for true in row["spans"]
        if "lat" in true and (own := next((fact for fact in facts if overlap(true, fact)), None))
    ]
    return {
        "resolved": share(["lat" in own for _, own in pairs]),
        "near": share([kilometres(true, own) <= NEAR_KM for true, own in pairs if "lat" in own]),
        "right country": share(
            [own.get("country") == true["country"] for true, own in pairs if true.get("country")]
        ),
    }


def toll_scores(labelled: Sequence[Row], found: Found) -> Row:
    """A post is right if exactly its tolls are found, each with its number and its kind."""
    posts = [
        ({tuple(toll) for toll in row["tolls"]}, {(fact["count"], fact["of"]) for fact in facts})
        for row, facts in zip(labelled, found, strict=True)
    ]
    return {
        "posts": len(posts),
        "right": share([true == own for true, own in posts]),
        "posts with a toll": sum(bool(true) for true, _ in posts),
        "right of those": share([true == own for true, own in posts if true]),
    }


def language_scores() -> dict[str, Row]:
    """For each language, the facts that are wholly right, of those stated, and those found in error.

    The posts carry no tag, so their language has to be found. Those with no word lists are counted together.
    """
    from monitor.language_folders import shipped_languages

    lines = [line.split(" ", 1) for line in LANGUAGES.read_text("utf-8").splitlines() if line[:2] != "//"]
    posts = [{"id": str(at), "text": MARK.sub(r"\1", line)} for at, (_, line) in enumerate(lines)]
    found = run_extract(posts, "--languages", ",".join(shipped_languages()))
    scores = defaultdict[str, Counter[str]](Counter)
    for (language, line), facts in zip(lines, found, strict=True):
        true = Counter((kind_of(told), told) for _, told in MARK.findall(line))
        reactions = [fact for fact in facts if fact["kind"] == "reaction"]
        own = Counter(
            (fact["kind"], in_brief(fact))
            for fact in facts
            if fact["kind"] != "symptom" or not any(overlap(fact, each) for each in reactions)
        )
        counts = scores[language if language in shipped_languages() else "other languages"]
        counts["posts"] += 1
        for name, part in (("right", true & own), ("stated", true), ("wrong", own - true)):
            counts.update(f"{kind}s {name}" for kind, _ in part.elements())
    return {language: dict(sorted(counts.items())) for language, counts in scores.items()}


def kind_of(told: str) -> str:
    return (
        "toll"
        if told[0].isdigit()
        else "place"
        if told.isupper()
        else "reaction"
        if "<" in told
        else "symptom"
    )


def in_brief(fact: Row) -> str:
    """As facts_languages.txt marks it."""
    forms = {"place": "{country}", "toll": "{count} {of}", "symptom": "{term}", "reaction": "{term} < {drug}"}
    return forms[fact["kind"]].format_map(defaultdict(str, fact))


def share(outcomes: Sequence[bool]) -> float:
    return sum(outcomes) / len(outcomes)


def kilometres(one: Row, other: Row) -> float:
    north, south, east = map(math.radians, (one["lat"], other["lat"], one["lon"] - other["lon"]))
    cosine = math.sin(north) * math.sin(south) + math.cos(north) * math.cos(south) * math.cos(east)
    return 6371 * math.acos(min(1, cosine))


def by_flashgeotext(rows: Sequence[Row]) -> Found:
    from flashgeotext.geotext import GeoText

    finder = GeoText()
    named = (
        [each for kind in finder.extract(row["text"]).values() for each in kind.values()] for row in rows
    )
    return [[{"start": a, "end": b} for each in post for a, b in each["span_info"]] for post in named]


def by_bert(rows: Sequence[Row]) -> Found:
    from transformers import pipeline

    tag = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="first")
    return [[each for each in tag(row["text"]) if each["entity_group"] == "LOC"] for row in rows]


def cost(folder: Path, state: Path) -> Row:
    """In processor time, with the student alone and a keyword in every post, which is the dearest case."""
    from monitor.detection.featurizer import Featurizer
    from monitor.detection.task import load_tasks
    from monitor.detector import Detector
    from monitor.settings import load_settings

    settings = load_settings(state=state, fast=True)
    tasks = load_tasks(settings.tasks)
    plain = Detector(tasks, Featurizer.load(settings.encoder, tasks, fast=True), settings)
    for task in tasks:
        plain.activate(plain.starter(task.name))
    sets = ([row["text"] for row in held_out(folder, name)] for name in ("phm2017", "adr", "crisis_other"))
    texts = [text for own in sets for text in list(filter(plain.has_keyword, own))[:COST_SAMPLE]]
    plain.detect(texts)

    # The second detector shares the first one's encoder.
    memory, began = psutil.Process().memory_info().rss, time.process_time()
    with_facts = Detector.from_settings(settings)
    with_facts.detect(["Quake kills 3 in Lima", "Aspirin gave me a rash"])
    start = time.process_time() - began
    spent = dict.fromkeys((plain, with_facts), 0.0)
    for first, detector in product(range(6), spent):
        began = time.process_time()
        detector.detect(texts[first::6])
        spent[detector] += time.process_time() - began
    return {
        "posts": len(texts),
        "speed lost": 1 - spent[plain] / spent[with_facts],
        "MB": (psutil.Process().memory_info().rss - memory) / 1e6,
        "seconds at start": start,
    }


def show(title: str, scores: Row) -> None:
    print(f"{title}:", ", ".join(f"{name} {round(value, 3)}" for name, value in scores.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The sets that docs/explanation/accuracy.md lists.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    folder, parts = arguments.data, arguments.only
    if "cost" in parts:
        with tempfile.TemporaryDirectory() as state:
            show("cost", cost(folder, Path(state)))
    for name in PLACE_SETS if {"places", "peers"} & set(parts) else ():
        rows = held_out(folder, name)
        if "places" in parts:
            ours = extract(rows, "place")
            show(name, span_scores(rows, ours) | resolving_scores(rows, ours))
            show(f"{name}, the peers' sample", span_scores(rows[:PEER_SAMPLE], ours[:PEER_SAMPLE]))
        if "peers" in parts:
            show(f"{name}, flashgeotext", span_scores(rows, by_flashgeotext(rows)))
            show(f"{name}, bert-base-NER", span_scores(rows[:PEER_SAMPLE], by_bert(rows[:PEER_SAMPLE])))
    if "reactions" in parts:
        rows = held_out(folder, "reactions_tweets")
        found = extract(rows, "reaction")
        known = {
            f"with a {field}": share([field in fact for post in found for fact in post])
            for field in ("term", "drug")
        }
        show("reactions_tweets", span_scores(rows, found) | known)
    if "tolls" in parts:
        posts, labelled = {row["id"]: row for row in read(folder / "crisis_other.jsonl")}, read(TOLLS)
        show("tolls", toll_scores(labelled, extract([posts[row["id"]] for row in labelled], "toll")))
    if "languages" in parts:
        for language, scores in language_scores().items():
            show(language, scores)


if __name__ == "__main__":
    main()
