"""Choosing posts so that no text and no author can dominate them."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from monitor.posts.copies import Originals, fingerprint
from monitor.posts.post import Post

POSTS_OF_ONE_AUTHOR = 3
# A file is sampled down to this many times the pool's size before its copies are dropped.
OVERSAMPLING = 10


_NOT_WORDING = re.compile(r"https?://\S+|(?:\brt:? )?@[\w.@-]+|[\W\d_]+")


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
