"""Which of a record's names holds the text, the id, the label and the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

# For each role its usual names, the preferred one first, without case, spaces or punctuation.
USUAL_NAMES = {
    "text": ("fulltext", "text", "tweettext", "posttext", "tweet", "content", "message", "body", "post"),
    "id": ("idstr", "id", "postid", "tweetid", "statusid"),
    "created_at": ("createdat", "timestamp", "datetime", "date"),
    "author": ("author", "authorid", "userid", "username", "screenname", "user"),
    "lang": ("lang", "language"),
    "source": ("source",),
    "repost": ("repost",),
    "edit": ("edit",),
    **{role: (role,) for role in ("url", "location", "lat", "lon", "country", "region", "geotag")},
    "label": ("label", "class", "labels", "classlabel", "target"),
    "person": ("person",),
    "topic": ("topic",),
    "fold": ("fold",),
    "split": ("split",),
}


@dataclass(frozen=True)
class Columns:
    """The user's names for columns, and the file's encoding. None means the usual names, and UTF-8."""

    text: str | None = None
    id: str | None = None
    label: str | None = None
    encoding: str | None = None


def bare(name: str) -> str:
    """A name without what people vary: letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


@lru_cache(maxsize=32)
def find_columns(names: tuple[str, ...], columns: Columns | None) -> Mapping[str, str]:
    """For each role that one of `names` has, that name. A name in `columns` replaces the usual ones."""
    present = {bare(name): name for name in reversed(names)}
    present |= {bare(role): role for role in USUAL_NAMES if role in names}
    found = {}
    for role, usual in USUAL_NAMES.items():
        chosen = getattr(columns, role, None)
        if chosen in names:
            found[role] = chosen
        elif name := next(filter(None, map(present.get, [bare(chosen)] if chosen else usual)), None):
            found[role] = name
    return found


def missing_column(role: str, columns: Columns | None) -> str:
    """What to tell a user whose file has no column for the text, the id or the label."""
    if chosen := getattr(columns, role, None):
        return f"there is no column or field named {chosen!r}; check --{role}-column"
    return f"there is no column or field named {role!r}; in a file, name the right one with --{role}-column"
