"""What a message turns out to be: a post, a deletion, or something unreadable."""

from dataclasses import dataclass
from datetime import datetime

import msgspec


@dataclass(frozen=True, slots=True)
class Post:
    """One post. A repost or an edit carries the id and author of its original.

    `created_at` always has a time zone. `lang` is a language tag such as "en" or "en-US", None if unknown.
    `url` is the link that came with the post; `links.link_to` also knows those that follow from an id.

    `lat` and `lon` come together or not at all. `geotag` names the place that the post was tagged with, and
    `location` is the free text of its author's profile. `country` and `region` are each a code or a name.
    """

    id: str
    text: str
    created_at: datetime | None = None
    author: str | None = None
    lang: str | None = None
    source: str | None = None
    repost: bool = False
    edit: bool = False
    url: str | None = None
    location: str | None = None
    lat: float | None = None
    lon: float | None = None
    country: str | None = None
    region: str | None = None
    geotag: str | None = None

    def unplaced(self) -> "Post":
        """The post without all that says where it or its author is, which must never be stored."""
        known = self.created_at, self.author, self.lang, self.source, self.repost, self.edit, self.url
        return Post(self.id, self.text, *known)

    def to_dict(self) -> dict[str, object]:
        """The fields of a plain post, without those that are unset."""
        fields = {
            "id": self.id,
            "text": self.text,
            "created_at": self.created_at and self.created_at.isoformat().replace("+00:00", "Z"),
            "author": self.author,
            "lang": self.lang,
            "source": self.source,
            "repost": self.repost or None,
            "edit": self.edit or None,
            "url": self.url,
            "location": self.location,
            "lat": self.lat,
            "lon": self.lon,
            "country": self.country,
            "region": self.region,
            "geotag": self.geotag,
        }
        return {name: value for name, value in fields.items() if value not in (None, "")}

    def to_json(self) -> bytes:
        """A plain post on one line, which `parse_message` reads back to an equal Post."""
        return msgspec.json.encode(self.to_dict())


@dataclass(frozen=True, slots=True)
class Deletion:
    """Forget the post `post_id`, or, when that is None, everything by `author`.

    With `until`, the author's account is only inactive, and may come back: posts dated later are not covered.
    """

    post_id: str | None = None
    author: str | None = None
    source: str | None = None
    until: datetime | None = None

    def to_json(self) -> bytes:
        """A message on one line, which `parse_message` reads back to an equal Deletion."""
        fields = {"post_id": self.post_id, "author": self.author, "source": self.source}
        return msgspec.json.encode({"deletion": fields | ({"until": self.until} if self.until else {})})


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A message or row that holds no usable post.

    `reason` is one of `REASONS`. `detail` says what is wrong and never quotes the post. `position` is where
    it stood, such as "line 7". `raw` is the message, cut to the size limit.
    """

    reason: str
    detail: str
    position: str = ""
    raw: bytes = b""


REASONS = ("empty", "too_large", "too_deep", "bad_encoding", "bad_json", "bad_row", "no_text", "bad_field")

Message = Post | Deletion | Unreadable
