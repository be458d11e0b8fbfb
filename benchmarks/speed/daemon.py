"""The real `monitor run`, with default settings, driven and watched from outside."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.request import urlopen

import numpy as np

from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import POSTS
from monitor.settings import load_settings
from tests.brokers.apache import ApacheKafka, free_port
from tests.waiting import wait_for


class Daemon:
    def __init__(self, process, port):
        self.process, self._url = process, f"http://127.0.0.1:{port}"
        started = time.perf_counter()
        wait_for(self._ready)
        self.seconds_to_ready = round(time.perf_counter() - started, 1)
        self.alerts = []
        threading.Thread(target=self._listen, daemon=True).start()

    def _ready(self):
        try:
            return urlopen(f"{self._url}/readyz").status == 200
        except OSError:
            return False

    def _listen(self):
        for line in self.process.stdout:
            self.alerts.append((time.perf_counter(), line))

    def counts(self):
        """Posts read and posts encoded so far."""
        lines = urlopen(f"{self._url}/metrics").read().decode().splitlines()
        values = dict(line.split(" ", 1) for line in lines)
        return np.array([float(values[f"monitor_posts_{name}_total"]) for name in ("read", "encoded")])

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(int(status.split("VmHWM:")[1].split()[0]) / 1024)


@contextmanager
def running(*arguments, env=None):
    port = free_port()
    with tempfile.TemporaryDirectory() as state, tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "monitor", "run", "--state", state, "--port", str(port), *arguments]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=env)
        try:
            yield Daemon(process, port)
        except Exception as error:
            log.seek(0)
            error.add_note(f"The daemon's exit status is {process.poll()}. Its log:\n{log.read()}")
            raise
        finally:
            process.kill()
            process.wait()


def lines(texts):
    return [
        json.dumps({"id": str(number), "text": text}).encode() + b"\n" for number, text in enumerate(texts)
    ]


def _rates(daemons, total, since=None):
    """From `since`, or now, until `total` posts are done."""
    start, before = since or (time.perf_counter(), sum(daemon.counts() for daemon in daemons))
    while (done := sum(daemon.counts() for daemon in daemons))[0] < total:
        time.sleep(0.2)
    read, encoded = (done - before) / (time.perf_counter() - start)
    peak = max(daemon.peak_megabytes() for daemon in daemons)
    return {"read/s": round(read), "encoded/s": round(encoded), "peak MB": peak}


def throughput(texts):
    """Through standard input, from the first byte to the last alert."""
    content = b"".join(lines(texts))
    with running("--input", "-") as daemon:
        since = time.perf_counter(), daemon.counts()
        daemon.process.stdin.write(content)
        daemon.process.stdin.flush()
        return _rates([daemon], len(texts), since) | {"seconds to ready": daemon.seconds_to_ready}


def latency(texts, per_second, *arguments, env=None):
    """From the moment a post is due, at a steady rate, to its alert on standard output."""
    posts, step = lines(texts), max(1, round(per_second / 100))
    with running("--input", "-", "--output", "-", *arguments, env=env) as daemon:
        start = time.perf_counter()
        for first in range(0, len(posts), step):
            time.sleep(max(0, start + first / per_second - time.perf_counter()))
            daemon.process.stdin.write(b"".join(posts[first : first + step]))
            daemon.process.stdin.flush()
        _rates([daemon], len(posts))
    due = [
        start + int(json.loads(line)["post"]["id"]) // step * step / per_second for _, line in daemon.alerts
    ]
    p50, p99 = np.percentile(np.array([at for at, _ in daemon.alerts]) - due, [50, 99]) * 1000
    return {"posts/s": round(per_second), "alerts": len(due), "p50 ms": round(p50), "p99 ms": round(p99)}


def through_kafka(texts, environment):
    """A backlog that waits on Apache Kafka, timed from when all workers are at it. One worker, then two.

    Then the latency of one worker that also sends its standard input to the broker, at half of its capacity.
    """
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        kafka = ApacheKafka(Path(folder))
        kafka.start()
        stack.callback(kafka.stop)
        results = {}
        for workers in (1, 2):
            prefix = f"speed{workers}."
            records = [Record(POSTS, str(number), line) for number, line in enumerate(lines(texts))]
            publish(load_settings(broker=kafka.address, topic_prefix=prefix), records)
            env = environment | {"MONITOR_TOPIC_PREFIX": prefix}
            if workers > 1:
                env["MONITOR_ENCODER__THREADS"] = "1"
            with ExitStack() as group:
                daemons = [
                    group.enter_context(running("--broker", kafka.address, env=env)) for _ in range(workers)
                ]
                wait_for(lambda daemons=daemons: all(daemon.counts()[0] for daemon in daemons))
                results[f"{workers} worker(s)"] = _rates(daemons, len(texts))
        half = results["1 worker(s)"]["read/s"] / 2
        env = environment | {"MONITOR_TOPIC_PREFIX": "latency."}
        results["latency"] = latency(texts[: round(half * 20)], half, "--broker", kafka.address, env=env)
        return results
