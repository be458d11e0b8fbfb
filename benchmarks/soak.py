"""A million posts through Apache Kafka and one worker, with retraining on: python -m benchmarks.soak DATA_DIR

The posts are those of background.jsonl, under new ids, thinned so that 1% hold a keyword. The first 70% come
as fast as the worker takes them, and the rest all at once, as a backlog. Models change during the run, so the
alerts that must come are those of planted posts, which any sound model calls positive. Exits 1 on a miss.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path

from confluent_kafka import Producer
from prometheus_client.parser import text_string_to_metric_families

from monitor.detection.reading import Reader
from monitor.detection.task import load_tasks
from monitor.kafka.clients import read_topic
from monitor.kafka.topics import alert_topic
from monitor.settings import BUILT_IN_TASKS
from tests.brokers.apache import ApacheKafka
from tests.daemon.processes import Monitor
from tests.daemon.topics import Topics

KEYWORD_SHARE = 0.01
PLANTED_EVERY = 1000
PLANTED = "I was diagnosed with {} yesterday and I feel awful"
DISEASES = ("the flu", "pneumonia", "diabetes", "cancer", "asthma")
BACKLOG_SHARE = 0.3
STEP = 5000
ALLOWED_GROWTH = 0.1
TRAINED = ("promoted", "f1_fell", "precision_fell", "alert_rate_jumped", "no_change", "labels_in_doubt")


def traffic(data: Path) -> Iterator[bytes]:
    texts = [json.loads(line)["text"] for line in (data / "background.jsonl").read_bytes().splitlines()]
    reader = Reader(load_tasks(BUILT_IN_TASKS), {})
    holding: dict[bool, list[str]] = {True: [], False: []}
    for text in texts:
        holding[bool(reader.keywords(text))].append(text)
    dice = random.Random(0)
    for number in count():
        if number % PLANTED_EVERY:
            kind, text = "post", dice.choice(holding[dice.random() < KEYWORD_SHARE])
        else:
            kind, text = "planted", PLANTED.format(dice.choice(DISEASES))
        yield json.dumps({"id": f"{kind}-{number}", "text": text, "author": f"author-{number}"}).encode()


class Soak:
    """Feeds the worker, and keeps the peaks of its memory and its lag since `peaks` was last called."""

    def __init__(self, worker: Monitor, topics: Topics, posts: Iterator[bytes]) -> None:
        self._worker, self._posts = worker, posts
        self._producer = Producer(topics.client | {"linger.ms": 50, "queue.buffering.max.messages": 0})
        self._topic = topics.prefix + "posts"
        self._samples: dict[str, list[float]] = {}
        self._memory = self._backlog = 0.0
        self.sent = 0

    def send(self, until: int, *, paced: bool) -> None:
        """Returns once the worker has read them all, or has read nothing for two minutes."""
        while self.sent < until:
            for post in islice(self._posts, min(STEP, until - self.sent)):
                self._producer.produce(self._topic, post)
                self.sent += 1
            self._producer.poll(0)
            if paced:
                self._read_up_to(self.sent - STEP)
        self._producer.flush()
        self._read_up_to(self.sent)

    def memory(self) -> float:
        """The worker's own. A round has another process."""
        return self.total("process_resident_memory_bytes") / 1e6

    def wait_for_a_round(self) -> None:
        """Rounds give way to posts, so the first may end after the last of those."""
        while not (
            self.total("monitor_gate_decisions_total") or self.total("monitor_retrain_failures_total")
        ):
            self._sample()

    def peaks(self) -> tuple[float, int]:
        peaks, self._memory, self._backlog = (self._memory / 1e6, int(self._backlog)), 0, 0
        return peaks

    def total(self, name: str) -> int:
        return int(sum(self._samples.get(name, [])))

    def _read_up_to(self, wanted: int) -> None:
        read, since = self.total("monitor_posts_read_total"), time.monotonic()
        while read < wanted and time.monotonic() < since + 120:
            self._sample()
            if (now := self.total("monitor_posts_read_total")) > read:
                if now // 100_000 > read // 100_000:
                    memory = self.total("process_resident_memory_bytes") / 1e6
                    print(f"{now:,} posts, {memory:.0f} MB", file=sys.stderr)
                read, since = now, time.monotonic()

    def _sample(self) -> None:
        time.sleep(0.5)
        if self._worker.process.poll() is not None:
            sys.exit(f"The worker ended.\n{self._worker.stderr[-2000:]}")
        self._samples = {}
        for family in text_string_to_metric_families(self._worker.get("/metrics")[1]):
            for sample in family.samples:
                self._samples.setdefault(sample.name, []).append(sample.value)
        self._memory = max(self._memory, self.total("process_resident_memory_bytes"))
        self._backlog = max(self._backlog, self.total("monitor_consumer_lag"))


def measure(worker: Monitor, topics: Topics, data: Path, posts: int) -> dict[str, float]:
    soak = Soak(worker, topics, traffic(data))
    start = time.monotonic()
    soak.send(posts // 10, paced=True)
    early = soak.memory()
    soak.send(round(posts * (1 - BACKLOG_SHARE)), paced=True)
    paced_peak, _ = soak.peaks()
    soak.send(posts, paced=False)
    backlog_peak, backlog = soak.peaks()
    seconds = time.monotonic() - start
    late = soak.memory()
    soak.wait_for_a_round()
    trained = sum(worker.metric("monitor_gate_decisions_total", outcome=each) for each in TRAINED)
    promoted = worker.metric("monitor_gate_decisions_total", outcome="promoted")
    worker.stop()

    records = (record for task in BUILT_IN_TASKS for record in read_topic(topics.settings, alert_topic(task)))
    alerts = [json.loads(record.value) for record in records]
    distinct = {alert["id"] for alert in alerts}
    planted = {f"planted-{number}" for number in range(0, posts, PLANTED_EVERY)}
    return {
        "posts": posts,
        "posts_a_second": round(posts / seconds),
        "posts_encoded": soak.total("monitor_posts_encoded_total"),
        "posts_lost": max(posts - soak.total("monitor_posts_read_total"), topics.uncommitted()),
        "alerts": len(distinct),
        "alerts_repeated": len(alerts) - len(distinct),
        "alerts_lost": max(0, soak.total("monitor_alerts_total") - len(alerts)),
        "planted": len(planted),
        "planted_lost": len(planted - {alert["post"]["id"] for alert in alerts}),
        "rounds": soak.total("monitor_gate_decisions_total"),
        "rounds_trained": int(trained),
        "rounds_promoted": int(promoted),
        "failures": soak.total("monitor_errors_total") + soak.total("monitor_retrain_failures_total"),
        "memory_at_a_tenth_mb": round(early),
        "memory_at_the_end_mb": round(late),
        "peak_memory_paced_mb": round(paced_peak),
        "peak_memory_under_backlog_mb": round(backlog_peak),
        "largest_backlog": backlog,
    }


def misses(figures: dict[str, float]) -> list[str]:
    limit = 1 + ALLOWED_GROWTH
    checks = {
        "posts or alerts were lost": any(value for name, value in figures.items() if name.endswith("_lost")),
        "the worker logged failures": figures["failures"],
        "no retraining round trained a candidate": not figures["rounds_trained"],
        "memory grew with time": figures["memory_at_the_end_mb"] > limit * figures["memory_at_a_tenth_mb"],
        "memory grew under the backlog": figures["peak_memory_under_backlog_mb"]
        > limit * figures["peak_memory_paced_mb"],
    }
    return [miss for miss, missed in checks.items() if missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--round-seconds", type=float, default=30, help="Time between retraining rounds.")
    parser.add_argument("--min-pool", type=int, default=50, help="Posts that a task needs for a round.")
    arguments = parser.parse_args()
    if not (arguments.data / "background.jsonl").is_file():
        parser.error(f"{arguments.data} holds no background.jsonl")

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        kafka = ApacheKafka(folder / "kafka")
        stack.callback(kafka.stop)
        kafka.start()
        topics = Topics(kafka.address)
        env = {
            "MONITOR_BROKER": kafka.address,
            "MONITOR_TOPIC_PREFIX": topics.prefix,
            "MONITOR_RETRAINING__INTERVAL_SECONDS": arguments.round_seconds,
            "MONITOR_RETRAINING__MIN_POOL": arguments.min_pool,
        }
        worker = Monitor(
            folder / "worker",
            ["run", "--state", folder / "state", "--port", 0],
            env,
            "monitor",
            subprocess.Popen,
        )
        stack.callback(worker.kill)
        figures = measure(worker.ready(), topics, arguments.data, arguments.posts)
    print(json.dumps(figures, indent=1))
    if missed := misses(figures):
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
