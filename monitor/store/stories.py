"""Stored alerts, with the copies of a post folded into one story."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from monitor.store.alerts import Stored, StoredAlerts
from monitor.store.filters import OPEN, Filter, Where
from monitor.store.triage import Status

_URGENT = f"serious AND {OPEN}"
# Added to the cursor of an alert that comes first.
_AHEAD = 2**48
_AT_ONCE = 200
_ITS = "FROM listings WHERE story = ? AND posted_at >= ? AND posted_at < ?"


@dataclass(frozen=True)
class Story:
    """The copies that raised alerts of one task within the filter's period, whether or not each matches.

    `shown` is the last stored that does match. `first` and `latest` go by the posts' own times. `tolls` has
    the toll facts of the latest post that gives any. `rank` is the story's place in the list.
    """

    id: str
    task: str
    statuses: dict[Status, int]
    shown: Stored
    first: Stored
    latest: Stored
    tolls: list[dict[str, Any]]
    rank: int

    @property
    def count(self) -> int:
        return sum(self.statuses.values())


class StoredStories:
    """Queries, usable from any thread. They block, and raise StorageError."""

    def __init__(self, alerts: StoredAlerts) -> None:
        self._alerts = alerts
        self._query = alerts.state.query

    def latest(
        self, only: Filter = Filter(), limit: int = 50, before: int | None = None, serious_first: bool = True
    ) -> list[Story]:
        """Newest first, after those that are serious and still open. `before` is a page's last rank."""
        ranked = self._ranked(self._alerts.where(only), before or 2 * _AHEAD, serious_first)
        stories = (self._story(story, rank, only) for story, rank in ranked)
        return list(islice(filter(None, stories), max(0, limit)))

    def largest(self, only: Filter = Filter(), limit: int = 10) -> list[Story]:
        """Those with the most alerts that match."""
        where = self._alerts.where(only)
        rows = self._query(
            f"SELECT story, max(cursor) FROM listings WHERE {where.sql} "
            "GROUP BY +story ORDER BY count(*) DESC, 2 DESC LIMIT ?",
            [*where.values, max(0, limit)],
        )
        return [found for story, cursor in rows if (found := self._story(story, cursor, only))]

    def _ranked(self, where: Where, before: int, serious_first: bool) -> Iterator[tuple[str, int]]:
        """Each story once, at the rank of its foremost alert."""
        urgent = _URGENT if serious_first else "FALSE"
        met: set[str] = set()

        def is_on_an_earlier_page(story: str) -> bool:
            rank = f"cursor + iif({urgent}, {_AHEAD}, 0)"
            sql = f"SELECT 1 FROM listings WHERE story = ? AND {rank} >= ? AND {where.sql} LIMIT 1"
            return before < 2 * _AHEAD and bool(self._query(sql, [story, before, *where.values]))

        tiers = [(_AHEAD, f"INDEXED BY listings_urgent WHERE {urgent}")] if serious_first else []
        for lift, tier in [*tiers, (0, "WHERE TRUE")]:
            cursor = before - lift
            while rows := self._query(
                f"SELECT story, cursor FROM listings {tier} AND cursor < ? AND {where.sql} "
                "AND story NOT IN (SELECT value FROM json_each(?)) ORDER BY cursor DESC LIMIT ?",
                [cursor, *where.values, json.dumps(list(met)), _AT_ONCE],
            ):
                for story, cursor in rows:
                    if story not in met:
                        met.add(story)
                        if not is_on_an_earlier_page(story):
                            yield story, cursor + lift
                if len(rows) < _AT_ONCE:
                    break

    def _story(self, story: str, rank: int, only: Filter) -> Story | None:
        """None if its alerts have just been erased."""
        its = [story, -1e18 if only.start is None else only.start, 1e18 if only.end is None else only.end]
        statuses = dict(self._query(f"SELECT status, count(*) {_ITS} GROUP BY 1", its))
        ends = ("ORDER BY posted_at", "ORDER BY posted_at DESC", "AND tolls ORDER BY posted_at DESC")
        (cursors,) = self._query(
            "SELECT " + ", ".join(f"(SELECT cursor {_ITS} {end} LIMIT 1)" for end in ends), its * len(ends)
        )
        found = self._alerts.at([rank % _AHEAD, *cursors])
        shown, first, latest, tolling = map(found.get, [rank % _AHEAD, *cursors])
        if not (shown and first and latest and statuses):
            return None
        tolls = [fact for fact in tolling.alert["facts"] if fact["kind"] == "toll"] if tolling else []
        return Story(story, shown.alert["task"], statuses, shown, first, latest, tolls, rank)
