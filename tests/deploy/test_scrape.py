"""A real Prometheus, with the shipped configuration, scrapes a worker that does all of its jobs."""

import asyncio
import json
import math
import re
import subprocess
import threading
import time
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml
from aiohttp.test_utils import TestServer

from monitor.detection.task import load_task
from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import LABELS, SIGNALS
from monitor.training.examples import shipped_examples
from tests.brokers.apache import free_port
from tests.deploy.files import DEPLOY, dashboards, read, rules
from tests.sources.networks import HOLD, Jetstream
from tests.waiting import wait_for

# As Grafana would fill them in.
VARIABLES = {"$__rate_interval": "10m", "$__range": "3h", "$task": "(phm|adr)"}


class Prometheus:
    def __init__(self, program, folder):
        self._program, self._folder = program, folder
        self._address = f"127.0.0.1:{free_port()}"
        self.process = None

    def scrape(self, target):
        """Starts it, and returns once it has a first sample of the target."""
        config = read("prometheus/prometheus.yml")
        config["global"] = {"scrape_interval": "2s", "evaluation_interval": "2s"}
        config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
        config["scrape_configs"][0] |= {"dns_sd_configs": [], "static_configs": [{"targets": [target]}]}
        (self._folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb"]
        self.process = subprocess.Popen(
            [self._program, *flags, f"--web.listen-address={self._address}"], cwd=self._folder
        )

        def scraped():
            with suppress(OSError):
                return self.query("up == 1")

        wait_for(scraped)

    def ask(self, path, **parameters):
        url = f"http://{self._address}/api/v1/{path}?{urlencode(parameters)}"
        with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
            return json.load(response)["data"]

    def query(self, expression):
        """The labels of each series that has a number. A quantile of nothing is NaN, and draws nothing."""
        for name, value in VARIABLES.items():
            expression = expression.replace(name, value)
        series = self.ask("query", query=expression)["result"]
        return [each["metric"] for each in series if math.isfinite(float(each["value"][1]))]


@pytest.fixture
def prometheus(tool, tmp_path):
    server = Prometheus(tool("prometheus"), tmp_path)
    yield server
    if server.process:
        server.process.kill()
        server.process.wait()


def post(text, seconds_ago=0):
    at = datetime.fromtimestamp(time.time() - seconds_ago, UTC).isoformat()
    return {"id": uuid.uuid4().hex, "author": uuid.uuid4().hex, "text": text, "created_at": at}


def without_data(prometheus):
    """The queries of panels that give nothing to draw, or that lack a label which their legend shows."""
    panels = [panel for dashboard in dashboards().values() for panel in dashboard["panels"]]
    targets = [target for panel in panels if panel["type"] != "row" for target in panel["targets"]]
    assert len(targets) > 30
    return [
        target["expr"]
        for target in targets
        if not any(
            set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= labels.keys()
            for labels in prometheus.query(target["expr"])
        )
    ]


@pytest.fixture
def jetstream():
    """The address of a live source that drops its first connection."""
    network = Jetstream(["Good morning"], *[["I have the flu", HOLD]] * 20)
    loop = asyncio.new_event_loop()
    server = TestServer(network.app, host="127.0.0.1")
    loop.run_until_complete(server.start_server())
    serving = threading.Thread(target=loop.run_forever)
    serving.start()
    yield f"ws://127.0.0.1:{server.port}/subscribe"
    asyncio.run_coroutine_threadsafe(server.close(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    serving.join()
    loop.close()


@pytest.mark.encoder
def test_every_panel_has_data_and_every_metric_of_a_rule_exists(prometheus, jetstream, topics, monitor):
    env = {
        "MONITOR_TASKS": "phm",
        "MONITOR_FAST": "true",
        "MONITOR_SOURCES__BLUESKY__URL": jetstream,
        "MONITOR_RETRAINING__INTERVAL_SECONDS": 3,
        "MONITOR_RETRAINING__MIN_POOL": 20,
    }
    worker = monitor("run", "--source", "bluesky", env=topics.env | env, module="monitor").ready()
    prometheus.scrape(worker.url.removeprefix("http://"))

    # Half an hour of ordinary traffic, an outbreak, a dead letter, and a record that a feature fails on.
    task = load_task("phm")
    examples = [example for example in shipped_examples(task) if not example.held_out]
    texts = [example.text for example in examples[::20]]
    ordinary = [post(text, 1800 * (1 - number / len(texts))) for number, text in enumerate(texts)]
    outbreak = [post(f"I have measles, day {day}") for day in range(1, 21)]
    topics.send([*ordinary, *outbreak, b"{not json"])
    topics.send([b"not a signal"], SIGNALS)
    # With new labels, a round always reaches the gate.
    labels = []
    for number, example in enumerate(examples[1::100]):
        label = {"task": "phm", "label": task.classes[example.label], "post": post(example.text)}
        labels.append(Record(LABELS, str(number), json.dumps(label).encode()))
    publish(topics.settings, labels)

    deadline = time.monotonic() + 480
    while empty := without_data(prometheus):
        assert time.monotonic() < deadline, empty
        topics.send([post("I have the flu")])
        time.sleep(2)

    named = {name for rule in rules() for name in re.findall(r"\bup\b|(?:monitor|process)_\w+", rule["expr"])}
    assert len(named) > 10
    assert [name for name in named if not prometheus.query(f'{name}{{job="monitor"}}')] == []
    evaluated = [rule for group in prometheus.ask("rules")["groups"] for rule in group["rules"]]
    assert [rule["health"] for rule in evaluated] == ["ok"] * len(rules())
    # A counter at zero is data too, so these show that the work was done.
    for counter in ("dead_letters", "signals", "errors", "source_reconnects"):
        assert prometheus.query(f"monitor_{counter}_total > 0"), counter
