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

COLUMNS = (
    *spreadsheet.COLUMNS,
    *("url", "place", "country", "region", "lat", "lon", "place_from"),
    *("facts", "symptoms", "reactions", "dead", "injured", "missing", "about", "serious"),
    *("story", "status", "note", "triaged_by", "triaged_at", "lang"),
)
COUNT_COLUMNS = ("day", "task", "term", "country", "region", "reports", "hidden")

log = structlog.get_logger()


def write_alerts(file: BinaryIO, form: str, alerts: Iterable[Stored]) -> int:
    """As `write_table`. A JSON line is the whole alert, with those columns that it lacks beside it."""
    rows = (each.alert | _lacking(each) if form == "jsonl" else _row(each) for each in alerts)
    return write_table(file, form, COLUMNS, rows)


def write_counts(file: BinaryIO, form: str, atlas: Atlas, only: Filter) -> int:
    """As `write_table`: each term's reports on the UTC days that the filter's period touches."""
    rows = (row | {"day": row["day"].isoformat()} for row in atlas.daily_counts(only.task, only.start))
    last = "9" if only.end is None else datetime.fromtimestamp(only.end - 1, UTC).date().isoformat()
    return write_table(file, form, COUNT_COLUMNS, (row for row in rows if row["day"] <= last))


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
