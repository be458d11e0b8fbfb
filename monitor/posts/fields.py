"""The checks that every message's fields go through, whichever network it came from."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import structlog

from monitor.posts.post import Deletion, Message, Post

MAX_TEXT_LENGTH = 30_000
MAX_FIELD_LENGTH = 1_000
WARNING_INTERVAL = 60

Fields = dict[str, Any]

_TYPED = str.maketrans(",−", ".-", "°")
_warned: dict[str, float] = {}


class BadMessage(Exception):
    """Becomes an `Unreadable` with the same reason and detail."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail


def warn(event: str, position: str) -> None:
    """Log a flaw that costs no post, once a minute at most: it tends to be in every row."""
    now = time.monotonic()
    if event not in _warned or now - _warned[event] > WARNING_INTERVAL:
        _warned[event] = now
        structlog.get_logger().warning(event, first_at=position or "a message")


def checked_text(text: object) -> str:
    """The text, in whole characters. Raises BadMessage unless it is a string within the limit."""
    if text is None:
        return ""
    if not isinstance(text, str):
        raise BadMessage("bad_field", "the text is not a string")
    if len(text) > MAX_TEXT_LENGTH:
        raise BadMessage(
            "too_large", f"the text has {len(text):,} characters; the limit is {MAX_TEXT_LENGTH:,}"
        )
    return whole_characters(text)


def whole_characters(text: str) -> str:
    """The text with U+FFFD for each half of an emoji, as cutting leaves them. UTF-8 cannot hold a half."""
    return (
        text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    )


def checked_id(value: object, name: str = "id") -> str:
    """An id as text, a number digit for digit. Raises BadMessage if it is missing or cannot be one."""
    if type(value) is int:
        value = str(value)
    if not isinstance(value, str) or not value:
        raise BadMessage("bad_field", f"the {name} is not a string or a whole number")
    if len(value) > MAX_FIELD_LENGTH:
        raise BadMessage("too_large", f"the {name} is longer than {MAX_FIELD_LENGTH:,} characters")
    if whole_characters(value) != value:  # Mending it could make two ids one.
        raise BadMessage("bad_encoding", f"the {name} holds half a character (a lone surrogate)")
    return value


def optional(value: object) -> str | None:
    """A field that a post can do without: None if it is missing or unusable."""
    if value is None:
        return None
    try:
        return checked_id(value)
    except BadMessage:
        return None


def coordinates(lat: object, lon: object, position: str = "") -> tuple[float, float] | tuple[None, None]:
    """Both in degrees, or neither. Exports write 0, 0 for a place that they do not know."""
    if lat is None or lon is None:
        return None, None
    with suppress(ValueError):
        north, east = (float(normalize("NFKC", str(each)).translate(_TYPED)) for each in (lat, lon))
        if abs(north) <= 90 and abs(east) <= 180:
            return (north, east) if north or east else (None, None)
    warn("A post is read without its lat and lon, which are not degrees such as 53.8 and -1.5.", position)
    return None, None


def part(fields: object, *path: str) -> Any:
    """What lies at the end of a path that a post can do without: None if any step is missing."""
    for name in path:
        fields = fields.get(name) if isinstance(fields, dict) else None
    return fields


def if_it_has_text(post: Post) -> list[Message]:
    """A network's post. A bare picture is skipped, and an edit down to one removes the original."""
    if post.text and not post.text.isspace():
        return [post]
    return [Deletion(post.id, post.author, post.source)] if post.edit else []


def as_repost(original: Post) -> Post:
    return replace(original, repost=True, edit=False)
