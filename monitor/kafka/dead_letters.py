"""Messages that were set aside: on their topic with a broker, and in the state without one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec
import structlog

from monitor import metrics
from monitor.kafka.clients import read_topic
from monitor.kafka.topics import DEAD_LETTERS
from monitor.posts.messages import parse_message
from monitor.posts.post import REASONS, Deletion, Post, Unreadable
from monitor.settings import Settings
from monitor.store.state import State

log = structlog.get_logger()

ALL_REASONS = REASONS | {
    "unjudged": "It is a post on which a task's model failed. The other tasks still judged it.",
    "rejected": "It is a post whose alert the broker refuses for good, for instance as too large.",
}

Letter = dict[str, Any]


class _Shape(msgspec.Struct):
    """What a letter must hold to be listed and replayed."""

    id: str
    reason: str
    position: str
    message: str = ""
    message_base64: bytes = b""


def count_letters(letters: Sequence[Unreadable]) -> None:
    """Counts letters that have been published, and logs one line for each reason."""
    for reason, count in Counter(letter.reason for letter in letters).items():
        metrics.DEAD_LETTERS.labels(reason).inc(count)
        first = next(letter for letter in letters if letter.reason == reason)
        # A judged post's position is its id, which on some networks names the author.
        where = {"first_at": first.position, "detail": first.detail} if reason in REASONS else {}
        log.warning("dead letters", reason=reason, count=count, **where)


def read_letters(settings: Settings) -> Iterator[Letter]:
    """Each dead letter once, oldest first. Whatever else was sent to the topic is passed over."""
    seen: set[str] = set()
    values = (r.value for r in read_topic(settings, DEAD_LETTERS)) if settings.broker else _stored(settings)
    for value in values:
        with suppress(ValueError, RecursionError):
            letter = msgspec.json.decode(value or b"", type=Letter)
            msgspec.convert(letter, _Shape)
            if letter["id"] not in seen:
                seen.add(letter["id"])
                yield letter


def recover(letter: Letter) -> list[Post | Deletion]:
    """What this release can read in the letter: nothing, if its message is still unreadable."""
    kept = msgspec.convert(letter, _Shape)
    messages = parse_message(kept.message.encode() or kept.message_base64, kept.position)
    return [message for message in messages if not isinstance(message, Unreadable)]


def _stored(settings: Settings) -> Iterator[bytes]:
    state = State(settings.state)
    last = 0
    page = "SELECT rowid, letter FROM dead_letters WHERE rowid > ? ORDER BY rowid LIMIT 100"
    while rows := state.query(page, [last]):
        last = rows[-1][0]
        yield from (letter for _, letter in rows)
