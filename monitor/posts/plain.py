"""The plain post: an id and a text, from a JSON object or a row of a table."""

import hashlib
import re
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import msgspec

from monitor.posts import local_words
from monitor.posts.columns import Columns, Row, missing_column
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
_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0", *local_words.YES})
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


def canonical_post(
    raw: bytes, position: str, dated: Callable[[str, str], datetime | None] = read_date
) -> Post | None:
    """The fast way to what `plain_post` gives, for a message as `Post.to_json` writes it; else None."""
    try:
        post = _decode_canonical(raw)
    except ValueError:
        return None
    if post.text.isspace() or "+" in post.id:
        return None
    created_at = dated(post.created_at, position) if post.created_at else None
    marks = post.author, post.lang, post.source, post.repost, post.edit, web_address(post.url)
    lat, lon = coordinates(post.lat, post.lon, position)
    where = post.location, lat, lon, post.country, post.region, post.geotag
    return Post(post.id, post.text, created_at, *marks, *where)


def plain_post(fields: Fields, position: str, place: object, columns: Columns | None) -> Post:
    """The post, its text exactly as given. `place` goes into a derived id. Raises BadMessage."""
    row = Row(fields, columns)
    require_columns(row, columns)
    return post_of(row.values, read_date(row.values.get("date"), position), position, place)


def require_columns(row: Row, columns: Columns | None) -> None:
    """Raises BadMessage if the record has no column for the text, or lacks one that was named for the id."""
    for role in ("text", "id") if columns and columns.id else ("text",):
        if role not in row.layout.names:
            raise BadMessage("no_text", missing_column(role, columns))


def post_of(values: Fields, created_at: datetime | None, position: str, place: object) -> Post:
    """The post that has these values in its roles. Raises BadMessage."""
    get = values.get
    text = checked_text(get("text"))
    if not text or text.isspace():
        raise BadMessage("empty", "the text is empty")
    lat, lon = coordinates(get("lat"), get("lon"), position)
    return Post(
        exact_id(get("id"), position) or derived_id(text, place),
        text,
        created_at,
        optional(get("author")),
        optional(get("lang")),
        optional(get("source")),
        is_true(get("repost")),
        is_true(get("edit")),
        web_address(get("url")),
        optional(get("location")),
        lat,
        lon,
        optional(get("country")),
        optional(get("region")),
        optional(get("geotag")),
    )


def is_true(value: object) -> bool:
    return value is not None and str(value).lower() in _TRUE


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


def exact_id(value: object, position: str) -> str | None:
    """None if there is none, or if a spreadsheet has taken its digits. Raises BadMessage."""
    if value is None:
        return None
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
        return None
    return post_id
