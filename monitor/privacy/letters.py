"""Dead letters, and the people in them. A message that cannot be parsed is searched by pattern."""

import base64
import hashlib
import json
import re
import sqlite3
import time
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from monitor.detection.alert import timestamp
from monitor.kafka.records import Record
from monitor.kafka.topics import DEAD_LETTERS
from monitor.posts.post import REASONS, Unreadable
from monitor.privacy.authors import Authors
from monitor.privacy.removals import is_deleted
from monitor.settings.privacy import PrivacySettings
from monitor.store.alerts import post_key

# Escaped as JSON, this many bytes still fit in Kafka's default limit of 1 MB.
MAX_KEPT_BYTES = 128 * 1024
_VALUE = r'("(?:[^"\\]|\\.){1,1000}"|\d{1,30})'
_AUTHOR = re.compile(r'("(?:author|author_id|acct)"\s*:\s*)' + _VALUE)
_ID = re.compile(r'("id"\s*:\s*)' + _VALUE)


class DeadLetter(TypedDict):
    """The record of a message that could not be used, and was set aside so that work could go on.

    `monitor dead-letters` lists these records and tries their messages again. With no broker they are kept in
    the state folder.
    """

    id: str
    """The same for the same message at the same position."""
    reason: str
    """Why it was set aside, as one of the codes below."""
    detail: str
    """What was wrong, in words that never quote the post."""
    position: str
    """Where it stood: `TOPIC:PARTITION:OFFSET`, or a line of a file. For `unjudged` and `rejected` it is the
    post's id.
    """
    at: str
    """When it was set aside, in UTC."""
    truncated: bool
    """Whether the message was cut, or left out because `privacy.keep_unreadable` is off."""
    message: NotRequired[str]
    """The first 128 KiB of the message, with the fields `author`, `author_id` and `acct` hashed."""
    message_base64: NotRequired[str]
    """The same bytes in Base64 and with nothing hashed, in place of `message`, if they are not UTF-8."""


def dead_letter(message: Unreadable, settings: PrivacySettings, authors: Authors) -> Record:
    """With its author fields hashed. The same message at the same position has the same id."""
    kept = message.raw[:MAX_KEPT_BYTES]
    key = hashlib.sha256(message.position.encode(errors="replace") + kept).hexdigest()[:32]
    withheld = message.reason in REASONS and not settings.keep_unreadable
    letter: DeadLetter = {
        "id": key,
        "reason": message.reason,
        "detail": message.detail,
        "position": message.position,
        "at": timestamp(),
        "truncated": withheld or len(kept) < len(message.raw),
    }
    try:
        text = "" if withheld else kept.decode()
        letter["message"] = _AUTHOR.sub(lambda field: f'{field[1]}"{authors.hash(_value(field))}"', text)
    except UnicodeDecodeError:
        letter["message_base64"] = base64.b64encode(kept).decode()
    return Record(DEAD_LETTERS, key, json.dumps(letter).encode())


def keep_letters(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    """Stores those that no deletion has overtaken, noting whose they are, so that a later one finds them."""
    for record in records:
        message = json.loads(record.value or "{}").get("message", "")
        post_id, author = (
            found and _value(found) for found in (_ID.search(message), _AUTHOR.search(message))
        )
        key = post_key(post_id or "")
        if not is_deleted(db, key, author, None):
            db.execute("REPLACE INTO dead_letters VALUES (?, ?, ?)", [record.key, time.time(), record.value])
            row = [record.key, time.time(), key, author]
            db.execute("REPLACE INTO letter_subjects VALUES (?, ?, ?, ?, NULL)", row)


def _value(field: re.Match[str]) -> str:
    try:
        return str(json.loads(field[2]))
    except ValueError:
        return field[2].strip('"')
