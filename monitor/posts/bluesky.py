"""Bluesky's Jetstream, in both wire formats."""

from datetime import datetime, timedelta

from monitor.posts.dates import read_date
from monitor.posts.fields import Fields, checked_id, checked_text, if_it_has_text, optional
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
    text, edit = checked_text(record["text"]), commit["operation"] == "update"
    return if_it_has_text(Post(post_id, text, created_at, author, _language(record), SOURCE, edit=edit))


def witnessed(frame: Fields) -> datetime | None:
    """When Jetstream saw the event. None for a notice."""
    event = payload if isinstance(payload := frame.get("payload"), dict) else frame
    return read_date(event.get("time_us") or event.get("witnessedAt") or event.get("time"))


def sequence_number(frame: Fields) -> int | None:
    """The event's number on this server. Older servers give none."""
    number = payload.get("seq") if isinstance(payload := frame.get("payload"), dict) else frame.get("cursor")
    return number if type(number) is int and number > 0 else None


def _language(record: Fields) -> str | None:
    """English if it is among the post's languages, as the built-in tasks read English; else the first."""
    listed = record.get("langs")
    tags = list(filter(None, map(optional, listed))) if isinstance(listed, list) else []
    english = [tag for tag in tags if tag.lower().partition("-")[0] == "en"]
    return next(iter(english or tags), None)
