import re
import shlex
from pathlib import Path

import pytest

from monitor.posts.columns import Columns
from monitor.posts.files import read_entries

DOCS = Path(__file__).parents[1] / "docs"
JOBS = {
    section.split(":")[0]: section for section in (DOCS / "walkthroughs.md").read_text().split("\n## ")[1:]
}
# What each walk-through promises of its report, and what that must leave out.
PROMISED = {
    "An epidemiologist": (["gastrointestinal", "Wales"], "plumber"),
    "A safety officer": (["sertraline", "seizure"], "Ibuprofen"),
    "A responder": (["Arequipa", "12 dead"], "Sylhet"),
}


@pytest.mark.encoder
@pytest.mark.parametrize("job", JOBS)
def test_the_commands_as_written_lead_from_a_file_to_a_report(monitor, tmp_path, job):
    (tmp_path / "docs").symlink_to(DOCS)
    commands = [shlex.split(line) for line in re.findall("^monitor (.*)", JOBS[job], re.MULTILINE)]
    for command in commands:
        monitor(*command, module="monitor", cwd=tmp_path, env={"MONITOR_FAST": "true"}).finish()

    table, report = (tmp_path / command[-1] for command in commands[1:])
    shown, left_out = PROMISED[job]
    rows = [str(fields) for _, fields, _ in read_entries(table, Columns(text="task"))]
    for written in ("".join(rows), report.read_text()):
        assert shown[0] in written
        assert left_out not in written
    assert shown[1] in report.read_text()
