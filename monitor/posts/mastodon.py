"""Mastodon's statuses, and the events of its streams, have the source `mastodon`.

A post's id is the server's own, and its author is the account's `acct`. Its text is its content warning
followed by its HTML as text. A field of the profile that is named "Location" or the like is the `location`.
The event `delete` is a deletion.
"""

import html
import json
import re
from typing import Any

from monitor.posts.dates import read_date
from monitor.posts.fields import Fields, as_repost, checked_id, checked_text, if_it_has_text, optional, part
from monitor.posts.links import web_address
from monitor.posts.post import Deletion, Message, Post

SOURCE = "mastodon"
_BLOCKS = ("p", "div", "blockquote", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6")
_BREAKS = {"br": "\n", "li": "\n"} | {f"{end}{name}": "\n\n" for name in _BLOCKS for end in ("", "/")}
# Servers send sanitised HTML, so only tags need dropping. html.parser takes quadratic time on open ones.
_TAG = re.compile(r'<(/?[a-zA-Z][a-zA-Z0-9]*+)(?:[^<>"]++|"[^"<]*+")*+>')

_WHERE = re.compile(r"\W*(?:location|city|country|based in|lives in|where|📍)\W*", re.IGNORECASE)


def read_event(frame: Fields, position: str) -> list[Message]:
    """A WebSocket frame. Its payload is a status as JSON inside a string, or a deleted status's bare id."""
    event, payload = frame["event"], frame.get("payload")
    if event == "delete":
        return [Deletion(checked_id(payload), None, SOURCE)]
    if event not in ("update", "status.update"):
        return []
    # Not msgspec, which refuses half an emoji.
    status: Any = json.loads(payload) if isinstance(payload, str) else payload
    return read_status(status, position, edit=event == "status.update")


def read_status(status: Fields, position: str, edit: bool = False) -> list[Message]:
    """The post keeps the server's own id rather than the `uri`, because a delete names nothing else."""
    boosted = status.get("reblog")
    status = boosted or status
    parts = checked_text(status.get("spoiler_text")).strip(), html_to_text(status["content"] or "")
    post = Post(
        checked_id(status["id"]),
        checked_text("\n\n".join(filter(None, parts))),
        read_date(status.get("created_at"), position),
        optional((status.get("account") or {}).get("acct")),
        optional(status.get("language")),
        SOURCE,
        edit=edit or bool(status.get("edited_at")),
        url=web_address(status.get("url")) or web_address(status.get("uri")),
        location=_location(status.get("account") or {}),
    )
    return if_it_has_text(as_repost(post) if boosted else post)


def _location(account: Fields) -> str | None:
    """A profile has no field for it, so people name one of their free fields so."""
    for field in listed if isinstance(listed := account.get("fields"), list) else ():
        if _WHERE.fullmatch(optional(part(field, "name")) or ""):
            return html_to_text(optional(part(field, "value")) or "") or None
    return None


def html_to_text(content: str) -> str:
    """Paragraphs stay apart, links split over spans are joined, and entities are unescaped once."""
    text = _TAG.sub(lambda tag: _BREAKS.get(tag[1].lower(), ""), content)
    return re.sub(r"\n{3,}", "\n\n", html.unescape(text)).strip()
