"""A hazard's signal as a disaster: where it struck, how many speak of it, and its latest toll."""

import json
from collections import Counter

import msgspec
import numpy as np

from monitor.concepts.lexicon import load_lexicon
from monitor.facts import places
from monitor.signals import reading
from monitor.signals.areas import WORLD, area_number, last_within, parent
from monitor.signals.history import DAY
from monitor.signals.kinds import BURST
from monitor.signals.message import Signal, read_signals
from monitor.signals.tally import Spot
from monitor.signals.view import Json
from monitor.signals.wording import place_name
from monitor.store.alerts import StoredAlerts

# A disaster's reports end with a day of silence, with the next signal there, or after this long.
_LONGEST = 7 * DAY
_DISASTERS, _ALERTS_READ = 50, 200
# A town is the disaster's spot unless its region or country is named this many times as often.
_TOWN = 4


class Disasters:
    def __init__(self, query: reading.Query, alerts: StoredAlerts) -> None:
        self._query = query
        self._alerts = alerts

    def between(self, task: str | None, term: str | None, start: float, end: float) -> list[Json]:
        """Newest first."""
        hazards = json.dumps([keyword.term for keyword in load_lexicon("hazards")])
        signals = read_signals(
            self._query,
            "task = ifnull(?, task) AND term = ifnull(?, term) AND term IN (SELECT value FROM json_each(?)) "
            "AND at >= ? AND at < ? ORDER BY at DESC LIMIT ?",
            *(task or None, term or None, hazards, start - _LONGEST, end, _DISASTERS),
        )
        found, next_began = [], dict[tuple[str, str, str], float]()
        for signal in signals:
            at, key = signal.at.timestamp(), (signal.task, signal.term, signal.place)
            began = (at if signal.kind == BURST else (at // DAY + 1) * DAY) - signal.window_minutes * 60
            disaster = self._disaster(signal, began, min(end, began + _LONGEST, next_began.get(key, end)))
            next_began[key] = began
            if disaster["end"] > start and disaster["reports"]:
                found.append(disaster)
        return found

    def _disaster(self, signal: Signal, start: float, end: float) -> Json:
        area = area_number(signal.place)
        times = reading.read_reports(self._query, signal.task, signal.term, start, end, area).times
        times = times[: np.append(np.diff(times) > DAY, True).argmax() + 1]
        last = times.max(initial=start)
        disaster = {
            "id": signal.id,
            "at": signal.at,
            "task": signal.task,
            "term": signal.term,
            "kind": signal.kind,
        }
        disaster |= {"start": int(start), "end": int(last) + 1, "reports": len(times)}
        if area != WORLD:
            disaster |= {"place": signal.place, "place_name": place_name(signal.place)}
            if spot := self._spot(signal, area, start, last + 1) or places.area(signal.place):
                disaster |= {"name": spot.name, "lat": spot.lat, "lon": spot.lon}
        toll = self._toll(signal, area, start, min(end, last + DAY))
        shown: Json = msgspec.to_builtins(disaster | {"toll": toll})
        return shown

    def _spot(self, signal: Signal, area: int, start: float, end: float) -> Spot | None:
        rows = self._query(
            f"SELECT spot FROM signal_reports WHERE {reading.IN_AREA} AND counted "
            "AND spot NOT NULL LIMIT 5000",
            [signal.task, signal.term, start, end, area, last_within(area)],
        )
        spots = [(msgspec.json.decode(spot, type=Spot), count) for (spot,), count in Counter(rows).items()]
        return max(spots, key=lambda each: each[1] * (_TOWN if each[0].town else 1))[0] if spots else None

    def _toll(self, signal: Signal, area: int, start: float, end: float) -> list[Json]:
        """From the stored alerts, so that a deleted post's goes.

        Copies count here, as a toll may be all that they change. A post that names only the country
        counts for its regions too.
        """
        rows = self._query(
            f"SELECT alert FROM signal_reports WHERE {reading.TERM_SPAN} AND alert NOT NULL "
            "AND (area BETWEEN ? AND ? OR area = ?) ORDER BY at DESC LIMIT ?",
            [
                signal.task,
                signal.term,
                start,
                end,
                area,
                last_within(area),
                parent(area) or area,
                _ALERTS_READ,
            ],
        )
        ids = [alert for (alert,) in rows]
        stored = {each.alert["id"]: each.alert for each in self._alerts.by_ids(ids)}
        # A number is dated by its first post, so that an old headline pasted later does not bring it back.
        told: dict[tuple[str, int], Json] = {}
        for alert in (stored[each] for each in reversed(ids) if each in stored):
            post, tolls = alert["post"], [fact for fact in alert.get("facts", ()) if fact["kind"] == "toll"]
            source = {"at": post.get("created_at", alert["detected_at"]), "alert": alert["id"]}
            source |= {name: post[name] for name in ("source", "url") if name in post}
            for harm, count in sorted((toll["of"], toll["count"]) for toll in tolls):
                told.setdefault(
                    (harm, count), {"of": harm, "count": count, "text": f"{count:,} {harm}"} | source
                )
        latest = {harm: toll for (harm, _), toll in told.items()}
        return [latest[harm] for harm in sorted(latest)]
