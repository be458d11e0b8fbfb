"""The plain post: an id and a text, from a JSON object or a row of a table."""

import hashlib
import re
from typing import Annotated

import msgspec

from monitor.posts.columns import Columns, find_columns, missing_column
from monitor.posts.dates import BadDate, parse_date, read_date
from monitor.posts.fields import (
    MAX_FIELD_LENGTH,
    MAX_TEXT_LENGTH,
    BadMessage,
    Fields,
    checked_id,
    checked_text,
    coordinates,
    optional,
    warn,
)
from monitor.posts.links import web_address
from monitor.posts.post import Deletion, Post

DERIVED = "derived-"
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")

_Word = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_FIELD_LENGTH)]


class _Canonical(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    id: _Word
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TEXT_LENGTH)]
    created_at: str | None = None
    author: _Word | None = None
    lang: _Word | None = None
    source: _Word | None = None
    repost: bool = False
    edit: bool = False
    url: str | None = None
    location: _Word | None = None
    lat: float | None = None
    lon: float | None = None
    country: _Word | None = None
    region: _Word | None = None
    geotag: _Word | None = None


_decode_canonical = msgspec.json.Decoder(_Canonical).decode


def canonical_post(raw: bytes, position: str) -> Post | None:
    """The fast way to what `plain_post` gives, for a message as `Post.to_json` writes it; else None."""
    try:
        post = _decode_canonical(raw)
    except ValueError:
        return None
    if post.text.isspace() or "+" in post.id:
        return None
    created_at = read_date(post.created_at, position) if post.created_at else None
    marks = post.author, post.lang, post.source, post.repost, post.edit, web_address(post.url)
    where = post.location, *coordinates(post.lat, post.lon), post.country, post.region, post.geotag
    return Post(post.id, post.text, created_at, *marks, *where)


def plain_post(fields: Fields, position: str, place: object, columns: Columns | None) -> Post:
    """The post, its text exactly as given. `place` goes into a derived id. Raises BadMessage."""
    name = find_columns(tuple(fields), columns).get
    if (text_name := name("text")) is None:
        raise BadMessage("no_text", missing_column("text", columns))
    text = fields[text_name]
    text = checked_text(fields.get("text") if not text and not (columns and columns.text) else text)
    if not text or text.isspace():
        raise BadMessage("empty", "the text is empty")
    if columns and columns.id and not name("id"):
        raise BadMessage("no_text", missing_column("id", columns))
    get = fields.get
    return Post(
        _id(get(name("id", "id")), text, position, place),
        text,
        read_date(get(name("created_at", "created_at")), position),
        optional(get(name("author", "author"))),
        optional(get(name("lang", "lang"))),
        optional(get(name("source", "source"))),
        get(name("repost", "repost")) in (True, "true", "True", "TRUE"),
        get(name("edit", "edit")) in (True, "true", "True", "TRUE"),
        web_address(get(name("url", "url"))),
        optional(get(name("location", "location"))),
        *coordinates(get(name("lat", "lat")), get(name("lon", "lon"))),
        optional(get(name("country", "country"))),
        optional(get(name("region", "region"))),
        optional(get(name("geotag", "geotag"))),
    )


def plain_deletion(fields: Fields) -> Deletion:
    """What `Deletion.to_json` wrote. Raises BadMessage if it names nothing to forget."""
    author, source = optional(fields.get("author")), optional(fields.get("source"))
    if fields.get("post_id") is None and author:
        try:
            return Deletion(
                None, author, source, parse_date(fields["until"]) if fields.get("until") else None
            )
        except BadDate as error:
            raise BadMessage("bad_field", f"the deletion's until {error}") from None
    # A damaged id is refused, not dropped: without it the deletion would take all of the author's posts.
    return Deletion(checked_id(fields.get("post_id"), "deletion's post_id"), author, source)


def derived_id(text: str, place: object) -> str:
    """The same whenever this text stands in this place, so a file read twice raises its alerts once."""
    return DERIVED + hashlib.blake2b(f"{place}\n{text}".encode(), digest_size=10).hexdigest()


def _id(value: object, text: str, position: str, place: object) -> str:
    if value is None or value == "":
        return derived_id(text, place)
    if isinstance(value, float):
        value = (
            int(value)
            if value.is_integer() and abs(value) < 2**53
            else f"{value:E}"
            if value > 1e15
            else str(value)
        )
    post_id = checked_id(value)
    if "+" in post_id and _SCIENTIFIC.fullmatch(post_id):
        warn(
            "Ids in scientific notation, such as 1.23E+18, have lost digits, so new ones are derived. "
            "To keep the real ids, import that column into the spreadsheet as text.",
            position,
        )
        return derived_id(text, place)
    return post_id
