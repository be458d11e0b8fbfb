"""A user's file, as a stream of posts."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import structlog

from monitor.errors import UserError
from monitor.posts.columns import Columns, Row, missing_column
from monitor.posts.exports.rows import Export
from monitor.posts.fields import Fields
from monitor.posts.formats import is_stored, name_of, read_records
from monitor.posts.messages import interpret
from monitor.posts.post import Message, Post, Unreadable
from monitor.posts.record import Record
from monitor.posts.reposts import without_echoes
from monitor.posts.roles import OF_LABELS, ROLES

__all__ = ["Columns", "read_entries", "read_messages"]

log = structlog.get_logger()


def read_messages(path: Path, columns: Columns = Columns()) -> Iterator[Message]:
    """The file's messages, each as soon as it has arrived, without echoes; "-" is standard input.

    A bad line or row is one Unreadable, and the rest is read. Raises UserError, perhaps after some messages,
    if the file as a whole is unusable.
    """
    messages = (message for message, _, _ in read_entries(path, columns))
    return without_echoes(messages, wait=is_stored(path))


def read_entries(path: Path, columns: Columns) -> Iterator[tuple[Message, Fields, str]]:
    """Every message in order, echoes too, with the fields of its record and its position."""
    export = Export(columns, partial(_dates_in, path, columns))
    named = [role for role, name in columns.chosen if name and role not in OF_LABELS]
    first_problem, usable, logged = None, False, 0
    # Records are counted, not lines, so that a title or empty rows change no derived id.
    for place, record in enumerate(read_records(path, columns)):
        if isinstance(record, Unreadable):
            first_problem = first_problem or record
            yield record, {}, record.position
            continue
        messages = interpret(record, partial(export.read, record, place), networks=not named)
        if len(export.taken) > logged:
            logged = len(export.taken)
            taken = {role: " or ".join(export.taken[role]) for role in ROLES if role in export.taken}
            log.info(
                "reading columns", file=name_of(path), **{f"{role}_column": taken[role] for role in taken}
            )
        for message in messages:
            if isinstance(message, Unreadable):
                first_problem = first_problem or message
            elif not usable:
                usable = True
                if not logged and isinstance(message, Post):
                    log.info("reading a network's messages", file=name_of(path), source=message.source)
            yield message, record.fields, record.position
    if first_problem and not usable:
        raise UserError(
            f"No post in {name_of(path)} can be read. At {first_problem.position}: {first_problem.detail}."
        )
    if logged and (absent := [role for role in named if role not in export.taken]):
        raise UserError(f"In {name_of(path)} {missing_column(absent[0], columns)}.")


def _dates_in(path: Path, columns: Columns) -> Iterator[object]:
    with suppress(UserError):  # The first reading reports it, after the posts that come before it.
        for record in read_records(path, columns) if is_stored(path) else ():
            if isinstance(record, Record):
                yield from Row(record.fields, columns).all("date")
