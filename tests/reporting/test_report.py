import html
import re
import subprocess
import sys
from datetime import date
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from typer.testing import CliRunner

from monitor.cli import app
from monitor.detection.alert import timestamp
from monitor.errors import UserError
from monitor.posts.post import Deletion
from monitor.reporting import wording
from monitor.reporting.scope import Day
from monitor.store.filters import Filter
from monitor.store.triage import Decision, record, subject
from tests.reporting.world import World
from tests.store.stored import Store, alert


@pytest.fixture
def report(world, tmp_path, monkeypatch):
    """The report's words, with its markup as `report.html`."""
    monkeypatch.setattr("monitor.logs.configure_logs", lambda _: None)

    def report(*options, of=world, **env):
        arguments = [
            "report",
            "--state",
            str(of.settings.state),
            "--output",
            str(tmp_path / "day.html"),
            *options,
        ]
        CliRunner().invoke(app, arguments, env=env, catch_exceptions=False)
        report.html = (tmp_path / "day.html").read_text("utf-8")
        return " ".join(html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", report.html)).split())

    return report


def test_the_newest_day_says_what_rose_where_and_by_how_much_and_what_was_not_seen(report):
    words = report()
    assert "Friday 14 March 2025" in words
    assert re.search(
        r"Flu in Colorado, United States: 40 reports in a day, [67](\.\d)? times the [56]", words
    )
    assert re.search(r"Earthquake in California, United States: 31 reports.* Posts speak of 12 dead\.", words)
    assert "No posts came from 00:56 to 05:00" in words and "Texas 6 6" in words
    assert report.html.count('class="chart"') == 2 and report.html.count('<path class="shade4"') == 1


def test_copies_are_one_story_with_their_latest_toll(report):
    words = report()
    assert words.count("Strong earthquake strikes") == 1
    assert (
        "200 posts Disaster casualties 12 dead earthquake Napa, California, United States 12:00 to 16:46"
        in words
    )


def test_a_small_count_of_a_place_is_hidden(report):
    assert "Vermont under 5" in report()
    assert "Illness under 5 reports; under 5 the day before" in report("--place", "vermont")


def test_only_a_task_that_watches_hazards_is_said_to_count_mentions(report):
    assert re.findall(r"(\w+) \d+ reports or mentions", report()) == ["casualties"]


def test_a_quote_has_its_language_and_a_handle_does_not_decide_its_direction(report, tmp_path):
    raised = alert("1", "@amal أمي في المستشفى", serious=True, detected_at=timestamp())
    raised["post"]["lang"] = "ar"
    Store(tmp_path).keep(raised)
    report("--day", "today", of=SimpleNamespace(settings=SimpleNamespace(state=tmp_path)))
    assert '<blockquote lang="ar" dir="auto"><bdi>@amal</bdi> أمي في المستشفى</blockquote>' in report.html


def test_the_file_loads_nothing_and_a_post_stays_text(report):
    assert '<script>alert(1)</script> Warfarin put my dad in hospital "&amp;' in report()
    assert not re.search(r"<script|<link|<img|src=|url\(|@import|\u202e", report.html)
    assert re.findall(r'href="([^"]*)"', report.html) == ["https://example.org/1?a=1&amp;b=2"]


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        (["--task", "Drug reactions"], ["Warfarin put", "Ibuprofen nausea"], ["Flu in", "sepsis", "Napa"]),
        (["--term", "Coumadin"], ["Warfarin put", "Nothing rose"], ["Ibuprofen", "sepsis"]),
        (["--term", "influenza"], ["Flu in Colorado"], ["Warfarin", "Napa"]),
        (["--place", "California"], ["Earthquake in", "Strong earthquake"], ["Colorado", "sepsis"]),
        (["--place", "France"], ["intensive care", "Nothing rose"], ["Napa", "Warfarin"]),
        (["--serious"], ["2 serious reports are still open"], ["Strong earthquake"]),
        (["--no-quotes"], ["200 posts", "sepsis"], ["intensive care", "Warfarin put", "Strong earthquake"]),
        (["--day", "13 March 2025"], ["Nothing rose", "Warfarin put", "came throughout"], ["sepsis", "Napa"]),
        (["--day", "2025-03-04"], ["too few earlier days"], ["Nothing rose"]),
        (["--day", "2025-02-01"], ["no data for this day", "00:00 to 24:00"], ["Nothing rose"]),
        (["--day", "2025-04-01"], ["no data for this day", "00:00 to 24:00"], ["Nothing rose"]),
    ],
)
def test_a_report_covers_what_was_asked_for(report, options, present, absent):
    words = report(*options)
    assert [each for each in present if each not in words] == [] == [each for each in absent if each in words]


@pytest.mark.parametrize(
    ("changes", "news"),
    [
        ({}, "nothing unusual"),
        ({"dated": False}, "too little data to tell"),
        ({"has_history": False}, "too little data to tell"),
        ({"pairs": [{"new": True}, {"new": False}]}, "1 drug reaction standing out"),
    ],
)
def test_the_subject_calls_a_day_usual_only_if_it_is_known_to_be(changes, news):
    quiet = SimpleNamespace(
        day=Day(date(2025, 3, 14), ZoneInfo("UTC")),
        scope=SimpleNamespace(title="Daily report"),
        **{"dated": True, "has_history": True, "rises": [], "pairs": [], "serious": [], "outages": []}
        | changes,
    )
    assert wording.subject(quiet) == f"Daily report, 14 Mar 2025: {news}"


def test_a_symptom_is_told_under_its_syndrome_and_a_files_end_is_no_outage(report, tmp_path):
    world = World(tmp_path / "state")
    for day in range(8):
        for step in range(46):
            world.post(day + step / 48, "What a sunset")
        world.reports(day - 0.05, 40 if day == 7 else 5, "symptoms", "vomiting", "GB-WLS")
    words = report(of=world.run())
    assert re.search(
        "Gastrointestinal symptoms in Wales, United Kingdom: 40 reports.*Also up: vomiting", words
    )
    assert "Vomiting in" not in words and "No posts came" not in words


def test_the_day_and_its_times_are_those_of_the_time_zone(report):
    words = report("--day", "2025-03-13", MONITOR_TIME_ZONE="america/denver")
    assert "No posts came from 18:56 to 23:00" in words and "Earthquake" not in words


@pytest.mark.parametrize(("day", "hours"), [(date(2025, 3, 9), 23), (date(2025, 11, 2), 25)])
def test_a_day_follows_the_clocks(day, hours):
    local = Day(day, ZoneInfo("America/Denver"))
    assert local.end - local.start == hours * 3600 and local.before.end == local.start


def test_a_serious_report_leaves_once_it_is_seen_deleted_or_past_retention(report, tmp_path):
    world = World(tmp_path / "state")
    for day, name in enumerate(["sepsis", "meningitis", "cholera"]):
        world.post(day, f"In hospital with {name}", "phm", name, serious=True)
    sepsis, meningitis, _ = world.run().alerts.each(Filter())
    with world.state.transaction() as db:
        for stored, status in ((sepsis, "seen"), (meningitis, "escalated")):
            record(
                db,
                [Decision(status, [subject("phm", stored.alert["id"])], status, 1, "Called the ward", "Ann")],
            )
    world.feed(Deletion("2"))
    words = report(of=world)
    assert "1 serious report is still open" in words and "Ann : Called the ward" in words
    assert "with sepsis" not in words and "with cholera" not in words
    assert "In hospital" not in report(of=world, MONITOR_PRIVACY__RETENTION_DAYS="1e-9")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--day", "03/04/2025"], "Write it as"),
        (["--day", "9999-12-31"], "too far"),
        (["--place", "Atlantis"], "No country or region"),
        (["--task", "flu"], "There is no task"),
        (["--output", "day.pdf"], "print it from a browser"),
        (["--state", "nowhere"], "holds no posts"),
        (["--send"], "needs a rule"),
    ],
)
def test_a_wrong_option_gets_a_sentence(report, options, message):
    with pytest.raises(UserError, match=message):
        report(*options)


def test_the_report_needs_no_torch():
    code = "import sys, monitor.cli.report, monitor.reporting.daily; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
