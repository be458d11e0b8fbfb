"""`monitor` commands as real processes, and what a test needs to see of them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from tests.forking import Forked
from tests.waiting import wait_for

ROOT = Path(__file__).parents[2]


class Monitor:
    """One process. Its `folder` holds its standard output and error, and the scripted detector's cues."""

    def __init__(self, folder, arguments, env, module, launch=Forked, **options):
        self.folder = folder
        folder.mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MONITOR_")}
        env = inherited | {"PYTHONPATH": str(ROOT), "CUES": str(folder)} | env
        with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
            self.process = launch(
                [sys.executable, "-m", module, *map(str, arguments)],
                env={name: str(value) for name, value in env.items() if value is not None},
                **{"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr, **options},
            )

    @property
    def stdout(self):
        return (self.folder / "stdout").read_text()

    @property
    def stderr(self):
        return (self.folder / "stderr").read_text()

    def printed(self):
        """The whole JSON lines on standard output so far."""
        return [json.loads(line) for line in self.stdout.split("\n")[:-1]]

    def logged(self, event):
        """The log lines of that event so far."""
        lines = [json.loads(line) for line in self.stderr.split("\n")[:-1] if line.startswith("{")]
        return [line for line in lines if line["event"] == event]

    def wait_for(self, condition):
        """As `wait_for`, but fails at once, with the log, if the process ends first."""

        def check():
            ended = self.process.poll() is not None
            value = condition()
            assert value or not ended, self.stderr
            return value

        return wait_for(check)

    def ready(self):
        self.wait_for(lambda: self.logged("ready"))
        return self

    def finish(self, status=0):
        """Waits for its end, and checks the exit status."""
        assert self.process.wait(300) == status, self.stderr
        return self

    def stop(self):
        self.process.terminate()
        return self.finish()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def cue(self, name):
        (self.folder / name).touch()

    def struck(self):
        self.wait_for((self.folder / "struck").exists)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.wait_for(lambda: self.logged('serving'))[0]['port']}"

    def get(self, path):
        """The status and the body."""
        try:
            with build_opener(ProxyHandler({})).open(self.url + path, timeout=60) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def metric(self, name, **labels):
        """The sum of the samples with that name and those labels."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        samples = [sample for family in families for sample in family.samples if sample.name == name]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())
