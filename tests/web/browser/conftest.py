"""One Chromium, and one daemon with the real detector, for all tests of the page."""

import json
import os
import shutil
import subprocess
import time
import uuid
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.daemon.processes import Monitor

DAY = 86_400
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# Reports of measles on each of the last days. On one the stream is down.
MEASLES = [2, 2, 3, 2, 2, 2, None, 3, 2, 20]


def iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat()


class Daemon(Monitor):
    """Reads English and Spanish from a pipe. `intake` only counts, and `phm` alerts on any report."""

    def __init__(self, folder):
        self.state = folder / "state"
        env = {
            "MONITOR_STATE": self.state,
            "MONITOR_PORT": 0,
            "MONITOR_LANGUAGES": "en,es",
            "MONITOR_PRIVACY__AGGREGATE_TASKS": "intake",
            "MONITOR_THRESHOLDS__PHM": 0.02,
            "MONITOR_SIGNALS__STREAM": "replay",
        }
        super().__init__(folder / "monitor", ["run", "--input", "-"], env, "monitor", stdin=subprocess.PIPE)
        self.last_day = (time.time() // DAY - 1) * DAY

    def write(self, message):
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def post(self, text, at=None, **more):
        """By a new author, and at the end of the last day unless told otherwise."""
        name = uuid.uuid4().hex
        post = {"id": name, "author": name, "text": text, "created_at": iso(at or self.last_day + DAY - 60)}
        self.write(post | more)
        return post | more

    def replay_an_outbreak(self):
        for ago, reports in zip(range(len(MEASLES) - 1, -1, -1), MEASLES, strict=True):
            if reports is not None:
                start = self.last_day - ago * DAY
                posts = [(DAY * step / 144, "What a sunset") for step in range(144)]
                posts += [
                    (DAY * step / reports, f"My son has measles, {ago} to go") for step in range(reports)
                ]
                for after, text in sorted(posts):
                    self.post(text, start + after)


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*OFFLINE, "--disable-gpu"])


@pytest.fixture(scope="package")
def daemon(browser, tmp_path_factory):
    running = Daemon(tmp_path_factory.mktemp("page"))
    try:
        running.ready().replay_an_outbreak()
        yield running
    finally:
        running.kill()
        running.process.stdin.close()


@pytest.fixture(scope="package")
def watched_tab(browser):
    faults, tab = [], browser.new_page()
    tab.set_default_timeout(60_000)
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    tab.on("request", lambda sent: sent.url.startswith("http://127.0.0.1:") or faults.append(sent.url))
    return tab, faults


@pytest.fixture
def page(watched_tab):
    """A blank tab. Its test fails on a script error, a breach of the policy, or a request beyond loopback."""
    tab, faults = watched_tab
    faults.clear()
    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.emulate_media(color_scheme="light")
    tab.mouse.move(0, 0)
    yield tab
    tab.unroute_all()
    tab.goto("about:blank")
    assert not faults


@pytest.fixture
def visit(page, daemon):
    def visit(address):
        page.goto(f"{daemon.url}/#{address}")
        return page

    return visit
