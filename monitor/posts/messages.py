"""One message, from the topic or from a file, to the posts it holds."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from monitor.posts import bluesky, mastodon, twitter
from monitor.posts.columns import Columns, Row
from monitor.posts.exports.rows import Export
from monitor.posts.fields import MAX_TEXT_LENGTH, BadMessage, Fields
from monitor.posts.plain import canonical_post, plain_deletion, plain_post
from monitor.posts.post import Message, Unreadable
from monitor.posts.record import Record

__all__ = ["MAX_MESSAGE_BYTES", "MAX_TEXT_LENGTH", "decode", "interpret", "parse_message", "unreadable"]

MAX_MESSAGE_BYTES = 1_000_000

Reader = Callable[[], list[Message]]

_decode_strictly = msgspec.json.Decoder().decode
_NOT_PLAIN = twitter.V1_MARKS | twitter.V2_MARKS | {"conversation_id"}


def parse_message(raw: bytes | None, position: str = "") -> list[Message]:
    """What the message holds; nothing for keep-alives and notices. Never raises.

    `position` says where the message stood, such as its partition and offset. It is given to each Unreadable,
    and goes into the id of a post that has none, so that two such messages with one text stay two posts.
    """
    if not raw:
        return [Unreadable("empty", "the message is empty", position)]
    if len(raw) > MAX_MESSAGE_BYTES:
        detail = f"the message has {len(raw):,} bytes; the limit is {MAX_MESSAGE_BYTES:,}"
        return [unreadable(BadMessage("too_large", detail), position, raw)]
    if post := canonical_post(raw, position):
        return [post]
    if raw.isspace():
        return []
    try:
        record = Record(decode(raw), position, raw)
    except BadMessage as error:
        return [unreadable(error, position, raw)]
    if "text" in record.fields:
        return interpret(record, lambda: [plain_post(record.fields, position, position, None)])
    return interpret(record, partial(Export(Columns()).read, record, position))


def decode(raw: bytes) -> Fields:
    """The JSON object, whole numbers of any size exact. Raises BadMessage."""
    try:
        try:
            fields = _decode_strictly(raw)
        except ValueError:
            # The slower parser passes flaws that need not cost the post: pandas' NaN, half an emoji in a bio.
            fields = json.loads(raw.decode("utf-8-sig"), parse_constant=lambda _: None, strict=False)
    except UnicodeDecodeError as error:
        raise BadMessage("bad_encoding", f"byte {error.start + 1} is not valid UTF-8") from None
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at")
        raise BadMessage("bad_json", f"not valid JSON ({problem} at character {error.pos + 1})") from None
    except ValueError:
        raise BadMessage("too_large", "a number has thousands of digits") from None
    except RecursionError:
        raise BadMessage("too_deep", "the JSON is nested too deeply") from None
    if not isinstance(fields, dict):
        raise BadMessage("bad_json", 'not a JSON object such as {"id": "1", "text": "…"}')
    return fields


def interpret(record: Record, by_columns: Reader, *, networks: bool = True) -> list[Message]:
    """What a record holds. `by_columns` reads one that is no network's message. Never raises."""
    fields, position, raw, is_row = record
    try:
        plain = is_row or ("text" in fields and _NOT_PLAIN.isdisjoint(fields))
        readers = (
            _network_readers(fields, position) if not plain and (networks or "deletion" in fields) else None
        )
        if readers is None:
            return by_columns()
    except _FLAWS as error:
        return [unreadable(error, position, raw)]
    messages: list[Message] = []
    for read in readers:
        try:
            messages += read()
        except _FLAWS as error:
            # Only a page's first bad item keeps the page, or the dead letters would outgrow the input.
            messages.append(unreadable(error, position, raw))
            raw = b""
    return messages


def unreadable(error: Exception, position: str, raw: bytes) -> Unreadable:
    if isinstance(error, BadMessage):
        return Unreadable(error.reason, error.detail, position, raw[:MAX_MESSAGE_BYTES])
    problem = f"lacks {error}" if isinstance(error, KeyError) else "has a field of the wrong type"
    return Unreadable("bad_field", f"the network's message {problem}", position, raw[:MAX_MESSAGE_BYTES])


# The networks' readers index into messages as documented; these are what another shape raises.
_FLAWS = (BadMessage, LookupError, TypeError, AttributeError, ValueError, RecursionError)


def _network_readers(fields: Fields, position: str) -> list[Reader] | None:
    """A reader for each item of the message, or None if it is in no network's shape."""

    def has(name: str, kind: Any = dict) -> bool:
        return isinstance(fields.get(name), kind)

    if "did" in fields and "kind" in fields:
        return [partial(bluesky.read_event, fields, position)]
    if not twitter.V1_MARKS.isdisjoint(fields) and not twitter.V1_TEXTS.isdisjoint(fields):
        return [partial(twitter.read_v1, fields, position)]
    if not twitter.V2_MARKS.isdisjoint(fields) or fields.keys() >= {"conversation_id", "author_id", "id"}:
        return [partial(twitter.read_v2, fields, position, {})]
    if has("account") and "content" in fields:
        return [partial(mastodon.read_status, fields, position)]
    if "text" in fields:
        return None
    if fields.get("$type") in ("message", "error", "heartbeat"):
        return [partial(bluesky.read_event, fields, position)]
    if has("event", str) and ("payload" in fields or "stream" in fields or len(fields) == 1):
        return [partial(mastodon.read_event, fields, position)]
    if twitter.is_v2_envelope(fields):
        return twitter.v2_parts(fields, position)
    if has("tweet") and not twitter.V1_TEXTS.isdisjoint(fields["tweet"]):
        return [partial(twitter.read_v1, fields["tweet"], position)]
    if has("delete"):
        return [partial(twitter.read_v1_delete, fields["delete"])]
    if has("deletion"):
        return [lambda: [plain_deletion(fields["deletion"])]]
    if not twitter.NOTICES.isdisjoint(fields) and "text" not in Row(fields, None).layout.names:
        return [] if "id" not in fields else None
    return None
