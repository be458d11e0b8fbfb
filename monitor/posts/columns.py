"""Which of a record's columns holds the text, the id, the date and the rest."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from monitor.posts import local_words
from monitor.posts.nesting import bare, flatten, follow
from monitor.posts.roles import HINTS, LONG_TEXT, ROLES

# Steps of a path that only wrap a post: `data.legacy.full_text` is a `full_text`.
_WRAPPERS = frozenset(
    {"data", "legacy", "record", "post", "tweet", "result", "node", "snippet", "toplevelcomment", "source"}
    | {"fields", "value", "core", "meta", "metadata", "commit", "properties", "doc", "inputs", "object"}
)
# How the columns of a repost's original begin: `retweet_user_id` is its `user_id`.
_OF_ORIGINAL = re.compile(
    r"(?:referencedtweets)?(?:retweet|repost|reblog)(?:ed)?(?:status|tweet|post)?(?:result)?"
)
_KEYS = {
    role: (*keys, *(name for name, its in local_words.COLUMNS.items() if its == role))
    for role, keys in (ROLES | HINTS).items()
}
_RANKS = {role: {key: keys.index(key) for key in keys} for role, keys in _KEYS.items()}
_KNOWN = frozenset[str]().union(*_RANKS.values())
# Where a role's column is blank, this many are tried in all. Another id would be of something else.
_TRIED = 3
_ONLY_ONE = ("id", "label", "title")

Names = Mapping[str, tuple[str, ...]]


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


@dataclass(frozen=True)
class Columns:
    """What the user says of a file. For a role, None means its usual names, and "" no column at all."""

    text: str | None = None
    id: str | None = None
    label: str | None = None
    encoding: str | None = None
    title: str | None = None
    date: str | None = None
    time: str | None = None
    zone: str | None = None
    author: str | None = None
    lang: str | None = None
    source: str | None = None
    url: str | None = None
    location: str | None = None
    geotag: str | None = None
    lat: str | None = None
    lon: str | None = None
    country: str | None = None
    region: str | None = None
    repost: str | None = None
    original: str | None = None
    edit: str | None = None
    person: str | None = None
    topic: str | None = None
    fold: str | None = None
    split: str | None = None
    date_order: str | None = None
    date_zone: str | None = None
    label_map: Sequence[str] | None = None

    @cached_property
    def chosen(self) -> tuple[tuple[str, str], ...]:
        """The roles that the user has spoken of, each with the name given."""
        return tuple((role, name) for role in ROLES if (name := getattr(self, role)) is not None)


class Layout(NamedTuple):
    """For each role the columns to try, and the same for a repost's original. `keys` has every column's."""

    names: Names
    original: Names
    keys: frozenset[str]


class Row:
    """A record by role. `values` has what each role's first filled column holds."""

    __slots__ = ("cells", "layout", "values")

    def __init__(self, fields: dict[str, Any], columns: Columns | None) -> None:
        self.cells = flatten(fields)
        chosen = columns.chosen if columns else ()
        for role, path in chosen:
            if "." in path and path not in self.cells and (found := follow(fields, path)):
                self.cells = self.cells | {path: found if role == "label" else found[0]}
        self.layout = _layout(tuple(self.cells), chosen)
        self.values = self.filled(self.layout.names)

    def filled(self, names: Names) -> dict[str, Any]:
        values = {}
        for role, tried in names.items():
            for name in tried:
                if (value := self.cells[name]) is not None and value != "":
                    values[role] = value
                    break
        return values

    def all(self, role: str) -> list[Any]:
        """What each of the role's filled columns holds."""
        cells = map(self.cells.get, self.layout.names.get(role, ()))
        return [value for value in cells if value not in (None, "")]


def find_columns(names: tuple[str, ...], columns: Columns | None) -> dict[str, str]:
    """For each role that one of `names` has, the best such name."""
    found = _layout(names, columns.chosen if columns else ()).names
    return {role: tried[0] for role, tried in found.items() if role in ROLES}


def missing_column(role: str, columns: Columns | None) -> str:
    """What to tell a user whose file has no column for a role."""
    if chosen := getattr(columns, role, None):
        return f"there is no column or field named {chosen!r}; check --{role}-column"
    return f"there is no column or field named {role!r}; in a file, name the right one with --{role}-column"


def key_of(name: str) -> str:
    """A column's name or path, bare and without wrappers: `user_id`, `User ID` and `data.user.id` are one."""
    *steps, last = _steps(name)
    return "".join(step for step in steps if step not in _WRAPPERS) + last


@lru_cache(maxsize=4096)
def _steps(name: str) -> tuple[str, ...]:
    return tuple(map(bare, re.split("[./]", name[:300])))


@lru_cache(maxsize=128)
def _layout(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Layout:
    keys = {name: key_of(name) for name in names}
    picked = {role: _named(name, keys) for role, name in chosen}
    found = _ranked(keys, picked.get("text"))
    if "text" in picked:
        found.pop("title", None)
    if "text" in found and "comment" in keys[found["text"][0]]:  # These are of what was commented on.
        found |= {"title": (), "id": tuple(name for name in found.get("id", ()) if keys[name] != "postid")}
    if "label" in picked:
        found |= {"annotations": (), "accepted": ()}
    if found.get("date", ())[1:]:  # `time` is the date only where nothing else is.
        found["date"] = tuple(name for name in found["date"] if keys[name] != "time")
    if "text" not in found | picked:  # Then `data` is a wrapper's list, and not Portuguese for the date.
        found["date"] = tuple(name for name in found.get("date", ()) if keys[name] != "data")
    found = {role: tried for role, tried in (found | picked).items() if tried}
    if "title" in found and "text" not in (found | picked) and found.keys() & {"id", "date", "author", "url"}:
        found["text"] = found.pop("title")
    original = {name: key[mark.end() :] for name, key in keys.items() if (mark := _OF_ORIGINAL.match(key))}
    return Layout(found, {} if "original" in picked else _ranked(original, None), frozenset(keys.values()))


def _named(chosen: str, keys: Mapping[str, str]) -> tuple[str, ...]:
    exact = [chosen] if chosen in keys else [name for name in keys if bare(name) == bare(chosen)]
    return tuple(exact or (name for name, key in keys.items() if key == bare(chosen)))[:1] if chosen else ()


def _ranked(keys: Mapping[str, str], text: tuple[str, ...] | None) -> dict[str, tuple[str, ...]]:
    """Columns beside the text come first, since a wrapper's own `id` and `created_at` are not the post's."""
    known = {name: key for name, key in keys.items() if key in _KNOWN}
    ranks = {role: {name: of[key] for name, key in known.items() if key in of} for role, of in _RANKS.items()}
    texts = [name for name in ranks["text"] if keys[name] not in LONG_TEXT]
    home = _steps(min(text or texts, key=lambda name: _wrappers(_steps(name)[:-1]), default=""))[:-1]

    def order(role: str, name: str) -> tuple[object, ...]:
        path = _steps(name)[:-1]
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(path, home, strict=False))))
        return keys[name] not in LONG_TEXT, -shared, _wrappers(path[shared:]), ranks[role][name], name != role

    return {
        role: tuple(sorted(tried, key=lambda name: order(role, name))[: 1 if role in _ONLY_ONE else _TRIED])
        for role, tried in ranks.items()
        if tried
    }


def _wrappers(path: Iterable[str]) -> int:
    return sum(step in _WRAPPERS for step in path)
