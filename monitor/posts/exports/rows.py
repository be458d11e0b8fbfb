"""A row or an object of an export, as a post."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime

from monitor.posts import bluesky, twitter
from monitor.posts.columns import Columns, Row
from monitor.posts.exports.calendar import Calendar
from monitor.posts.exports.networks import TELEGRAM, TWITTER, link_on, network_of
from monitor.posts.exports.wording import GONE, with_embeds, wording
from monitor.posts.fields import Fields, checked_text, warn
from monitor.posts.languages import tag_among
from monitor.posts.links import tweet_in
from monitor.posts.plain import canonical_post, derived_id, exact_id, post_of, require_columns
from monitor.posts.post import Message, Post
from monitor.posts.record import Record
from monitor.posts.reposts import RETWEET, as_echo
from monitor.posts.roles import OF_LABELS

REMEMBERED_IDS = 10_000

# How tools shield a number from spreadsheets, as in x123, "123" and ID:123, and how pandas writes 123.
_SHIELDED = re.compile(r"""(?:x|ID: ?|=?["']+)(\d+)["']*""")
_WITH_POINT = re.compile(r"(\d+)\.0")
_ZEROED = re.compile(r"\d{15}0{3,}")
_NO_ID = re.compile(r"(?:0|-1)(?:\.0)?|none|false|nan|null|\\N|-", re.IGNORECASE)
_REPOST_KINDS = ("retweet", "retweeted", "repost", "reposted", "reblog", "rt")
_OWN = {*Post.__slots__, *OF_LABELS}
_ROUNDED = (
    "An id ends in zeros after its 15th digit, so a spreadsheet may have rounded it. Posts that "
    "share such an id are kept apart. To keep the real ids, import that column as text."
)
_DEGREES = re.compile(r"-?\d+(?:\.\d+)?")


class Export:
    """Reads one file's records. `taken` has the columns of each role so far. See Calendar for `all_dates`."""

    def __init__(self, columns: Columns, all_dates: Callable[[], Iterable[object]] = tuple) -> None:
        self.taken: dict[str, tuple[str, ...]] = {}
        self._columns = columns
        self._calendar = Calendar(columns.date_order, columns.date_zone, all_dates)
        self._last_layout: object = None
        self._plain_names: set[str] | None = None
        self._doubtful: OrderedDict[str, int] = OrderedDict()

    def read(self, record: Record, place: object) -> list[Message]:
        """The record's post, unless it is a bare picture or was removed. Raises BadMessage."""
        position, as_before = record.position, record.fields.keys() == self._plain_names
        if as_before and (post := canonical_post(record.raw, position, self._date)):
            return [post]
        row = Row(record.fields, self._columns)
        require_columns(row, self._columns)
        values, network = row.values, network_of(row)
        plain = not record.is_row and not self._columns.title and _is_plain(row, network)
        if row.layout is not self._last_layout:
            self._note_columns(row, plain)
        date = self._calendar.read(row.all("date"), values.get("time"), values.get("zone"), position)
        if plain:
            self._plain_names = None if self._columns.chosen else set(record.fields)
            return [post_of(values, date, position, place)]

        own = _mended(row, network, record)
        if not own["text"].strip() and (values.get("text") in GONE or (network and not record.is_row)):
            return []
        post = post_of(own, date, position, place)
        original = _original(row, own, network, record)
        if original.get("id"):
            date = self._date(original["date"], position) if "date" in original else date
            return [post_of(original, date, position, place)]
        if original or _is_echo(row, post):
            post = as_echo(post)
        elif "versions" in values and (versions := re.findall(r"\d+", str(values["versions"]))):
            post = replace(post, id=twitter.first_version(post.id, versions[0]), edit=versions[0] != post.id)
        if zeroed := _ZEROED.fullmatch(post.id):
            warn(_ROUNDED, position)
        from_link = "id" not in values and post.id.isdecimal()
        return [self._kept_apart(post, place) if zeroed or from_link else post]

    def _date(self, date: object, position: str) -> datetime | None:
        return self._calendar.read([date], None, None, position)

    def _note_columns(self, row: Row, plain: bool) -> None:
        self._last_layout, names = row.layout, dict(row.layout.names)
        if "id" in row.layout.original:
            names["original"] = row.layout.original["id"]
        if plain:
            names.pop("title", None)
        self.taken = names | self.taken

    def _kept_apart(self, post: Post, place: object) -> Post:
        """A rounded id, or one from a link that may be the thread's, is only for its first text."""
        shared = self._doubtful.setdefault(post.id, hash(post.text)) != hash(post.text)
        if len(self._doubtful) > REMEMBERED_IDS:
            self._doubtful.popitem(last=False)
        return replace(post, id=derived_id(post.text, place)) if shared else post


def _mended(row: Row, network: str | None, record: Record) -> Fields:
    """The row's values as those of a plain post."""
    values = row.values
    # A person's span counts characters in the text as the file has it, and our own labels are mended already.
    if "person" in values or ("label" in row.cells and row.cells.keys() <= _OWN):
        text = checked_text(values.get("text"))
    else:
        text = wording(values, network, record.is_row and len(row.cells) > 1)
    if network == bluesky.SOURCE and not record.is_row:
        text = with_embeds(text, row, record.fields)
    post_id = _id(values.get("id"), network, record.position)
    url = link_on(network, row, post_id)
    if url and (not post_id or _ZEROED.fullmatch(post_id)):
        post_id = tweet_in(url) or post_id
    # Each Telegram chat numbers its messages from 1, so it is a source of its own.
    source = f"{network}/{values['chat']}" if network == TELEGRAM and "chat" in values else network
    mended = {"id": post_id, "text": text, "url": url, "source": source or values.get("source")}
    mended |= {"author": _author(values, network), "lang": tag_among(values.get("lang"))}
    if row.layout.names.get("repost") == ("retweet",) and str(values.get("repost")).isdecimal():
        mended["repost"] = False  # It is a count.
    return values | mended | _point(values, network)


def _original(row: Row, own: Fields, network: str | None, record: Record) -> Fields:
    """The values of the post that this one reposts, if the row names one. A damaged id is None."""
    original = row.filled(row.layout.original)
    named = original.get("id") or row.values.get("original")
    if named is None or _NO_ID.fullmatch(str(named)):
        return {}
    post_id = tweet_in(str(named)) or _id(named, network, record.position)
    mended = {
        "id": None if _ZEROED.fullmatch(post_id or "") else post_id,
        "text": wording(original, network, record.is_row) or RETWEET.sub("", own["text"]),
        "author": _author(original, network),
    }
    return (
        original
        | _point(original, network)
        | mended
        | {"source": own["source"], "lang": own["lang"], "repost": True}
    )


def _is_plain(row: Row, network: str | None) -> bool:
    """Whether a JSON object is a plain post, whose text and source stay exactly as given."""
    given, names = row.values.get("source"), row.layout.names
    if "title" in row.values:  # A plain post ignores it, so it counts only beside another tool's names.
        foreign = any(names[role][0] not in _OWN for role in ("id", "date", "author", "url") if role in names)
        if foreign or "text" not in row.values:
            return False
    unmarked = network is None or (network == str(given).lower() and not row.layout.original)
    return names["text"][0] == "text" and (unmarked or row.cells.keys() <= _OWN)


def _is_echo(row: Row, post: Post) -> bool:
    """Our own column `repost` says that the id is the original's. Other tools' marks do not."""
    if post.repost and row.layout.names["repost"][0] == "repost":
        return False
    marks = (*row.all("repost"), *row.all("kind"))
    return (
        post.repost
        or bool(RETWEET.match(post.text))
        or any(str(mark).lower() in _REPOST_KINDS for mark in marks)
    )


def _id(value: object, network: str | None, position: str) -> str | None:
    post_id = exact_id(value, position) or ""
    number = _WITH_POINT.fullmatch(post_id) or (network in TWITTER and _SHIELDED.fullmatch(post_id))
    return number[1] if number else post_id or None


def _author(values: Fields, network: str | None) -> object:
    author = values.get("author")
    if network == bluesky.SOURCE and not author and str(values.get("id")).startswith("at://"):
        return values["id"].split("/")[2]
    if network in TWITTER and _SHIELDED.fullmatch(str(values.get("id"))):
        author = number[1] if (number := _SHIELDED.fullmatch(str(author))) else author
    return None if str(author).removeprefix("u/") in GONE else author


def _point(values: Fields, network: str | None) -> Fields:
    """Coordinates in one cell. GeoJSON and Twitter have the longitude first, and others' order is unknown."""
    cell = values.get("point") or (network in TWITTER and values.get("tweet_point"))
    degrees = _DEGREES.findall(str(cell)[:200]) if cell and "lat" not in values else ()
    return {"lon": degrees[0], "lat": degrees[1]} if len(degrees) == 2 else {}
