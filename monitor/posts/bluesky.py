"""Bluesky's Jetstream, in both wire formats, has the source `bluesky`.

A post's id is `at://DID/app.bsky.feed.post/RKEY`, and its author is the DID. Its text is followed by its
pictures' alt text, and by its link card's title and summary as quotations. A date over two minutes in the
future gives way to the time at which Jetstream saw the post.

A deleted record, and a deleted or inactive account, are deletions. An inactive account may come back, so its
deletion covers only the posts up to that moment, plus two minutes for the clocks' differences.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from monitor.posts.dates import read_date
from monitor.posts.fields import (
    MAX_TEXT_LENGTH,
    Fields,
    checked_id,
    checked_text,
    if_it_has_text,
    part,
    whole_characters,
)
from monitor.posts.languages import tag_among
from monitor.posts.post import Deletion, Message, Post

SOURCE = "bluesky"
COLLECTION = "app.bsky.feed.post"
CLOCK_TOLERANCE = timedelta(minutes=2)


def read_event(frame: Fields, position: str) -> list[Message]:
    """A post, its edit or deletion, or an account's going. Likes, follows and notices give nothing."""
    event = frame.get("payload") or frame
    account = event.get("account") or event
    # The protocol asks that nothing of an inactive account be passed on, whatever its `status` says.
    if account.get("active") is False or (account.get("status") == "deleted" and not account.get("active")):
        seen_at = None if account.get("status") == "deleted" else witnessed(frame)
        until = seen_at + CLOCK_TOLERANCE if seen_at else None
        return [Deletion(None, checked_id(event["did"], "did"), SOURCE, until)]
    commit = event.get("commit") or event
    if commit.get("collection") != COLLECTION:
        return []
    author = checked_id(event["did"], "did")
    post_id = checked_id(f"at://{author}/{COLLECTION}/{checked_id(commit['rkey'], 'rkey')}")
    if commit["operation"] == "delete":
        return [Deletion(post_id, author, SOURCE)]
    record = commit["record"]
    created_at, seen_at = read_date(record.get("createdAt"), position), witnessed(frame)
    # The author's device sets createdAt. An old one is an import and stays; a future one is wrong.
    if created_at is None or (seen_at and created_at - seen_at > CLOCK_TOLERANCE):
        created_at = seen_at
    text = checked_text(record["text"])
    if "embed" in record:
        text = with_embeds(text, record["embed"])
    language, edit = tag_among(record.get("langs")), commit["operation"] == "update"
    return if_it_has_text(Post(post_id, text, created_at, author, language, SOURCE, edit=edit))


def witnessed(frame: Fields) -> datetime | None:
    """When Jetstream saw the event. None for a notice."""
    event = payload if isinstance(payload := frame.get("payload"), dict) else frame
    return read_date(event.get("time_us") or event.get("witnessedAt") or event.get("time"))


def sequence_number(frame: Fields) -> int | None:
    """The event's number on this server. Older servers give none."""
    number = payload.get("seq") if isinstance(payload := frame.get("payload"), dict) else frame.get("cursor")
    return number if type(number) is int and number > 0 else None


def with_embeds(text: str, embed: object) -> str:
    """The text, then the alt text of its pictures or video, then its link card as a quotation.

    A card has a page's title and summary, which are not the author's words. A quoted post is read on its own.
    """
    media = part(embed, "media") or embed
    pictures = listed if isinstance(listed := part(media, "images"), list) else [media]
    card = _words(part(media, "external", name) for name in ("title", "description"))
    if len(card) == 2 and card[0] in card[1]:
        del card[0]
    added = [alt for alt in _words(part(picture, "alt") for picture in pictures) if alt not in text]
    added += [f"> {line}" for line in card if line not in text]
    return "\n\n".join(filter(None, [text, *added]))[:MAX_TEXT_LENGTH]


def _words(values: Iterable[object]) -> list[str]:
    lines = (" ".join(whole_characters(value).split()) for value in values if isinstance(value, str))
    return list(dict.fromkeys(filter(None, lines)))
