"""The page of several workers on Kafka, behind nginx as docs/how-to/deploy.md sets it up."""

import os
import re
import shutil
import socket
import subprocess

import pytest
from playwright.sync_api import expect

from tests.daemon.posts import sick
from tests.daemon.processes import ROOT
from tests.waiting import wait_for

TOKEN = "correct-horse-battery"
CONFIG = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}"""


@pytest.fixture
def nginx(tmp_path):
    """Serves each worker under the path /NAME/, and returns its own address."""
    program, started = shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), []
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs nginx")

    def start(**workers):
        location = re.search(r"```nginx(.*?)```", (ROOT / "docs/how-to/deploy.md").read_text(), re.S)[1]
        locations = "".join(
            location.replace("/monitor/", f"/{name}/").replace("http://127.0.0.1:8080", worker.url)
            for name, worker in workers.items()
        )
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (tmp_path / "nginx.conf").write_text(CONFIG.format(port=port, locations=locations))
        started.append(subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        wait_for((tmp_path / "nginx.pid").exists)
        return f"http://127.0.0.1:{port}"

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_each_page_shows_the_alerts_counts_and_triage_of_all(
    page, apache_kafka, topics, monitor, nginx, tmp_path
):
    def start(name):
        return monitor(
            "run", env=topics.env | {"MONITOR_STATE": tmp_path / name, "MONITOR_WEB__TOKEN": TOKEN}
        )

    def copy(number):
        return {
            "id": f"copy {number}",
            "text": f"All {number} in this office have the flu and nobody can work",
        }

    first = start("first").ready()
    topics.send([*sick([1]), copy(1)])
    first.wait_for(lambda: first.metric("monitor_alerts_total") == 2 and not topics.uncommitted())
    second = start("second").ready()
    proxy = nginx(first=first, second=second)
    page.goto(f"{proxy}/second")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator(".alert")).to_have_count(2)
    assert second.metric("monitor_alerts_total") == 0

    topics.send([copy(2), copy(3)])  # One on each partition, and so for each worker.
    second.wait_for(lambda: second.metric("monitor_alerts_total") == 1)
    page.locator(".alert", has_text="3 copies").get_by_role("button", name="Escalate").click()
    for name in ("first", "second"):
        page.goto(f"{proxy}/{name}/")
        expect(page.locator(".tile strong")).to_have_text(["0", "3", "1"])
        expect(page.locator(".alert.escalated")).to_contain_text("3 copies")
        expect(page.locator("#status")).to_have_text("Connected")
        page.get_by_role("link", name="Trends").click()
        expect(page.locator(".terms .tally")).to_have_text("2")
    assert len({each["story"] for each in topics.read("alerts.phm")}) == 2
