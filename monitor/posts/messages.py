"""One message, from the topic or a line of a file, to the posts it holds."""

import hashlib
from datetime import datetime

import msgspec

from monitor.posts.post import Deletion, Message, Post, Unreadable

MAX_MESSAGE_BYTES = 1_000_000
MAX_TEXT_LENGTH = 30_000


def parse_message(raw: bytes | None, position: str = "") -> list[Message]:
    """What the message holds; nothing for keep-alives and notices. Never raises."""
    if not raw:
        return [Unreadable("empty", "the message is empty", position)]
    if raw.isspace():
        return []
    if len(raw) > MAX_MESSAGE_BYTES:
        return [Unreadable("too_large", "the message is too large", position, raw[:MAX_MESSAGE_BYTES])]
    try:
        record = msgspec.json.decode(raw)
        if "deletion" in record:
            return [Deletion(**record["deletion"])]
        text, date = record["text"], record.get("created_at")
        if not text.strip() or len(text) > MAX_TEXT_LENGTH:
            return [Unreadable("no_text", "the text is empty or too long", position, raw)]
        post_id = str(record.get("id") or hashlib.sha256(position.encode() + raw).hexdigest()[:20])
        rest = [record.get(name) for name in ("author", "lang", "source")]
        flags = [bool(record.get(name)) for name in ("repost", "edit")]
        return [Post(post_id, text, datetime.fromisoformat(date) if date else None, *rest, *flags)]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, msgspec.DecodeError):
        return [Unreadable("bad_json", "not a JSON post", position, raw)]
