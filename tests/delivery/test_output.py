import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.delivery.output import Output, printable, render_alert
from monitor.detection.task import load_task
from monitor.settings import BUILT_IN_TASKS
from tests.delivery.samples import alert


@pytest.mark.parametrize(
    ("before", "kept"),
    [
        (b'{"id":1}\n{"id":2,"te', b'{"id":1}\n'),
        (b'{"id":"caf\xc3', b""),
        (b'{"id":1}', b'{"id":1}\n'),
        (b"my own notes", b"my own notes\n"),
    ],
)
def test_adding_to_a_file_drops_only_a_half_written_line(tmp_path, before, kept):
    path = tmp_path / "alerts.jsonl"
    path.write_bytes(before)

    Output(path).write([{"id": 3}])

    assert path.read_bytes() == kept + b'{"id":3}\n'


@settings(derandomize=True, deadline=None, database=None)
@given(st.text())
def test_printable_text_keeps_its_offsets_and_has_no_control_character(text):
    shown = printable(text)

    assert len(shown) == len(text)
    assert all(unicodedata.category(character) != "Cc" for character in shown)


def test_a_json_line_holds_no_bare_line_separator_or_control_character(tmp_path):
    item = {"text": "café\u2028one\u2029two\x85three\x9b2J\x1b\x7f"}

    Output(tmp_path / "alerts.jsonl").write([item])

    (line,) = (tmp_path / "alerts.jsonl").read_text().splitlines()
    assert line.isprintable() and json.loads(line) == item


def test_a_line_names_the_class_only_where_the_task_does_not_imply_it():
    lines = {
        label: render_alert(alert(1, "need an advil", task, "ibuprofen") | {"label": label}).plain
        for task in BUILT_IN_TASKS
        for label in load_task(task).classes[:-1]
    }

    assert lines.pop("possible_intake").endswith("  (possible intake: the author + ibuprofen)")
    assert {line.rpartition("  ")[2] for line in lines.values()} == {"(the author + ibuprofen)"}


def test_a_line_does_not_repeat_its_keyword_as_a_fact():
    facts = [
        {"kind": "reaction", "text": "vomiting", "term": "vomiting", "start": 0, "end": 8},
        {"kind": "reaction", "text": "rash", "term": "rash", "start": 10, "end": 14},
    ]
    raised = alert(1, "vomiting, rash", "symptoms", "vomiting") | {"label": "symptom_report", "facts": facts}

    assert render_alert(raised).plain.endswith("  (the author + vomiting; rash)")
