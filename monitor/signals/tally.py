"""The record on `counts`: what some posts add, without their text. Adding it twice changes nothing."""

import hmac
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from monitor.detection.alert import alert_id
from monitor.errors import NotYet
from monitor.kafka.records import Record
from monitor.kafka.topics import COUNTS
from monitor.posts.copies import fingerprint
from monitor.posts.post import Post
from monitor.signals.history import DAY
from monitor.signals.sketch import sketches

VERSION = 1
_MINUTE_REGISTERS, _MENTION_REGISTERS = 64, 2048


class Report(msgspec.Struct, array_like=True):
    """`id`, `author` and `mark` (a fingerprint) are keyed hashes that match nothing outside the counts.

    An author's differs for each term and day. `alert` is the alert's id, and None in aggregate mode.
    """

    id: bytes
    task: str
    term: str
    at: float
    author: bytes | None
    mark: bytes | None
    alert: str | None


class Tally(msgspec.Struct):
    """`minutes` has a sketch of the posts with no keyword for each minute in which any post was made.

    `mentions` has a deflated sketch for each task, term and day. `models` has, by task, day and
    model, the time of the first post.
    """

    version: int
    minutes: dict[int, bytes]
    mentions: list[tuple[str, str, int, bytes]]
    models: list[tuple[str, int, str, float]]
    reports: list[Report]
    in_order: bool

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
    task: str
    terms: Sequence[str]
    positive: bool
    aggregate: bool


class Timed(NamedTuple):
    """A post with the time at which it counts, and a verdict for each task whose keyword it holds."""

    at: float
    post: Post
    verdicts: Sequence[Verdict]


def tally(posts: Sequence[Timed], models: Mapping[str, str], key: bytes, disorder: float) -> Tally:
    """`models` names what judged for each task. Posts up to `disorder` seconds behind are still in order."""
    minutes: defaultdict[int, list[str]] = defaultdict(list)
    mentions: defaultdict[tuple[str, str, int], list[str]] = defaultdict(list)
    reports = []
    latest, in_order = 0.0, True
    for at, post, verdicts in posts:
        if at > latest:
            latest = at
        elif at < latest - disorder:
            in_order = False
        plain = minutes[int(at // 60)]
        if not verdicts:
            plain.append(post.id)
        for verdict in verdicts:
            for term in verdict.terms:
                mentions[verdict.task, term, int(at // DAY)].append(post.id)
                if verdict.positive:
                    reports.append(_report(at, post, verdict, term, key))
    firsts = {minute * 60 // DAY: minute * 60.0 for minute in sorted(minutes, reverse=True)}
    return Tally(
        VERSION,
        sketches(minutes, _MINUTE_REGISTERS),
        [(*where, zlib.compress(each)) for where, each in sketches(mentions, _MENTION_REGISTERS).items()],
        [(task, day, model, first) for task, model in models.items() for day, first in firsts.items()],
        reports,
        in_order,
    )


def _report(at: float, post: Post, verdict: Verdict, term: str, key: bytes) -> Report:
    def keyed(*parts: object) -> bytes:
        return hmac.digest(key, msgspec.json.encode(parts), "sha256")[:12]

    task = verdict.task
    alert = alert_id(task, post.id, post.source)
    author = keyed(post.author, post.source, task, term, int(at // DAY)) if post.author else None
    shown = None if verdict.aggregate else alert
    own = keyed(alert) if term == verdict.terms[0] else keyed(alert, term)
    return Report(own, task, term, at, author, fingerprint(post.text, key), shown)
