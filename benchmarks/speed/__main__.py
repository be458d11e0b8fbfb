"""Our speed and the peers', on real posts, in one run. Needs the `benchmarks` extra, and a quiet machine.

peers       BERT-base on other runtimes. The first run exports it, and keeps that in the user's cache.
keywords    Posts that all hold a keyword: their rate, and the latency at half of it.
kafka       A backlog of mixed posts on Apache Kafka for one worker, and the latency at half of its rate.
workers     The same backlog for two workers.
mixed       One post in fifty holds a keyword.
background  Ordinary posts as they are.
foreign     As `keywords`, in Spanish, French and German. Needs --languages.
precision   How far the scores and F1 are from those in fp32.

With no part named, it runs the first three, in about five minutes on two cores.
"""

import argparse
import json
import os
import random
from itertools import cycle, islice
from pathlib import Path

import torch

from benchmarks.speed import daemon, peers, precision
from monitor.detection.reading import Reader
from monitor.detection.sorting import Sorter
from monitor.detection.task import load_tasks
from monitor.encoder.devices import pick_device, pick_precision
from monitor.encoder.loading import DEFAULT_MASKS
from monitor.settings import load_settings

PARTS = ("peers", "keywords", "kafka", "workers", "mixed", "background", "foreign", "precision")
FOREIGN_SETS = ("covid_es", "crisis_es", "flu_fr", "adr_de_fr")
PEERS_POSTS, MIXED_POSTS = 384, 100_000
# The teacher makes a post more than twice as dear.
KEYWORD_POSTS = {"default": 2_500, "fast": 5_000}


def parse():
    parser = argparse.ArgumentParser("python -m benchmarks.speed", None, __doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS[:3])
    parser.add_argument("--only", choices=KEYWORD_POSTS, help="time only --fast, or only the default")
    parser.add_argument("--languages", help="the setting `languages`, such as en,es,fr")
    parser.add_argument("--checkout", type=Path, help="also time the code in this folder, with its defaults")
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}")
    if "foreign" in options.parts and not options.languages:
        parser.error("foreign needs --languages")
    if options.checkout and not (options.checkout / "monitor").is_dir():
        parser.error(f"{options.checkout} holds no package `monitor`")
    return options


def show(what, figures):
    print(json.dumps({what: figures}), flush=True)
    return figures


class Posts:
    """The same texts in the same order, for whatever is timed."""

    def __init__(self, data, languages):
        self._data, names = data, load_settings().tasks
        english, watched = load_tasks(names), load_tasks(names, languages)
        self._reader, self._sorter = Reader(english, DEFAULT_MASKS), Sorter(watched)
        self.with_keyword = self._distinct(precision.SETS, self._reader.keywords)
        self.background = [row["text"] for row in self.rows("background")]

    def rows(self, name):
        return [json.loads(line) for line in (self._data / f"{name}.jsonl").read_bytes().splitlines()]

    def foreign(self):
        return self._distinct(FOREIGN_SETS, self._sorter.has_keyword)

    def mixed(self):
        """One post in fifty holds a keyword, and those are all distinct."""
        keywords = iter(self.with_keyword)
        others = cycle([text for text in self.background if not self._reader.keywords(text)])
        return [next(others if number % 50 else keywords) for number in range(MIXED_POSTS)]

    def as_encoded(self):
        """So that the peers do not pay for links and handles, as we do not."""
        return [self._reader.read(text)[0].text for text in self.with_keyword[:PEERS_POSTS]]

    def _distinct(self, sets, wanted):
        texts = sorted(
            filter(wanted, {row["text"] for name in sets for row in islice(self.rows(name), 2000)})
        )
        return random.Random(0).sample(texts, len(texts))


def setups(options):
    """What is timed, by name."""
    languages = {"MONITOR_LANGUAGES": options.languages} if options.languages else {}
    found = {
        mode: daemon.Setup(Path(__file__).parents[2], languages | {"MONITOR_FAST": str(mode == "fast")})
        for mode in ([options.only] if options.only else ["fast", "default"])
    }
    return found | ({"checkout": daemon.Setup(options.checkout.resolve(), {})} if options.checkout else {})


def main(options):
    posts = Posts(options.data, (options.languages or "en").split(","))
    parts, timed, encoder = options.parts, setups(options), load_settings().encoder
    threads = encoder.threads or torch.get_num_threads()
    number_format = pick_precision(encoder, pick_device(encoder))
    show("machine", {"cores": os.cpu_count(), "our threads": threads, "precision": number_format})
    fastest = None
    if "peers" in parts:
        fastest = max(show("BERT-base, posts/s", peers.measure(posts.as_encoded())).values())
    for name, setup in timed.items():
        count = KEYWORD_POSTS.get(name, KEYWORD_POSTS["fast"])
        if "keywords" in parts:
            figures = daemon.through_input(setup, posts.with_keyword, count)
            ratio = {"times the fastest peer": round(figures["read/s"] / fastest, 2)} if fastest else {}
            show(f"keywords, {name}", ratio | figures)
        if "foreign" in parts and name != "checkout":
            show(
                f"foreign, {name}", daemon.through_input(setup, posts.foreign(), min(KEYWORD_POSTS.values()))
            )
        if "mixed" in parts:
            show(f"mixed, {name}", daemon.through_input(setup, posts.mixed(), MIXED_POSTS))
        if "background" in parts:
            show(f"background, {name}", daemon.through_input(setup, posts.background, len(posts.background)))
        if "precision" in parts and name != "checkout":
            for set_name, figures in precision.compare(posts.rows, fast=name == "fast"):
                show(f"precision on {set_name}, {name}", figures)
    for part, workers in (("kafka", 1), ("workers", 2)):
        if part in parts:
            for name, figures in daemon.through_kafka(timed, posts.mixed(), workers):
                show(f"{part}, {name}", figures)


if __name__ == "__main__":
    main(parse())
