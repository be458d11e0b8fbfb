"""What a round costs, and how long alerts take meanwhile: python -m benchmarks.round_cost DATA_DIR

A worker gets a full pool and 100 labels from phm2017.jsonl, and then two posts a second until its round ends.
"""

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import suppress
from datetime import datetime
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from tests.daemon.processes import Monitor

LABELS, POOL, POSTS_A_SECOND = 100, 2600, 2


def measure(folder: Path, rows: list[dict[str, object]]) -> dict[str, object]:
    env = {"MONITOR_STATE": folder / "state", "MONITOR_PORT": 0, "MONITOR_TASKS": "phm"}
    worker = Monitor(folder / "worker", ["run"], env, "monitor", subprocess.Popen, stdin=subprocess.PIPE)
    sent: dict[str, float] = {}

    def send(id: str, text: object) -> None:
        worker.process.stdin.write(json.dumps({"id": id, "text": text}).encode() + b"\n")
        worker.process.stdin.flush()

    try:
        for number, row in enumerate(rows[LABELS : LABELS + POOL]):
            send(f"pool-{number}", row["text"])
        while worker.ready().metric("monitor_posts_read_total") < POOL:
            time.sleep(1)
        (folder / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows[:LABELS]))
        Monitor(
            folder / "label", ["label", "phm", "--import", folder / "labels.jsonl"], env, "monitor"
        ).finish()
        worker.wait_for(lambda: worker.logged("a round is running"))

        start, seconds, memory = time.time(), 0.0, 0
        for number, row in enumerate(cycle(rows[LABELS + POOL :])):
            if worker.logged("gate decision") or worker.logged("failed"):
                break
            sent[str(number)] = time.time()
            send(str(number), row["text"])
            time.sleep(1 / POSTS_A_SECOND)
            for child in psutil.Process(worker.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    seconds, memory = (
                        max(seconds, sum(child.cpu_times()[:2])),
                        max(memory, child.memory_info().rss),
                    )
    finally:
        worker.kill()
    delays = [
        datetime.fromisoformat(alert["detected_at"]).timestamp() - sent[alert["post"]["id"]]
        for alert in worker.printed()
        if alert["post"]["id"] in sent
    ]
    return {
        "ended": worker.logged("gate decision") or worker.logged("failed"),
        "minutes": round((time.time() - start) / 60, 1),
        "processor_minutes": round(seconds / 60, 1),
        "peak_memory_gb": round(memory / 1e9, 2),
        "alerts": len(delays),
        "latency_p50_p99": np.percentile(delays, [50, 99]).round(2).tolist(),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    lines = (parser.parse_args().data / "phm2017.jsonl").read_bytes().splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        shuffled = [json.loads(lines[at]) for at in np.random.default_rng(0).permutation(len(lines))]
        print(json.dumps(measure(Path(scratch), shuffled)))
