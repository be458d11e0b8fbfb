"""Messages that were set aside: on their topic with a broker, and in the state without one."""

import base64
import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec
import structlog

from monitor.daemon import metrics
from monitor.daemon.broker import read_topic
from monitor.daemon.state import State
from monitor.daemon.topics import DEAD_LETTERS, Record
from monitor.detection.alert import timestamp
from monitor.posts.messages import parse_message
from monitor.posts.post import REASONS, Deletion, Post, Unreadable
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.daemon.worker import Worker

log = structlog.get_logger()

ALL_REASONS = (*REASONS, "unjudged", "rejected")
# Escaped as JSON, this many bytes still fit in Kafka's default limit of 1 MB.
MAX_KEPT_BYTES = 128 * 1024
_SCHEMA = "CREATE TABLE dead_letters (id TEXT PRIMARY KEY, at REAL NOT NULL, letter BLOB NOT NULL)"

Letter = dict[str, Any]


class _Shape(msgspec.Struct):
    """What a letter must hold to be listed and replayed."""

    id: str
    reason: str
    position: str
    message: str = ""
    message_base64: bytes = b""


def dead_letter(message: Unreadable) -> Record:
    """The same message at the same position has the same id, so a redelivery can be told."""
    kept = message.raw[:MAX_KEPT_BYTES]
    key = hashlib.sha256(message.position.encode(errors="replace") + kept).hexdigest()[:32]
    letter = {
        "id": key,
        "reason": message.reason,
        "detail": message.detail,
        "position": message.position,
        "at": timestamp(),
        "truncated": len(kept) < len(message.raw),
    }
    try:
        letter["message"] = kept.decode()
    except UnicodeDecodeError:
        letter["message_base64"] = base64.b64encode(kept).decode()
    return Record(DEAD_LETTERS, key, json.dumps(letter).encode())


def count_letters(letters: Sequence[Unreadable]) -> None:
    """Counts letters that have been published, and logs one line for each reason."""
    for reason, count in Counter(letter.reason for letter in letters).items():
        metrics.DEAD_LETTERS.labels(reason).inc(count)
        first = next(letter for letter in letters if letter.reason == reason)
        # A judged post's position is its id, which on some networks names the author.
        where = {"first_at": first.position, "detail": first.detail} if reason in REASONS else {}
        log.warning("dead letters", reason=reason, count=count, **where)


def install(worker: "Worker") -> None:
    """Without a broker, keeps the letters in the state for as long as their topic would."""
    if worker.settings.broker:
        return
    worker.state.migrate("dead_letters", _SCHEMA)

    async def keep(records: Sequence[Record]) -> None:
        rows = [(record.key, time.time(), record.value) for record in records]
        await worker.write(lambda db: db.executemany("REPLACE INTO dead_letters VALUES (?, ?, ?)", rows))

    async def expire() -> None:
        oldest = time.time() - worker.settings.privacy.retention_seconds
        await worker.write(lambda db: db.execute("DELETE FROM dead_letters WHERE at < ?", [oldest]))

    worker.follow("dead_letters", [DEAD_LETTERS], keep)
    worker.every("dead_letters", 600, expire)
    worker.on_finish(expire)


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
    state.migrate("dead_letters", _SCHEMA)
    last = 0
    page = "SELECT rowid, letter FROM dead_letters WHERE rowid > ? ORDER BY rowid LIMIT 100"
    while rows := state.query(page, [last]):
        last = rows[-1][0]
        yield from (letter for _, letter in rows)
