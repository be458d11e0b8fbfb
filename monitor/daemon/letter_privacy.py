"""People in dead letters. The message could not be parsed, so its id and author are found by pattern."""

import json
import re
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from monitor.daemon.authors import Hasher
from monitor.daemon.notices import is_deleted, post_key
from monitor.daemon.topics import DEAD_LETTERS, Record
from monitor.posts.post import REASONS
from monitor.settings.privacy import PrivacySettings

SCHEMA = """CREATE TABLE letter_subjects (
    id TEXT PRIMARY KEY, at REAL NOT NULL, post_key TEXT, author TEXT, source TEXT
);
CREATE INDEX letters_by_post ON letter_subjects (post_key);
CREATE INDEX letters_by_author ON letter_subjects (author)"""

_VALUE = r'("(?:[^"\\]|\\.){1,1000}"|\d{1,30})'
_AUTHOR = re.compile(r'("(?:author|author_id|acct)"\s*:\s*)' + _VALUE)
_ID = re.compile(r'("id"\s*:\s*)' + _VALUE)


def redact_letter(record: Record, settings: PrivacySettings, hasher: Callable[[], Hasher]) -> Record:
    """A dead letter with its author fields hashed; any other record as it is."""
    if record.topic != DEAD_LETTERS or not record.value:
        return record
    letter = json.loads(record.value)
    if letter["reason"] in REASONS and not settings.keep_unreadable:
        letter.pop("message_base64", None)
        letter |= {"message": "", "truncated": True}
    elif "message" in letter:
        hashed = _AUTHOR.sub(lambda field: f'{field[1]}"{hasher()(_value(field))}"', letter["message"])
        letter["message"] = hashed
    return replace(record, value=json.dumps(letter).encode())


def index_letters(db: sqlite3.Connection, records: Sequence[Record]) -> None:
    """Notes whose the stored letters are, so that a deletion finds them, and drops those it has overtaken."""
    for record in records:
        message = json.loads(record.value or "{}").get("message", "")
        post_id, author = (
            found and _value(found) for found in (_ID.search(message), _AUTHOR.search(message))
        )
        key = post_key(post_id or "")
        if is_deleted(db, key, author, None):
            db.execute("DELETE FROM dead_letters WHERE id = ?", [record.key])
        elif post_id or author:
            row = [record.key, time.time(), key, author]
            db.execute("REPLACE INTO letter_subjects VALUES (?, ?, ?, ?, NULL)", row)


def _value(field: re.Match[str]) -> str:
    try:
        return str(json.loads(field[2]))
    except ValueError:
        return field[2].strip('"')
