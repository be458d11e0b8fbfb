"""What a subscriber receives, and which of it is to be delivered."""

from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Literal

import msgspec

from monitor.detection.alert import terms_of
from monitor.kafka.records import Record
from monitor.kafka.topics import RETRACTIONS, SIGNALS

Kind = Literal["alert", "signal", "retraction"]

REMEMBERED = 100_000


@dataclass(frozen=True)
class Event:
    """`body` is the record's JSON. A repeat has the same `identity`; the alert of an edited post has not."""

    kind: Kind
    body: dict[str, Any]
    identity: tuple[object, ...]

    @property
    def typed(self) -> dict[str, Any]:
        """The body, for a reader that gets more than one kind."""
        return {"type": self.kind} | self.body


@dataclass(frozen=True)
class Selection:
    """An empty collection means any. `places` are ISO codes.

    Retractions go by `tasks` alone, and `min_score` and `serious` apply only to alerts.
    """

    tasks: Collection[str] = ()
    terms: Collection[str] = ()
    min_score: float = 0
    places: Collection[str] = ()
    serious: bool = False

    def wants(self, event: Event) -> bool:
        body = event.body
        if self.tasks and body["task"] not in self.tasks:
            return False
        if event.kind == "alert":
            words = terms_of(body) + [each["text"] for each in body["evidence"] if each.get("term")]
            place = body.get("place") or {}
            is_there = not self.places or any(
                place.get(level) in self.places for level in ("country", "region")
            )
            is_grave = body["score"] >= self.min_score and (body.get("serious") or not self.serious)
            return bool(is_grave and is_there and self._has_term(words))
        if event.kind == "signal":
            area = body.get("region") or body.get("country") or ""
            is_there = not self.places or any(overlap(each, area) for each in self.places)
            return is_there and self._has_term([body["term"]])
        return True

    def _has_term(self, words: list[str]) -> bool:
        return not self.terms or not set(map(str.casefold, words)).isdisjoint(map(str.casefold, self.terms))


def overlap(one: str, other: str) -> bool:
    """Whether two ISO codes name the same area, or a region and its country."""
    return one == other or one[:2] == other or other[:2] == one


class Memory:
    """The last `size` events, as hashes, so that repeats and retracted alerts can be told."""

    def __init__(self, size: int = REMEMBERED) -> None:
        self._size = size
        self._marks: OrderedDict[int, None] = OrderedDict()

    def is_stale(self, event: Event) -> bool:
        return hash(event.identity) in self._marks or (
            event.kind == "alert" and self._is_retracted(event.body)
        )

    def without_retracted(self, event: Event) -> Event:
        """A signal loses those of its examples that have been retracted since."""
        if event.kind != "signal" or "examples" not in event.body:
            return event
        examples = [alert for alert in event.body["examples"] if not self._is_retracted(alert)]
        return replace(event, body=event.body | {"examples": examples})

    def note(self, event: Event) -> None:
        self._add(event.identity)

    def note_retracted(self, retraction: Event) -> None:
        """An edit retracts one version of an alert, and a deletion all of them."""
        body = retraction.body
        version = (body.get("alert_detected_at"),) if body.get("reason") == "edited" else ()
        self._add(("gone", body["id"], *version))

    def _is_retracted(self, alert: dict[str, Any]) -> bool:
        marks = ("gone", alert["id"]), ("gone", alert["id"], alert.get("detected_at"))
        return any(hash(mark) in self._marks for mark in marks)

    def _add(self, mark: tuple[object, ...]) -> None:
        self._marks[hash(mark)] = None
        self._marks.move_to_end(hash(mark))
        if len(self._marks) > self._size:
            self._marks.popitem(last=False)


def read_event(record: Record) -> Event | None:
    """None if the record is not what its topic should hold."""
    try:
        body = msgspec.json.decode(record.value or b"", type=dict[str, Any])
        if record.topic == SIGNALS:
            signal = msgspec.convert(body, _Signal)
            named = signal.id or (signal.task, signal.term, signal.kind, signal.at)
            return Event("signal", body, ("signal", named))
        if record.topic == RETRACTIONS:
            retraction = msgspec.convert(body, _Retraction)
            version = retraction.alert_detected_at if retraction.reason == "edited" else None
            return Event("retraction", body, ("retraction", retraction.id, version))
        alert = msgspec.convert(body, _Alert)
        edit = {record.header("ce_id")} - {None, alert.id}
        return Event("alert", body, ("alert", alert.id, alert.post.text, *edit))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


# The fields that filters and destinations rely on. Others pass through unread.


class _Post(msgspec.Struct):
    id: str
    text: str


class _Evidence(msgspec.Struct):
    concept: str
    text: str
    start: int
    end: int
    term: str | None = None


class _Alert(msgspec.Struct):
    id: str
    task: str
    score: float
    post: _Post
    evidence: list[_Evidence]
    detected_at: str = ""
    place: dict[str, Any] | None = None
    label: str = ""


class _Signal(msgspec.Struct):
    at: str
    task: str
    term: str
    kind: str
    observed: float
    expected: float
    id: str | None = None
    country: str | None = None
    region: str | None = None
    examples: tuple[_Alert, ...] = ()


class _Retraction(msgspec.Struct):
    id: str
    task: str
    reason: str = ""
    alert_detected_at: str = ""
