"""The real `monitor run`, driven and watched from outside."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import numpy as np

from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import POSTS
from monitor.settings import load_settings
from tests.brokers.apache import ApacheKafka, free_port
from tests.waiting import wait_for

LATENCY_SECONDS = 20


class Setup(NamedTuple):
    """The folder that holds the package `monitor`, and what is added to the environment."""

    checkout: Path
    variables: dict[str, str]

    def plus(self, **variables):
        return self._replace(variables=self.variables | variables)


class Daemon:
    def __init__(self, process, port):
        self.process, self._url = process, f"http://127.0.0.1:{port}"
        self._started = time.perf_counter()
        self.alerts = []
        threading.Thread(target=self._listen, daemon=True).start()

    def wait_until_ready(self):
        """The seconds since its start."""
        wait_for(self._ready)
        return round(time.perf_counter() - self._started, 1)

    def _ready(self):
        try:
            return urlopen(f"{self._url}/readyz").status == 200
        except OSError:
            return False

    def _listen(self):
        for line in self.process.stdout:
            self.alerts.append((time.perf_counter(), line))

    def send(self, lines):
        self.process.stdin.write(b"".join(lines))
        self.process.stdin.flush()

    def counts(self):
        """Posts read and posts encoded so far."""
        lines = urlopen(f"{self._url}/metrics").read().decode().splitlines()
        values = dict(line.split(" ", 1) for line in lines)
        return np.array([float(values[f"monitor_posts_{name}_total"]) for name in ("read", "encoded")])

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split("VmHWM:")[1].split()[0]) / 1024)


@contextmanager
def running(setup, *arguments):
    port, pipe = free_port(), subprocess.PIPE
    env = os.environ | setup.variables | {"PYTHONPATH": str(setup.checkout)}
    with tempfile.TemporaryDirectory() as state, tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "monitor", "run", "--state", state, "--port", str(port), *arguments]
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=env, cwd=setup.checkout)
        try:
            yield Daemon(process, port)
        except Exception as error:
            log.seek(0)
            error.add_note(f"The daemon's exit status is {process.poll()}. Its log:\n{log.read()}")
            raise
        finally:
            process.kill()
            process.wait()


def through_input(setup, texts, count):
    """The rate for `count` texts, from the first byte to the last alert. Then the latency, on the next."""
    posts = _lines(texts[:count])
    with running(setup, "--input", "-", "--output", "-") as daemon:
        seconds_to_ready = daemon.wait_until_ready()
        since = time.perf_counter(), daemon.counts()
        daemon.send(posts)
        figures = _rates([daemon], len(posts), since)
        figures |= _latency(daemon, texts[count:] + texts[:count], figures["read/s"] / 2)
        return figures | {"peak MB": daemon.peak_megabytes(), "seconds to ready": seconds_to_ready}


def through_kafka(setups, texts, workers):
    """Each setup's name and figures, for a backlog on Apache Kafka, timed from when all workers are at it.

    One worker's latency is that of posts which it sends from its standard input to the broker.
    """
    records = [Record(POSTS, str(number), line) for number, line in enumerate(_lines(texts))]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        kafka = ApacheKafka(Path(folder))
        kafka.start()
        stack.callback(kafka.stop)
        for name, setup in setups.items():
            publish(load_settings(broker=kafka.address, topic_prefix=f"{name}."), records)
            setup = setup.plus(MONITOR_BROKER=kafka.address, MONITOR_TOPIC_PREFIX=f"{name}.")
            if workers > 1:
                setup = setup.plus(MONITOR_ENCODER__THREADS=str(max(os.cpu_count() // workers, 1)))
            with ExitStack() as group:
                daemons = [
                    group.enter_context(running(setup, "--input", "-", "--output", "-"))
                    for _ in range(workers)
                ]
                for daemon in daemons:
                    daemon.wait_until_ready()
                    wait_for(lambda daemon=daemon: daemon.counts()[0])
                figures = _rates(daemons, len(texts))
                if workers == 1:
                    figures |= _latency(daemons[0], texts, figures["read/s"] / 2)
                figures["peak MB"] = max(daemon.peak_megabytes() for daemon in daemons)
            yield name, figures


def _lines(texts, first=0):
    return [
        json.dumps({"id": str(at), "text": text}).encode() + b"\n" for at, text in enumerate(texts, first)
    ]


def _rates(daemons, total, since=None):
    """From `since`, or now, until `total` posts are done."""
    start, before = since or (time.perf_counter(), sum(daemon.counts() for daemon in daemons))
    while (done := sum(daemon.counts() for daemon in daemons))[0] < total:
        # Each look at the metrics takes time from the daemon, so they are few until the end is near.
        time.sleep(0.05 if total - done[0] < total / 10 else 0.5)
    read, encoded = (done - before) / (time.perf_counter() - start)
    return {"read/s": round(read), "encoded/s": round(encoded)}


def _latency(daemon, texts, per_second):
    """From the moment a post is due, at a steady rate, to its alert on standard output."""
    done, step = int(daemon.counts()[0]), max(1, round(per_second / 100))
    posts = _lines(islice(cycle(texts), round(per_second * LATENCY_SECONDS)), done)
    start = time.perf_counter()
    for first in range(0, len(posts), step):
        time.sleep(max(0, start + first / per_second - time.perf_counter()))
        daemon.send(posts[first : first + step])
    _rates([daemon], done + len(posts))
    places = [(at, int(json.loads(line)["post"]["id"]) - done) for at, line in daemon.alerts]
    waits = [at - start - place // step * step / per_second for at, place in places if place >= 0]
    p50, p99 = np.percentile(waits, [50, 99]) * 1000
    return {"alerts at half load": len(waits), "p50 ms": round(p50), "p99 ms": round(p99)}
