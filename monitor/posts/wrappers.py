"""JSON objects that only wrap a list of posts, such as an API's page or a chat's export."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from monitor.posts import twitter
from monitor.posts.columns import Columns, Row, find_columns
from monitor.posts.fields import BadMessage, Fields
from monitor.posts.messages import decode
from monitor.posts.record import PIECE_LENGTH, Record, raw_bytes

LIST_NAMES = (
    *("posts", "tweets", "statuses", "messages", "comments", "feed", "children", "hits", "features"),
    *("items", "records", "results", "rows", "list", "labels", "examples", "data"),
)
_AROUND_LISTS = ("data", "result", "response", "hits", "chats")
# X's pages are lists under "data", and must stay whole, beside their "includes".
_NAMED_LIST = re.compile(rf'"({"|".join(LIST_NAMES[:-1])})"\s*:\s*(?=\[\s*\{{)')
_TRIED_LISTS = 5


def unwrapped(record: Record, columns: Columns, depth: int = 2) -> Iterator[Record]:
    """The record, or one for each item if it only wraps a list of posts."""
    name, items = _list_in(record.fields, columns) if depth and "text" not in record.fields else ("", [])
    if not items:
        yield record
        return
    around = _around(name, record.fields)
    for number, item in enumerate(items, 1):
        inner = Record(item | around, f"{record.position}, item {number}", json.dumps(item).encode())
        yield from unwrapped(inner, columns, depth - 1)


def _list_in(fields: Fields, columns: Columns) -> tuple[str, list[Fields]]:
    """The name and the items of a list that begins with a post, or else of one that is named like posts."""
    lists = [
        (name, items)
        for holder in (fields, *map(fields.get, _AROUND_LISTS))
        if isinstance(holder, dict)
        for name, items in holder.items()
        if isinstance(items, list)
        and items
        and name != "errors"
        and all(isinstance(each, dict) for each in items)
    ]
    if not lists or _is_post(fields, columns):
        return "", []
    if twitter.is_v2_envelope(fields) and "label" not in find_columns(tuple(lists[0][1][0]), None):
        return "", []
    of_posts = (each for each in lists if _is_post(each[1][0], columns))
    return next(chain(of_posts, (each for each in lists if each[0] in LIST_NAMES)), ("", []))


def _is_post(fields: Fields, columns: Columns) -> bool:
    return "text" in Row(fields, columns).layout.names


def _around(name: str, wrapper: Fields) -> Fields:
    """What a wrapper's items need to know of it: a chat numbers its messages from 1."""
    return {"within": {key: wrapper.get(key) for key in ("id", "type")}} if name == "messages" else {}


def opening(start: str, columns: Columns) -> tuple[int, Fields] | None:
    """If an object begins here that wraps a list of posts: where the list begins, and `_around` it."""
    for found in islice(_NAMED_LIST.finditer(start, 0, PIECE_LENGTH), _TRIED_LISTS):
        with suppress(BadMessage):  # Only a list at the top level leaves a whole object.
            wrapper = decode(raw_bytes(start[: found.end()]) + b"0}")
            return None if _is_post(wrapper, columns) else (found.end(), _around(found[1], wrapper))
    return None
