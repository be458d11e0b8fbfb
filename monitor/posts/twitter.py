"""Twitter v1.1, its archives, and X v2: streams, pages, compliance events and twarc's flattened forms.

Version 1.1 has the source `twitter`, and version 2 `x`. A post has the id of its first version, and its
author is the user's id. An archive cuts retweets and long posts short. A tweet that is tagged with a town,
and has no point of its own, is put at the town's middle.

The events `delete`, `user_delete`, `user_suspend` and `user_protect` are deletions. X gives each edit a new
id, and a deletion that names one is matched to the original if this process saw it among its last 20,000
edits.
"""

import re
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from monitor.posts.dates import read_date
from monitor.posts.fields import (
    Fields,
    as_repost,
    checked_id,
    checked_text,
    coordinates,
    if_it_has_text,
    optional,
    part,
)
from monitor.posts.languages import NO_LANGUAGE
from monitor.posts.post import Deletion, Message, Post
from monitor.posts.reposts import RETWEET, as_echo

# Version 1.1 lives on only in archives and research sets, so privacy rules can tell it from X's own API.
SOURCE, V1_SOURCE = "x", "twitter"
V1_MARKS = frozenset({"id_str", "retweeted_status", "extended_tweet"})
V1_TEXTS = frozenset({"text", "full_text", "retweeted_status", "extended_tweet"})
# X's specification spells each of these with "tweet" and with "post".
V2_MARKS = frozenset(
    name.format(word)
    for name in ("edit_history_{}_ids", "referenced_{}s", "note_{}")
    for word in ("tweet", "post")
)
NOTICES = frozenset(
    {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "tweet_edit"}
    | {"errors", "connection_issue", "meta"}
)
REMEMBERED_EDITS = 20_000

# An edit has an id of its own, and a delete may name that id alone.
_first_versions: OrderedDict[str, str] = OrderedDict()
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))


def read_v1(tweet: Fields, position: str) -> list[Message]:
    """A v1.1 tweet, from the API or an archive."""
    original = tweet.get("retweeted_status")
    post = replace(_v1_post(original or tweet, position), source=V1_SOURCE)
    if original:
        post = as_repost(post)
    elif RETWEET.match(post.text):
        post = as_echo(post)
    return if_it_has_text(post)


def read_v1_delete(delete: Fields) -> list[Message]:
    status = delete["status"]
    author = status.get("user_id_str") or status.get("user_id")
    return [replace(_deletion(status.get("id_str") or status["id"], author), source=V1_SOURCE)]


def is_v2_envelope(fields: Fields) -> bool:
    """Other tools keep their posts under "data" too, in other shapes or beside fields of their own."""
    data = fields.get("data")
    if not fields.keys().isdisjoint(("id", "annotations", "paging", "source_platform")):
        return False
    if isinstance(data, list):
        return all(isinstance(item, dict) and _is_v2(item) for item in data[:1])
    return isinstance(data, dict) and _is_v2(data)


def _is_v2(item: Fields) -> bool:
    event = len(item) == 1 and isinstance(next(iter(item.values())), dict)
    return event or item.keys() >= {"id", "text"}


def v2_parts(envelope: Fields, position: str) -> list[Callable[[], list[Message]]]:
    """A reader for each item of a stream message or a page, so that a bad item costs only itself."""
    data, includes = envelope["data"], envelope.get("includes") or {}
    kinds = {
        "tweet": _spelled(includes, "{}s"),
        "user": includes.get("users"),
        "place": includes.get("places"),
    }
    included = {f"{kind} {each.get('id')}": each for kind, listed in kinds.items() for each in listed or ()}
    return [
        partial(read_v2, item, position, included) for item in (data if isinstance(data, list) else [data])
    ]


def read_v2(tweet: Fields, position: str, included: dict[str, Fields]) -> list[Message]:
    """A v2 post or compliance event. `included` holds what it refers to, as in "user 5"."""
    if "id" not in tweet and "text" not in tweet:
        return _compliance(tweet)
    references = _spelled(tweet, "referenced_{}s") or []
    reference = next((each for each in references if each.get("type") in ("retweeted", "reposted")), None)
    if reference is None:
        return if_it_has_text(_v2_post(tweet, position, included))
    original = included.get(f"tweet {reference['id']}", reference)
    if "text" not in original:
        # Without the expansion all we have is the repost's copy, perhaps cut, and not its author.
        text = RETWEET.sub("", tweet["text"])
        original = {
            "lang": tweet.get("lang"),
            "created_at": tweet.get("created_at"),
            **original,
            "text": text,
        }
    return if_it_has_text(as_repost(_v2_post(original, position, included)))


def _v1_post(tweet: Fields, position: str) -> Post:
    text = (tweet.get("extended_tweet") or {}).get("full_text") or tweet.get("full_text")
    if text is None:
        text = tweet["text"] if "full_text" not in tweet else tweet["full_text"]
    user = tweet.get("user")
    author = user.get("id_str") or user.get("id") if isinstance(user, dict) else user
    first = (tweet.get("edit_history") or {}).get("initial_tweet_id")
    archived_first = ((tweet.get("edit_info") or {}).get("edit") or {}).get("initialTweetId")
    post = _post(tweet, tweet.get("id_str") or tweet["id"], first or archived_first, text, author, position)
    return _placed(post, user, tweet.get("place"), part(tweet, "coordinates", "coordinates"))


def _v2_post(tweet: Fields, position: str, included: dict[str, Fields]) -> Post:
    text = (_spelled(tweet, "note_{}") or {}).get("text") or tweet["text"]
    history = _spelled(tweet, "edit_history_{}_ids") or [None]
    post = _post(tweet, tweet["id"], history[0], text, tweet.get("author_id"), position)
    # twarc's flattened form has the user and the place inside the post.
    user = included.get(f"user {post.author}", tweet.get("author"))
    place = included.get(f"place {part(tweet, 'geo', 'place_id')}", tweet.get("geo"))
    return _placed(post, user, place, part(tweet, "geo", "coordinates", "coordinates"))


def _placed(post: Post, user: object, place: object, point: object) -> Post:
    """`point` has the longitude first. A town or venue with no point is put at the middle of its box."""
    if not point and part(place, "place_type") in ("city", "neighborhood", "poi"):
        point = _middle(part(place, "geo", "bbox") or part(place, "bounding_box", "coordinates"))
    lat, lon = coordinates(*point[::-1]) if isinstance(point, list) and len(point) == 2 else (None, None)
    geotag, country = optional(part(place, "full_name")), optional(part(place, "country_code"))
    location = optional(part(user, "location"))
    return replace(post, location=location, lat=lat, lon=lon, country=country, geotag=geotag)


def _middle(box: Any) -> list[float] | None:
    """Version 2 gives west, south, east and north, and version 1.1 a ring of corners."""
    try:
        corners = box[0] if isinstance(box[0], list) else (box[:2], box[2:])
        return [round((min(axis) + max(axis)) / 2, 4) for axis in zip(*corners, strict=True)]
    except (TypeError, LookupError, ValueError, OverflowError):
        return None


def _post(
    tweet: Fields, own_id: object, first_id: object, text: object, author: object, position: str
) -> Post:
    own = checked_id(own_id)
    first = first_version(own, checked_id(first_id or own))
    created_at = read_date(tweet.get("created_at"), position)
    return Post(
        first, unescaped(text), created_at, optional(author), _language(tweet), SOURCE, edit=first != own
    )


def _compliance(event: Fields) -> list[Message]:
    if delete := event.get("delete"):
        return [_deletion(delete["tweet"]["id"], delete["tweet"].get("author_id"))]
    if delete := event.get("user_delete"):
        return [Deletion(None, checked_id(delete["user"]["id"]), SOURCE)]
    if hidden := event.get("user_suspend") or event.get("user_protect"):
        return [Deletion(None, checked_id(hidden["user"]["id"]), SOURCE, read_date(hidden.get("event_at")))]
    if edit := event.get("tweet_edit"):
        first_version(checked_id(edit["tweet"]["id"]), checked_id(edit["initial_tweet_id"]))
    elif not any("event_at" in body for body in event.values()):
        raise KeyError("text")
    return []


def _deletion(tweet_id: object, author: object) -> Deletion:
    own = checked_id(tweet_id)
    return Deletion(_first_versions.get(own, own), optional(author), SOURCE)


def first_version(own: str, first: str) -> str:
    """`first`, which is remembered for a deletion that names only `own`."""
    if own != first:
        _first_versions[own] = first
        if len(_first_versions) > REMEMBERED_EDITS:
            _first_versions.popitem(last=False)
    return first


def unescaped(text: object) -> str:
    """X and Reddit escape just these three. `html.unescape` would turn a link's "&copy=1" into "©=1"."""
    return _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], checked_text(text))


def _language(tweet: Fields) -> str | None:
    language = optional(tweet.get("lang"))
    return None if language in NO_LANGUAGE else language


def _spelled(fields: Fields, name: str) -> Any:
    return fields.get(name.format("tweet")) or fields.get(name.format("post"))
