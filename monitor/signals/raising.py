"""Finding signals in the stored counts."""

import sqlite3
from datetime import UTC, datetime

import msgspec

from monitor.settings.signals import SignalSettings
from monitor.signals import counts, pairs, reading
from monitor.signals.areas import area_code, area_number
from monitor.signals.history import DAY, LOOKBACK_DAYS, MINUTES
from monitor.signals.kinds import PAIR, RISE
from monitor.signals.message import Signal, read_signals, signal_id, store
from monitor.signals.statistics.alarms import Alarm
from monitor.signals.statistics.disproportion import reporting_ratio
from monitor.signals.statistics.events import search_day

_EXAMPLES = 5
# How many of the waiting terms one transaction collapses or searches, so that other writers get their turn.
_COLLAPSED, _SEARCHED = 100, 500


def catch_up(db: sqlite3.Connection, settings: SignalSettings, *, leader: bool) -> bool:
    """Does some of the waiting work, and says if there was any. Only the leader looks for signals.

    The others leave their days unchecked, and go through them, oldest first, if they come to lead.
    """
    if counts.collapse(db, _COLLAPSED) == _COLLAPSED or pairs.collapse(db, _COLLAPSED) == _COLLAPSED:
        return True
    if not leader:
        return False
    if waiting := db.execute(
        "SELECT task, day FROM signal_days WHERE unchecked ORDER BY day LIMIT 1"
    ).fetchone():
        task, day = waiting
        _search(db, task, day, settings)
        return True
    for (task,) in set(db.execute("UPDATE signal_pairs SET unchecked = 0 WHERE unchecked RETURNING task")):
        told = {(each.term, each.reaction) for each in read_signals(db.execute, "task = ?", task)}
        for standout in pairs.standouts(db.execute, task, told, settings):
            store(db, _pair_signal(db, task, standout), sent=False)
    return False


def _search(db: sqlite3.Connection, task: str, day: int, settings: SignalSettings) -> None:
    sql = "SELECT term FROM signal_days INDEXED BY signal_days_unchecked WHERE unchecked AND day = ?"
    terms = [term for (term,) in db.execute(f"{sql} AND task = ? LIMIT ?", [day, task, _SEARCHED])]
    for change in ("UPDATE signal_days SET unchecked = 0", "DELETE FROM signal_alarms"):
        db.executemany(
            f"{change} WHERE task = ? AND term = ? AND day = ?", [(task, term, day) for term in terms]
        )
    stream = reading.read_stream(db.execute, task, day, day, reading.read_traffic(db.execute, day, day))
    for term, alarms, events in search_day(
        day,
        reading.read_history(db.execute, task, terms, stream),
        stream,
        lambda term: reading.read_reports(db.execute, task, term, (day - 1) * DAY, (day + 1) * DAY),
        lambda term: _known(db, task, term, day),
        settings,
    ):
        rows = [(task, term, day, msgspec.json.encode(alarm)) for alarm in alarms]
        db.executemany("INSERT INTO signal_alarms VALUES (?, ?, ?, ?)", rows)
        for alarm in events:
            store(db, _signal(db, task, term, alarm, settings), sent=False)


def _known(db: sqlite3.Connection, task: str, term: str, day: int) -> list[Alarm]:
    """The term's alarms before the day, and its signals around it."""
    first, last = day - LOOKBACK_DAYS, day + LOOKBACK_DAYS
    sql = "SELECT alarm FROM signal_alarms WHERE task = ? AND term = ? AND day >= ? AND day < ?"
    earlier = [msgspec.json.decode(row[0], type=Alarm) for row in db.execute(sql, [task, term, first, day])]
    return earlier + [
        Alarm(each.kind, at, at, each.observed, each.expected, each.limit, area_number(each.place))
        for each in read_signals(db.execute, reading.TERM_SPAN, task, term, first * DAY, last * DAY)
        for at in [each.at.timestamp()]
    ]


def _signal(db: sqlite3.Connection, task: str, term: str, alarm: Alarm, settings: SignalSettings) -> Signal:
    if alarm.kind == RISE:
        window, slot = alarm.days * MINUTES, DAY
        start = (alarm.at // DAY + 1 - alarm.days) * DAY
    else:
        # Two bursts lie more than the long window apart, so no two share a slot of that length.
        window, slot = settings.burst_minutes, settings.burst_baseline_minutes * 60
        start = alarm.at - window * 60
    place = area_code(alarm.area)
    examples = reading.read_alert_ids(db.execute, task, term, start, alarm.at + 0.001, alarm.area, _EXAMPLES)
    return Signal(
        id=signal_id(task, term, alarm.kind, int(alarm.at // slot) * slot, place),
        at=datetime.fromtimestamp(alarm.at, UTC),
        task=task,
        term=term,
        kind=alarm.kind,
        observed=alarm.observed,
        expected=round(alarm.expected, 2),
        limit=round(alarm.limit, 2),
        window_minutes=window,
        country=place.partition("-")[0] or None,
        region=place if "-" in place else None,
        examples=[{"id": alert} for alert in examples],
    )


def _pair_signal(db: sqlite3.Connection, task: str, standout: pairs.Standout) -> Signal:
    (drug, reaction, *_), since, at, margins, limit = standout
    ratio = reporting_ratio(margins)
    examples = db.execute(
        f"SELECT alert FROM signal_reactions WHERE {pairs.PAIR_IS} AND at <= ? AND first AND alert NOT NULL "
        "ORDER BY at DESC LIMIT ?",
        [task, drug, reaction, at, _EXAMPLES],
    )
    return Signal(
        id=signal_id(task, drug, PAIR, int(at // DAY) * DAY, reaction),
        at=datetime.fromtimestamp(at, UTC),
        task=task,
        term=drug,
        kind=PAIR,
        observed=int(margins.own.item()),
        expected=round(ratio.expected.item(), 2),
        limit=round(limit, 2),
        window_minutes=int(at // DAY - since // DAY + 1) * MINUTES,
        reaction=reaction,
        prr=round(ratio.prr.item(), 2),
        low=round(ratio.low.item(), 2),
        high=round(ratio.high.item(), 2),
        examples=[{"id": alert} for (alert,) in examples],
    )
