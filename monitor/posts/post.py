"""What a message turns out to be: a post, a deletion, or something unreadable."""

from dataclasses import dataclass
from datetime import datetime

import msgspec


@dataclass(frozen=True, slots=True)
class Post:
    """One post, as your own programs should write it to a file or to the topic `posts`.

        {"id": "42", "text": "my mom has the flu", "created_at": "2026-01-05T10:00:00Z"}

    Only `text` is required, and a message may have 1,000,000 bytes. Unknown fields are ignored, unless in a
    file they show that it is a collector's export. The messages of Bluesky, Mastodon and X are also read as
    those networks send them.
    """

    id: str
    """Its id on its network, of up to 1,000 characters. A repost or an edit has the id and the author of its
    original. A missing id is derived from the text and its position, so it is the same each time.
    """
    text: str
    """Its words, up to 30,000 characters. They are kept exactly as given, so that an alert's offsets point
    into them, except that half an emoji becomes U+FFFD.
    """
    created_at: datetime | None = None
    """When it was written. A date that names no time zone is read as UTC."""
    author: str | None = None
    """Who wrote it. The state folder keeps only a keyed hash of this, and no alert has it."""
    lang: str | None = None
    """Its language, as a tag such as `en` or `en-US`. This is a hint, since a network's tag is often only the
    phone's locale.
    """
    source: str | None = None
    """The network or collection that it comes from. Two sources may use the same id for different posts."""
    repost: bool = False
    """Whether it is a repost, which raises no second alert."""
    edit: bool = False
    """Whether it is a new text for an earlier post, which it replaces."""
    url: str | None = None
    """The link that came with it, starting with http or https."""
    location: str | None = None
    """The place in its author's profile, as free text."""
    lat: float | None = None
    """The latitude at which it was written. It comes with `lon` or not at all."""
    lon: float | None = None
    """The longitude at which it was written."""
    country: str | None = None
    """The country in which it was written, as a code or a name."""
    region: str | None = None
    """The state or province in which it was written, as a code or a name."""
    geotag: str | None = None
    """The name of the place that it was tagged with."""

    def unplaced(self) -> "Post":
        """The post without all that says where it or its author is, which must never be stored."""
        if (self.location, self.lat, self.lon, self.country, self.region, self.geotag) == (None,) * 6:
            return self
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
    """A request to erase a post, or all posts of an author.

        {"deletion": {"post_id": "42", "source": "survey"}}

    It travels with the posts, in a file or on their topic. These fields stand inside `deletion`.
    """

    post_id: str | None = None
    """The post to erase."""
    author: str | None = None
    """With no `post_id`, the author whose posts are all erased."""
    source: str | None = None
    """The network that is meant. If it is given, other networks' posts are spared."""
    until: datetime | None = None
    """For an account that is only inactive and may come back: posts dated later than this are spared."""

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


REASONS = {
    "empty": "The message or its text is empty.",
    "too_large": "The message or one of its fields is past a limit of size.",
    "too_deep": "Its JSON is nested too deeply.",
    "bad_encoding": "Its bytes are not text in the expected encoding.",
    "bad_json": "It is not a JSON object.",
    "bad_row": "It is a row of a table that cannot be read.",
    "no_text": "It has no field or column for the text.",
    "bad_field": "One of its fields has a value that cannot be used.",
}

Message = Post | Deletion | Unreadable
