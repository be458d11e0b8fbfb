"""The manual's first pages, followed word for word."""

import re
import shlex
from pathlib import Path

import pytest

from monitor.delivery.output import render_alert
from monitor.posts.columns import Columns
from monitor.posts.files import read_entries

ROOT = Path(__file__).parents[1]
PAGES = ROOT / "docs" / "getting-started"
FAST = {"MONITOR_FAST": "true"}
ALERT = re.compile(r"^(\w+) +\d\.\d\d  (.*)", re.MULTILINE)
# What each walk-through promises of its report, and what that must leave out.
PROMISED = {
    "epidemiologist": (["gastrointestinal", "Wales"], "plumber"),
    "safety-officer": (["sertraline", "seizure"], "Ibuprofen"),
    "responder": (["Arequipa", "12 dead"], "Sylhet"),
}

pytestmark = pytest.mark.encoder


def alerts_in(text):
    """The lines that a terminal shows, less their scores, which differ a little between processors."""
    return set(ALERT.findall(text))


def alerts_of(run):
    return alerts_in("\n".join(render_alert(alert).plain for alert in run.printed()))


@pytest.mark.parametrize("job", PROMISED)
def test_the_commands_as_written_lead_from_a_file_to_a_report(monitor, tmp_path, job):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    page = (PAGES / f"{job}.md").read_text()
    commands = [shlex.split(line) for line in re.findall("^monitor (.*)", page, re.MULTILINE)]
    runs = []
    for command in commands:
        runs.append(monitor(*command, module="monitor", cwd=tmp_path, env=FAST))
        runs[-1].finish()

    assert alerts_in(page) <= alerts_of(runs[0])
    table, report = (tmp_path / command[-1] for command in commands[1:])
    shown, left_out = PROMISED[job]
    rows = [str(fields) for _, fields, _ in read_entries(table, Columns(text="task"))]
    for written in ("".join(rows), report.read_text()):
        assert shown[0] in written
        assert left_out not in written
    assert shown[1] in report.read_text()


@pytest.mark.parametrize(
    ("page", "posts"),
    [
        ("README.md", "docs/examples/quake.csv"),
        ("docs/getting-started/first-run.md", "monitor/data/sample.jsonl"),
    ],
)
def test_the_alerts_that_a_newcomer_is_shown_are_real(monitor, page, posts):
    run = monitor("run", "--input", ROOT / posts, module="monitor", env=FAST)
    run.finish()

    shown = alerts_in((ROOT / page).read_text())
    assert shown
    assert shown <= alerts_of(run)
