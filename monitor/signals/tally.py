"""The record on `counts`: what some posts add, without their text. Adding it twice changes nothing."""

import hmac
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec

from monitor.detection.alert import alert_id
from monitor.errors import NotYet
from monitor.kafka.records import Record
from monitor.kafka.topics import COUNTS
from monitor.posts.copies import fingerprint
from monitor.posts.post import Post
from monitor.signals.history import DAY
from monitor.signals.sketch import sketches

K = TypeVar("K")

VERSION = 2
"""The records on the topic `counts`. A worker that meets a newer version reads on, and uses the record once
it is upgraded.
"""
_MINUTE_REGISTERS, _CROWD_REGISTERS = 64, 2048
_NO_CROWD = bytes(2 * _CROWD_REGISTERS)
# In the traffic, texts that begin with so many of the same words count once in a quarter of an hour.
_OPENING_WORDS, _COPY_SECONDS = 8, 900


class Spot(msgspec.Struct, array_like=True):
    """Where a post puts a disaster: the centre of a town, or of something larger."""

    name: str
    lat: float
    lon: float
    town: bool


class Report(msgspec.Struct, array_like=True):
    """`id`, `author` and `mark` (a fingerprint) are keyed hashes that match nothing outside the counts.

    An author's differs for each term and day. `alert` is the alert's id, if there is one. `place` is an ISO
    code. Of a post's reports for one task, the first is the `main` one. Aggregate mode makes them `private`.
    """

    id: bytes
    task: str
    term: str
    at: float
    author: bytes | None
    mark: bytes | None
    alert: str | None
    place: str = ""
    main: bool = True
    private: bool = False
    spot: Spot | None = None


class Reaction(msgspec.Struct, array_like=True):
    """One reaction that a report blames on a drug. An author's hash differs for each such pair."""

    id: bytes
    task: str
    drug: str
    reaction: str
    at: float
    author: bytes | None
    mark: bytes | None
    alert: str | None
    private: bool


class Tally(msgspec.Struct):
    """`minutes` has a sketch of the authors of posts with no keyword, for each minute with any post.

    `hours` has a deflated crowd of those posts. `mentions` has, for each task, term and day, the crowd of its
    posts and that of the doubtful ones, deflated together. `models` has, by task, day and model, the time of
    the first post.
    """

    version: int
    minutes: dict[int, bytes]
    mentions: list[tuple[str, str, int, bytes]]
    models: list[tuple[str, int, str, float]]
    reports: list[Report]
    in_order: bool
    hours: dict[int, bytes] = {}
    reactions: list[Reaction] = []

    def record(self) -> Record:
        return Record(COUNTS, None, msgspec.json.encode(self))

    @classmethod
    def read(cls, record: Record) -> "Tally":
        """Raises NotYet for a later release's, and msgspec's errors for what is no tally."""
        if msgspec.json.decode(record.value or b"", type=_Versioned).version > VERSION:
            raise NotYet("The counts topic is written by a newer release. Upgrade this worker.")
        return msgspec.json.decode(record.value or b"", type=cls)


class _Versioned(msgspec.Struct):
    version: int


class Verdict(NamedTuple):
    """What one task makes of a post. `pairs` are drugs with their reactions."""

    task: str
    terms: Sequence[str]
    counts: bool
    aggregate: bool = False
    alerted: bool = False
    doubtful: bool = False
    place: str = ""
    spot: Spot | None = None
    pairs: Sequence[tuple[str, str]] = ()


class Timed(NamedTuple):
    """A post with the time at which it counts, and a verdict for each task whose keyword it holds."""

    at: float
    post: Post
    verdicts: Sequence[Verdict]


def inflated_mentions(deflated: bytes) -> bytes:
    """Version 1 had one sketch, of posts. It stands for both authors and texts, with no doubtful ones."""
    sketch = zlib.decompress(deflated)
    return 2 * sketch + _NO_CROWD if len(sketch) == _CROWD_REGISTERS else sketch


def tally(posts: Sequence[Timed], models: Mapping[str, str], key: bytes, disorder: float) -> Tally:
    """`models` names what judged for each task. Posts up to `disorder` seconds behind are still in order."""
    minutes: defaultdict[int, list[str]] = defaultdict(list)
    hours: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    mentions: defaultdict[tuple[str, str, int], list[tuple[str, str]]] = defaultdict(list)
    doubts: defaultdict[tuple[str, str, int], list[tuple[str, str]]] = defaultdict(list)
    made = Tally(VERSION, {}, [], [], [], in_order=True)
    latest = 0.0
    for at, post, verdicts in posts:
        if at > latest:
            latest = at
        elif at < latest - disorder:
            made.in_order = False
        plain, hour, author, opening = (
            minutes[int(at // 60)],
            hours[int(at // 3600)],
            post.author or post.id,
            _opening(post),
        )
        if not verdicts:
            plain.append(author)
            hour.append((author, f"{opening} {at // _COPY_SECONDS}"))
        for verdict in verdicts:
            for term in verdict.terms:
                for group in (mentions, doubts) if verdict.doubtful else (mentions,):
                    group[verdict.task, term, int(at // DAY)].append((author, opening))
            if verdict.counts:
                _add_reports(made, at, post, verdict, key)
    doubtful = _crowds(doubts)
    firsts = {minute * 60 // DAY: minute * 60.0 for minute in sorted(minutes, reverse=True)}
    made.minutes = sketches(minutes, _MINUTE_REGISTERS)
    made.hours = {hour: zlib.compress(crowd) for hour, crowd in _crowds(hours).items()}
    made.mentions = [
        (*where, zlib.compress(crowd + doubtful.get(where, _NO_CROWD)))
        for where, crowd in _crowds(mentions).items()
    ]
    made.models = [
        (task, day, model, first) for task, model in models.items() for day, first in firsts.items()
    ]
    return made


def _opening(post: Post) -> str:
    """What a text has in common with its copies, found far faster than a fingerprint, or else its id."""
    words = [
        word
        for word in post.text.split(None, 2 * _OPENING_WORDS)[:-1]
        if word[0].isalpha() and "/" not in word
    ]
    return " ".join(words[: _OPENING_WORDS - 1]) if len(words) >= _OPENING_WORDS - 1 else post.id


def _crowds(groups: Mapping[K, Sequence[tuple[str, str]]]) -> dict[K, bytes]:
    """For each group of authors with their texts, a sketch of the first joined to one of the second."""
    authors, texts = (
        sketches({name: [each[part] for each in group] for name, group in groups.items()}, _CROWD_REGISTERS)
        for part in (0, 1)
    )
    return {name: authors[name] + texts[name] for name in groups}


def _add_reports(to: Tally, at: float, post: Post, verdict: Verdict, key: bytes) -> None:
    def keyed(*parts: object) -> bytes:
        return hmac.digest(key, msgspec.json.encode(parts), "sha256")[:12]

    task, private = verdict.task, verdict.aggregate
    alert, mark = alert_id(task, post.id, post.source), fingerprint(post.text, key)
    shown = alert if verdict.alerted else None
    author = partial(keyed, post.author, post.source, task) if post.author else lambda *_: None
    for term in verdict.terms:
        main = term == verdict.terms[0]
        own, who = keyed(alert) if main else keyed(alert, term), author(term, int(at // DAY))
        to.reports.append(
            Report(own, task, term, at, who, mark, shown, verdict.place, main, private, verdict.spot)
        )
    for pair in verdict.pairs:
        to.reactions.append(
            Reaction(keyed(alert, *pair), task, *pair, at, author(*pair), mark, shown, private)
        )
