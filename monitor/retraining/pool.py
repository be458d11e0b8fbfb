"""The pool: recent unlabelled posts, among which no text and no author can dominate."""

import random
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from monitor.posts.copies import Originals, fingerprint
from monitor.posts.post import Post

POSTS_OF_ONE_AUTHOR = 3
# A file is sampled down to this many times the pool's size before its copies are dropped.
OVERSAMPLING = 10

SCHEMA = """CREATE TABLE pool (
    task TEXT NOT NULL, post_key TEXT NOT NULL, author TEXT, source TEXT,
    id TEXT NOT NULL, text TEXT NOT NULL, wording TEXT NOT NULL, fingerprint BLOB, at REAL NOT NULL
);
CREATE INDEX pool_post ON pool (post_key);
CREATE INDEX pool_author ON pool (author);
CREATE INDEX pool_age ON pool (task, at)"""

_NOT_WORDING = re.compile(r"https?://\S+|(?:\brt:? )?@[\w.@-]+|[\W\d_]+")

Query = Callable[[str, Sequence[object]], list[Any]]


class Candidate(msgspec.Struct, frozen=True, omit_defaults=True):
    """A message of the `candidates` topic. `author` is a keyed hash, and `at` is Unix time."""

    task: str
    id: str
    text: str
    at: float
    author: str | None = None
    source: str | None = None


def wording(text: str) -> str:
    """The text's letters alone, without links and handles: equal for copies too short to fingerprint."""
    return _NOT_WORDING.sub("", text.casefold())


class Sieve:
    """Stops near-copies of what has passed, and authors who have had their share. It keeps no text."""

    def __init__(self, capacity: int) -> None:
        self._originals = Originals(max(capacity, 1))
        self._wordings: set[int] = set()
        self._authors: Counter[str | None] = Counter()

    def __len__(self) -> int:
        return self._authors.total()

    def note(self, words: str, mark: bytes | None, author: str | None) -> None:
        """Counts a post as passed, given its wording and fingerprint."""
        self._originals.add(mark)
        self._wordings.add(hash(words))
        self._authors[author] += 1

    def passes(self, text: str, author: str | None) -> bool:
        if author and self._authors[author] >= POSTS_OF_ONE_AUTHOR:
            return False
        if hash(words := wording(text)) in self._wordings or (mark := fingerprint(text)) in self._originals:
            return False
        self.note(words, mark, author)
        return True


def admit(db: sqlite3.Connection, task: str, offered: Sequence[tuple[str, Candidate]], size: int) -> None:
    """Adds those that pass the sieve, each with its post key, and drops the oldest beyond `size`."""
    edits = [(task, key, candidate.source, candidate.text) for key, candidate in offered]
    db.executemany("DELETE FROM pool WHERE +task = ? AND post_key = ? AND source IS ? AND text != ?", edits)
    sieve = Sieve(size + len(offered))
    for row in db.execute("SELECT wording, fingerprint, author FROM pool WHERE task = ?", [task]):
        sieve.note(*row)
    latest = {(key, new.source): new for key, new in offered}
    rows = [
        (
            task,
            key,
            new.author,
            new.source,
            new.id,
            new.text,
            wording(new.text),
            fingerprint(new.text),
            new.at,
        )
        for (key, _), new in latest.items()
        if sieve.passes(new.text, new.author)
    ]
    db.executemany("INSERT INTO pool VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    beyond = "SELECT rowid FROM pool WHERE task = ? ORDER BY at DESC, rowid DESC LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM pool WHERE rowid IN ({beyond})", [task, size])


def expire(db: sqlite3.Connection, oldest: float) -> None:
    db.execute("DELETE FROM pool WHERE at < ?", [oldest])


def pooled(query: Query, task: str, oldest: float) -> list[Post]:
    """The task's posts that were offered since that Unix time, oldest first."""
    sql = "SELECT id, text, author, source FROM pool WHERE task = ? AND at >= ? ORDER BY at, rowid"
    return [
        Post(id, text, author=author, source=source)
        for id, text, author, source in query(sql, [task, oldest])
    ]


def sample(posts: Iterable[Post], size: int) -> list[Post]:
    """What a pool of that size would keep, drawn evenly from posts of any number, in bounded memory."""
    draw, drawn = random.Random(0), list[Post]()
    for seen, post in enumerate(posts):
        if seen < OVERSAMPLING * size:
            drawn.append(post)
        elif (place := draw.randrange(seen + 1)) < len(drawn):
            drawn[place] = post
    draw.shuffle(drawn)
    return sift(drawn, size)


def sift(posts: Iterable[Post], size: int, known: Sequence[str] = ()) -> list[Post]:
    """The first `size` posts that pass the sieve and are no copies of the known texts."""
    sieve, kept = Sieve(size + len(known)), list[Post]()
    for text in known:
        sieve.note(wording(text), fingerprint(text), None)
    for post in posts:
        if len(kept) < size and sieve.passes(post.text, post.author):
            kept.append(post)
    return kept
