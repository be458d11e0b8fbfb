"""Stored alerts as a table, with their links, places, facts and triage; and the daily counts."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, BinaryIO

import structlog

from monitor.delivery import spreadsheet
from monitor.delivery.output import describe_facts
from monitor.delivery.tables import Row, write_table
from monitor.settings.privacy import PrivacySettings
from monitor.signals.atlas import Atlas
from monitor.store.alerts import Stored, language_of_alert
from monitor.store.filters import Filter

COLUMNS = spreadsheet.COLUMNS | {
    "url": "The link to the post. This and the columns below are only in exports.",
    "place": "The name of the alert's place.",
    "country": "Its country, as an ISO code.",
    "region": "Its region, as an ISO code.",
    "lat": "The latitude of its centre.",
    "lon": "The longitude of its centre.",
    "place_from": "Whether the place comes from the `post` itself, its `text` or its author's `profile`.",
    "facts": "All that the post states, in words.",
    "symptoms": "The symptoms that it states.",
    "reactions": "The drug reactions that it states.",
    "dead": "The largest number of dead that it states.",
    "injured": "The largest number of injured.",
    "missing": "The largest number of missing.",
    "about": "Whether the writer (`self`) or someone else (`other`) is affected.",
    "serious": "Whether it tells of hospital, danger to life, disability or death.",
    "story": "An id that near-copies of the post share.",
    "status": "How it is marked in the page: `new`, `seen`, `escalated` or `dismissed`.",
    "note": "The note on that decision.",
    "triaged_by": "The name that was typed with that decision.",
    "triaged_at": "When that decision was made, in UTC.",
    "lang": "The language that the post was read in, such as `en`.",
}
"""`monitor export`, the page's Export button and the CSV of `monitor subscribe` have these columns.

Text stays text. In CSV, which is UTF-8 with a byte-order mark, a text that starts with `=`, `+`, `-` or `@`
gets an apostrophe in front. In xlsx, rows past Excel's 1,048,576 go on further sheets. Control characters
other than line breaks become spaces. A line of JSON is the whole alert with these columns beside it, so there
`place` is an object and `facts` is a list.
"""
COUNT_COLUMNS = {
    "day": "The day, in UTC. A day with no report has no row.",
    "task": "The task whose reports are counted.",
    "term": "What the reports are about.",
    "country": "The country, or nothing for the whole world.",
    "region": "The region, or nothing for the whole country.",
    "reports": "The number of reports.",
    "hidden": "True if aggregate mode hides a small count, which leaves `reports` empty.",
}
"""`monitor export --counts` has these columns instead."""

log = structlog.get_logger()


def write_alerts(file: BinaryIO, form: str, alerts: Iterable[Stored]) -> int:
    """As `write_table`. A JSON line is the whole alert, with those columns that it lacks beside it."""
    rows = (each.alert | _lacking(each) if form == "jsonl" else _row(each) for each in alerts)
    return write_table(file, form, list(COLUMNS), rows)


def write_counts(file: BinaryIO, form: str, atlas: Atlas, only: Filter) -> int:
    """As `write_table`: each term's reports on the UTC days that the filter's period touches."""
    rows = (row | {"day": row["day"].isoformat()} for row in atlas.daily_counts(only.task, only.start))
    last = "9" if only.end is None else datetime.fromtimestamp(only.end - 1, UTC).date().isoformat()
    return write_table(file, form, list(COUNT_COLUMNS), (row for row in rows if row["day"] <= last))


def unexpired(alerts: Iterable[Stored], privacy: PrivacySettings) -> Iterator[Stored]:
    expired = 0
    for each in alerts:
        if each.is_expired(privacy):
            expired += 1
        else:
            yield each
    if expired:
        log.warning("Alerts raised more than privacy.retention_days ago are left out.", alerts=expired)


def _lacking(stored: Stored) -> dict[str, object]:
    return {
        name: cell
        for name, cell in _row(stored).items()
        if cell not in (None, "") and name not in stored.alert
    }


def _row(stored: Stored) -> Row:
    alert, triage = stored.alert, stored.triage
    place, facts = alert.get("place", {}), alert.get("facts", ())
    tolls = sorted((fact["count"], fact["of"]) for fact in facts if fact["kind"] == "toll")
    return {
        **spreadsheet.row_of(alert),
        "url": alert["post"].get("url"),
        "place": place.get("name"),
        **{name: place.get(name) for name in ("country", "region", "lat", "lon")},
        "place_from": place.get("from"),
        "facts": "; ".join(describe_facts(alert)),
        "symptoms": _terms(facts, "symptom"),
        "reactions": _terms(facts, "reaction"),
        **{of: count for count, of in tolls},
        **{name: alert.get(name) for name in ("about", "serious", "story")},
        "status": triage.status,
        "note": triage.note,
        "triaged_by": triage.name,
        "triaged_at": triage.at and f"{datetime.fromtimestamp(triage.at, UTC):%Y-%m-%dT%H:%M:%SZ}",
        "lang": language_of_alert(alert),
    }


def _terms(facts: Iterable[dict[str, Any]], kind: str) -> str:
    return "; ".join(dict.fromkeys(fact.get("term", fact["text"]) for fact in facts if fact["kind"] == kind))
