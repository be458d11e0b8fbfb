"""Reposts that do not name their original, such as "RT @ann: …" in a table with no column for it.

Memory is bounded: a repost is compared with the last 25,000 posts or more.
"""

import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator

import structlog

from monitor.errors import UserError
from monitor.posts.post import Message, Post

RETWEET = re.compile(r"^(?:RT @\w+:? )+")
REMEMBERED = 50_000
HELD = 5_000
# A retweet that is cut to 140 characters keeps at least about this much of its original.
_START = 100


class Echo(Post):
    """A repost that has an id of its own, as its original's is not known."""

    __slots__ = ()


def as_echo(post: Post) -> Echo:
    """Without the place, which is that of whoever passed it on."""
    return Echo(post.id, post.text, post.created_at, post.author, post.lang, post.source, True, url=post.url)


def without_echoes(messages: Iterable[Message], *, wait: bool) -> Iterator[Message]:
    """Leaves out each echo of words that have been read, so that only the first stands in for a missing post.

    With `wait` it comes late, since in a file with the newest post first its original is still to come.
    """
    seen: OrderedDict[int, None] = OrderedDict()
    held: OrderedDict[int, Echo] = OrderedDict()
    echoes = 0
    try:
        for message in messages:
            marks = _marks(message) if isinstance(message, Post) else ()
            if not isinstance(message, Echo):
                echoes += sum(held.pop(mark, None) is not None for mark in marks) if held else 0
                yield message
            elif marks[0] in seen or marks[0] in held:
                echoes += 1
            else:
                held[marks[0]] = message
            if len(held) > (HELD if wait else 0):
                yield held.popitem(last=False)[1]
            for mark in marks:
                seen[mark] = None
                seen.move_to_end(mark)
            while len(seen) > REMEMBERED:
                seen.popitem(last=False)
    except UserError:
        yield from held.values()
        raise
    yield from held.values()
    if echoes:
        structlog.get_logger().info("retweets of posts in the file are left out", retweets=echoes)


def _marks(post: Post) -> tuple[int, ...]:
    """What tells the post's words: all of them, and their start. Of a cut retweet, only the start."""
    text = (RETWEET.sub("", post.text) if post.repost else post.text).strip()
    if len(text) <= _START:
        return (hash(text),)
    cut = post.repost and text.endswith(("…", "..."))
    return (hash(text[:_START]),) if cut else (hash(text), hash(text[:_START]))
