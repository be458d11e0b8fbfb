"""Choosing posts so that no text and no author can dominate them."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from monitor.posts.copies import Originals, fingerprint
from monitor.posts.post import Post

POSTS_OF_ONE_AUTHOR = 3
# A file is sampled down to this many times the pool's size before its copies are dropped.
OVERSAMPLING = 10


_NOT_WORDING = re.compile(r"https?://\S+|(?:\brt:? )?@[\w.@-]+|[\W\d_]+")


def wording(text: str) -> str:
    """The text's letters alone, without links and handles: equal for copies too short to fingerprint."""
    return _NOT_WORDING.sub("", text.casefold())


class Traits(NamedTuple):
    """What the sieve goes by."""

    wording: str
    fingerprint: bytes | None
    author: str | None

    @classmethod
    def of(cls, text: str, author: str | None = None) -> "Traits":
        return cls(wording(text), fingerprint(text), author)


class Sieve:
    """Stops near-copies of what has passed, and authors who have had their share. It keeps no text.

    It begins with the traits of the posts that have `passed`, and has `room` for more.
    """

    def __init__(self, room: int, passed: Sequence[tuple[str, bytes | None, str | None]] = ()) -> None:
        self._originals = Originals.of((mark for _, mark, _ in passed), max(room, 1))
        self._wordings = {hash(words) for words, _, _ in passed}
        self._authors = Counter(author for _, _, author in passed)

    def __len__(self) -> int:
        return self._authors.total()

    def passes(self, post: Traits) -> bool:
        words, mark, author = post
        if author and self._authors[author] >= POSTS_OF_ONE_AUTHOR:
            return False
        if hash(words) in self._wordings or mark in self._originals:
            return False
        self._originals.add(mark)
        self._wordings.add(hash(words))
        self._authors[author] += 1
        return True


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
    sieve, kept = Sieve(size, list(map(Traits.of, known))), list[Post]()
    for post in posts:
        if len(kept) < size and sieve.passes(Traits.of(post.text, post.author)):
            kept.append(post)
    return kept
