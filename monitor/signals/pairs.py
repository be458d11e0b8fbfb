"""Drugs paired with reactions, in the state. A pair is counted over all the days kept, each author once."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from monitor.posts.copies import Originals
from monitor.settings.signals import SignalSettings
from monitor.signals.history import Floats
from monitor.signals.reading import Query
from monitor.signals.statistics.disproportion import Margins, limit, stand_out
from monitor.signals.tally import Reaction

PAIR_IS = "task = ? AND drug = ? AND reaction = ?"


class Pair(NamedTuple):
    drug: str
    reaction: str
    reports: int
    authors: int
    private: bool


class Standout(NamedTuple):
    """A pair as it stood `at` the report that made it stand out. The task's first report was at `since`."""

    pair: Pair
    since: float
    at: float
    margins: Margins
    limit: float


def add(db: sqlite3.Connection, reactions: Sequence[Reaction]) -> None:
    for each in reactions:
        sql = "INSERT OR IGNORE INTO signal_reactions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)"
        if db.execute(sql, [*msgspec.structs.astuple(each), time.time()]).rowcount:
            db.execute(
                "INSERT INTO signal_pairs (task, drug, reaction, changed) VALUES (?, ?, ?, ?4) "
                "ON CONFLICT DO UPDATE SET changed = min(ifnull(changed, ?4), ?4)",
                [each.task, each.drug, each.reaction, each.at],
            )


def remove(db: sqlite3.Connection, start: float, end: float) -> None:
    sql = "DELETE FROM signal_reactions WHERE at >= ? AND at < ? RETURNING task, drug, reaction"
    for task, drug, reaction in set(db.execute(sql, [start, end])):
        _collapse(db, task, drug, reaction, start)


def collapse(db: sqlite3.Connection, limit: int) -> int:
    """Brings up to `limit` changed pairs up to date, and says how many there were."""
    sql = "SELECT task, drug, reaction, changed FROM signal_pairs WHERE changed IS NOT NULL LIMIT ?"
    changed = db.execute(sql, [limit]).fetchall()
    for each in changed:
        _collapse(db, *each)
    return len(changed)


def read_pairs(query: Query, task: str) -> tuple[list[Pair], Margins]:
    sql = "SELECT drug, reaction, reports, authors, private FROM signal_pairs WHERE task = ? AND authors"
    pairs = [Pair(*row) for row in query(sql, [task])]
    authors = np.array([pair.authors for pair in pairs], float)

    def sums(names: list[str]) -> Floats:
        _, group = np.unique(names, return_inverse=True)
        return np.bincount(group, authors)[group].astype(float)

    drugs, reactions = sums([pair.drug for pair in pairs]), sums([pair.reaction for pair in pairs])
    return pairs, Margins(authors, drugs, reactions, np.full(len(pairs), authors.sum()))


def standing_out(margins: Margins, settings: SignalSettings) -> list[bool]:
    """For all the pairs of a task."""
    flags: list[bool] = stand_out(margins, int((margins.own > 1).sum()), settings).tolist()
    return flags


def standouts(
    query: Query, task: str, told: set[tuple[str, str | None]], settings: SignalSettings
) -> Iterator[Standout]:
    """The pairs that stand out now and were not `told`, each traced back to when it first did."""
    pairs, margins = read_pairs(query, task)
    flags = standing_out(margins, settings)
    if not (new := [pair for pair, flag in zip(pairs, flags, strict=True) if flag and pair[:2] not in told]):
        return
    sql = "SELECT at, drug, reaction FROM signal_reactions WHERE task = ? AND first ORDER BY at"
    times, drugs, reactions = map(np.array, zip(*query(sql, [task]), strict=True))
    _, pair_of = np.unique(np.char.add(np.char.add(drugs, "\n"), reactions), return_inverse=True)
    order = np.argsort(pair_of, kind="stable")
    nth = np.empty_like(order)
    nth[order] = np.arange(len(order)) - np.searchsorted(pair_of[order], pair_of[order])
    family = (nth == 1).cumsum()
    for pair in new:
        of_drug, of_reaction = drugs == pair.drug, reactions == pair.reaction
        # It comes to stand out at a report of its own, or else as those of other drugs come in.
        moments = np.searchsorted(times, [*times[of_drug & of_reaction], times[-1]], "right") - 1
        counted = (of_drug & of_reaction, of_drug, of_reaction, np.ones(len(times)))
        then = Margins(*(each.cumsum()[moments].astype(float) for each in counted))
        first = int(stand_out(then, family[moments], settings).argmax())
        margins = Margins(*(each[[first]] for each in then))
        passed = limit(margins, family[moments[first]], settings)
        yield Standout(pair, float(times[0]), float(times[moments[first]]), margins, passed)


def _collapse(db: sqlite3.Connection, task: str, drug: str, reaction: str, changed: float) -> None:
    where = [task, drug, reaction]
    rows = db.execute(
        "SELECT id, at, author, mark, stored_at, original, first, private FROM signal_reactions "
        f"WHERE {PAIR_IS} ORDER BY at, id",
        where,
    ).fetchall()
    authors, texts, reports, people = set(), Originals(), 0, 0
    for key, at, author, mark, stored_at, original, first, _ in rows:
        if stored_at and at >= changed:
            original = mark not in texts
            first = original and not (author and author in authors)
            db.execute(
                "UPDATE signal_reactions SET original = ?, first = ? WHERE id = ?", [original, first, key]
            )
        if original:
            authors.add(author)
            texts.add(mark)
        reports, people = reports + original, people + first
    db.execute(f"DELETE FROM signal_pairs WHERE {PAIR_IS}", where)
    if rows:
        row = [*where, reports, people, any(row[-1] for row in rows)]
        db.execute("INSERT INTO signal_pairs VALUES (?, ?, ?, ?, ?, ?, NULL, 1)", row)
