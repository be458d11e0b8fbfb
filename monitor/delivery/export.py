"""Stored alerts as a table, with their links, places, facts and triage."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, BinaryIO

from monitor.delivery import spreadsheet
from monitor.delivery.output import describe_facts
from monitor.delivery.tables import Row, write_table
from monitor.store.alerts import Stored

COLUMNS = (
    *spreadsheet.COLUMNS,
    *("url", "place", "country", "region", "lat", "lon", "place_from"),
    *("facts", "symptoms", "reactions", "dead", "injured", "missing", "about", "serious"),
    *("story", "status", "note", "triaged_by", "triaged_at"),
)


def write_alerts(file: BinaryIO, form: str, alerts: Iterable[Stored]) -> None:
    """As `write_table`. A JSON line is the whole alert, with those columns that it lacks beside it."""
    rows = (each.alert | _lacking(each) if form == "jsonl" else _row(each) for each in alerts)
    write_table(file, form, COLUMNS, rows)


def _lacking(stored: Stored) -> Row:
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
    }


def _terms(facts: Iterable[dict[str, Any]], kind: str) -> str:
    return "; ".join(dict.fromkeys(fact.get("term", fact["text"]) for fact in facts if fact["kind"] == kind))
