import csv
import io
import json
import subprocess
import sys
import time

import openpyxl
import pytest
from typer.testing import CliRunner

from monitor.cli import app
from monitor.delivery import tables
from monitor.detection.alert import timestamp
from monitor.errors import UserError
from monitor.store.triage import Decision, subject
from tests.store.stored import Store, alert, fact, toll

DAY = 86_400
MARCH_16 = 1_742_083_200
LIMA = {"name": "Lima", "country": "PE", "region": "PE-LMA", "lat": -12.04, "lon": -77.03, "from": "text"}
LONG_ID = "1901000000000000021"


def table(content, form):
    if form == "csv":
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    if form == "jsonl":
        return [json.loads(line) for line in content.splitlines()]
    sheets = (list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True))
    return [dict(zip(header, row, strict=True)) for header, *rows in sheets for row in rows]


def written(form, rows):
    count = tables.write_table(file := io.BytesIO(), form, ["text", "lon"], rows)
    found = table(file.getvalue(), form)
    assert len(found) == count
    return found


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    folder, now = tmp_path_factory.mktemp("state"), {"detected_at": timestamp()}
    tolls = [toll(12), toll(3)]
    quake = alert(
        LONG_ID, "12 muertos en Lima", "earthquake", "crisis", MARCH_16, place=LIMA, facts=tolls, **now
    )
    quake["post"] |= {"url": "https://a.example/1", "lang": "es"}
    rash = [fact("reaction", "itchy spots", term="rash", drug="ibuprofen")]
    store = Store(folder)
    store.keep(
        quake,
        alert(
            "2",
            "Advil gave me itchy spots",
            "ibuprofen",
            "adr",
            MARCH_16 - 1,
            facts=rash,
            serious=True,
            **now,
        ),
        alert("3", "I have the flu", at=MARCH_16 + DAY, story="s3", **now),
        alert("4", "It was flu long ago", detected_at="2020-01-01T00:00:00Z"),
    )
    store.decide(Decision("d", [subject("crisis", quake["id"])], "escalated", time.time(), "Team sent", "Bo"))
    return folder


@pytest.fixture
def exported(state, tmp_path, monkeypatch):
    monkeypatch.setattr("monitor.logs.configure_logs", lambda _: None)  # It would outlast the test.

    def export(*options, form="csv"):
        path = tmp_path / f"a.{form}"
        command = ["export", "--state", str(state), "--output", str(path), *options]
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
        return table(path.read_bytes(), form)

    return export


@pytest.mark.parametrize("form", tables.MEDIA_TYPES)
def test_every_format_has_the_link_the_place_the_facts_and_the_triage(exported, form):
    quake, rash, flu = exported(form=form)
    expected = {"post_id": LONG_ID, "url": "https://a.example/1", "region": "PE-LMA", "lon": "-77.03"}
    expected |= {"dead": "12", "status": "escalated", "note": "Team sent", "triaged_by": "Bo"}
    assert {name: str(quake[name]) for name in expected} == expected
    assert (rash["reactions"], flu["status"], flu["story"]) == ("rash", "new", "s3")
    assert [row["lang"] for row in (quake, rash, flu)] == ["es", "en", "en"]
    whole = form == "jsonl"
    assert quake["place"] == (LIMA if whole else "Lima")
    assert rash["facts"][0]["drug"] == "ibuprofen" if whole else rash["facts"] == "rash from ibuprofen"


@pytest.mark.parametrize(
    ("options", "posts"),
    [
        ("--task adr", ["2"]),
        ("--task Illness", ["3"]),
        ("--task intake", []),
        ("--language es-PE", [LONG_ID]),
        ("--language English", ["2", "3"]),
        ("--since 2025-03-16", [LONG_ID, "3"]),
        ("--until 2025-03-16", [LONG_ID, "2"]),
        ("--until 2025-03-16T00:00", ["2"]),
        ("--term Advil --reaction rash --serious", ["2"]),
        ("--place PE --status open", [LONG_ID]),
        ("--text FLU --story s3", ["3"]),
    ],
)
def test_the_filters_of_the_page_are_options(exported, options, posts):
    assert [row["post_id"] for row in exported(*options.split())] == posts


def test_a_term_may_be_given_in_a_watched_language(exported, monkeypatch):
    monkeypatch.setenv("MONITOR_LANGUAGES", "en,de")
    assert [row["post_id"] for row in exported("--term", "Erdbeben")] == [LONG_ID]


def test_a_day_is_one_of_the_set_time_zone(exported, monkeypatch):
    monkeypatch.setenv("MONITOR_TIME_ZONE", "America/Lima")
    assert [row["post_id"] for row in exported("--since", "2025-03-16", "--until", "2025-03-16")] == ["3"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--since 01/02/2025", "ambiguous"),
        ("--counts --serious", "takes only"),
        ("--task flu", "no task 'flu'"),
        ("--language Elvish", "names no language"),
        ("--output a.pdf", r"\.xlsx"),
        ("--output /nowhere/a.csv", "Cannot write"),
        ("--state /nowhere", "holds no alerts"),
    ],
)
def test_a_mistake_is_named_and_spares_the_last_export(exported, tmp_path, options, cause):
    (tmp_path / "a.csv").write_text("kept")
    with pytest.raises(UserError, match=cause):
        exported(*options.split())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


TEXTS = [
    "=1+1",
    "-1",
    "{=A1}",
    "007",
    "https://a.example",
    "_x000D_",
    'a\n"b", é 😷',
    "<r><t>a</t></r>",
    "<r>&</r>",
]


def test_text_stays_text_and_a_number_a_number():
    rows = [{"text": text, "lon": -1.5} for text in TEXTS]
    in_csv, in_workbook = written("csv", rows), written("xlsx", rows)
    assert [row["text"] for row in in_csv] == ["'=1+1", "'-1", *TEXTS[2:]]
    assert [row["text"].strip().removeprefix("_x005F") for row in in_workbook] == TEXTS
    assert (in_csv[0]["lon"], in_workbook[0]["lon"]) == ("-1.5", -1.5)


@pytest.mark.parametrize("count", [0, 2, 5])
def test_rows_past_the_end_of_a_sheet_go_on_the_next(monkeypatch, count):
    monkeypatch.setattr(tables, "SHEET_ROWS", 2)
    assert [row["lon"] for row in written("xlsx", ({"lon": n} for n in range(count)))] == [*range(count)]


def test_it_needs_no_torch(state, tmp_path):
    command = [
        "-X",
        "importtime",
        "-m",
        "monitor",
        "export",
        "--state",
        state,
        "--output",
        tmp_path / "a.xlsx",
    ]
    imports = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True).stderr
    assert "xlsxwriter" in imports
    assert " torch\n" not in imports
