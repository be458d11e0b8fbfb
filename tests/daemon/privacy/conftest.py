import asyncio
import json
import time

import pytest

from monitor.daemon import dead_letters, privacy
from monitor.daemon.batch import Batch
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.stored_alerts import StoredAlerts
from monitor.daemon.worker import Worker
from monitor.settings import load_settings
from tests.daemon.scripted import ScriptedDetector


class Daemon:
    """A worker with no broker, fed one batch at a time. `seen` has the judged posts that features get."""

    def __init__(self, state, loop, **privacy_settings):
        self.settings = load_settings(state=state, privacy=privacy_settings)
        self.worker = Worker(self.settings, ScriptedDetector())
        self.alerts = StoredAlerts(self.worker.state)
        self.run = loop.run_until_complete
        self.records, self.seen = [], []
        dead_letters.install(self.worker)
        privacy.install(self.worker)
        self.worker.on_judged("test", self._see)
        self.worker.follow(
            "test", ["alerts.phm", "retractions", "dead-letters", "labels", "notices"], self._keep
        )
        self._pipeline = Pipeline(self.worker)
        for job in self.worker.starters:
            self.run(job())

    def feed(self, *messages):
        self.run(self._pipeline.handle(Batch([(message, time.time()) for message in messages])))
        for job in self.worker.finishers:
            self.run(job())

    def published(self, topic):
        return [json.loads(record.value) for record in self.records if record.topic == topic]

    def texts(self):
        return [stored.alert["post"]["text"] for stored in self.alerts.since(0)]

    def disk(self):
        return b"".join(path.read_bytes() for path in self.settings.state.glob("state.sqlite*"))

    async def _see(self, judged):
        self.seen += [post for post, results in judged.posts if results]
        return []

    async def _keep(self, records):
        self.records += records


@pytest.fixture
def start(tmp_path):
    """Starts a Daemon with these privacy settings. A test's daemons share one state folder."""
    loop = asyncio.new_event_loop()
    yield lambda **settings: Daemon(tmp_path / "state", loop, **settings)
    loop.close()


@pytest.fixture
def daemon(start):
    return start()
