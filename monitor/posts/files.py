"""A user's file, as a stream of posts."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from monitor.errors import UserError
from monitor.posts import twitter
from monitor.posts.columns import Columns
from monitor.posts.fields import BadMessage, Fields, warn
from monitor.posts.formats import name_of, read_records
from monitor.posts.languages import language_of
from monitor.posts.messages import interpret, unreadable
from monitor.posts.plain import derived_id, plain_post
from monitor.posts.post import Message, Unreadable
from monitor.posts.record import Record

__all__ = ["Columns", "read_entries", "read_messages"]

REMEMBERED_IDS = 10_000
# A file that holds nothing but these is the wrong file, or needs an option.
_WRONG_FILE = ("no_text", "bad_encoding", "bad_json")
_ZEROED = re.compile(r"\d{15}0{3,}")
_WITH_POINT = re.compile(r"\d+\.0")


def read_messages(path: Path, columns: Columns = Columns()) -> Iterator[Message]:
    """The file's messages in order, each as soon as it has arrived; "-" is standard input.

    A bad line or row is one Unreadable, and the rest is read. Raises UserError, perhaps after some messages,
    if the file as a whole is unusable.
    """
    return (message for message, _, _ in read_entries(path, columns))


def read_entries(path: Path, columns: Columns) -> Iterator[tuple[Message, Fields, str]]:
    """As `read_messages`, each with the fields of its record and its position."""
    first_problem = None
    usable = False
    zeroed: OrderedDict[str, int] = OrderedDict()
    # Records are counted, not lines, so that a title or empty rows change no derived id.
    for place, record in enumerate(read_records(path, columns)):
        if isinstance(record, Unreadable):
            messages: list[Message] = [record]
        elif record.is_row:
            messages = _read_row(record, place, columns, zeroed)
        else:
            messages = interpret(record.fields, record.position, record.raw, place, columns)
        usable = usable or not messages
        for message in messages:
            if isinstance(message, Unreadable) and message.reason in _WRONG_FILE:
                first_problem = first_problem or message
            else:
                usable = True
            yield message, {} if isinstance(record, Unreadable) else record.fields, record.position
    if first_problem and not usable:
        raise UserError(
            f"No post in {name_of(path)} can be read. At {first_problem.position}: {first_problem.detail}."
        )


def _read_row(record: Record, place: int, columns: Columns, zeroed: OrderedDict[str, int]) -> list[Message]:
    """A row's post, with what a spreadsheet did to its id made harmless. `zeroed` maps such ids to texts."""
    try:
        post = plain_post(record.fields, record.position, place, columns)
        if _WITH_POINT.fullmatch(post.id):
            post = replace(post, id=post.id.removesuffix(".0"))
        if post.lang and not language_of(post.lang):
            post = replace(post, lang=None)
        if _ZEROED.fullmatch(post.id):
            warn(
                "An id ends in zeros after its 15th digit, so a spreadsheet may have rounded it. Posts that "
                "share such an id are kept apart. To keep the real ids, import that column as text.",
                record.position,
            )
            if zeroed.setdefault(post.id, hash(post.text)) != hash(post.text):
                post = replace(post, id=derived_id(post.text, place))
            if len(zeroed) > REMEMBERED_IDS:
                zeroed.popitem(last=False)
        return (
            twitter.read_twarc_row(record.fields, post) if twitter.TWARC_CSV_MARK in record.fields else [post]
        )
    except BadMessage as error:
        return [unreadable(error, record.position, record.raw)]
