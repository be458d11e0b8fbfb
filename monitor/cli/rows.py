"""A file of posts in, and JSON Lines out, for the commands that answer post by post."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from monitor.errors import UserError
from monitor.posts.columns import Columns, find_columns

if TYPE_CHECKING:
    from monitor.posts.post import Post

BATCH = 1024


class Row(NamedTuple):
    """An unreadable row has an `error` and an empty post, so that the output lines up with the input."""

    post: "Post"
    error: str | None = None


def batches_of(file: Path, columns: Columns, doing: str) -> Iterator[list[Row]]:
    """Reads the first batch at once, so that a wrong file is refused before any model loads."""
    rows = _rows(file, columns)
    first = list(islice(rows, BATCH))
    return _batches(chain(first, rows), doing)


def print_lines(lines: Iterable[object]) -> None:
    """Exits 0 if the reader has gone, as `monitor run` does. Raises UserError for a full disk."""
    try:
        print("".join(json.dumps(line) + "\n" for line in lines), end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at its exit.
        if isinstance(error, BrokenPipeError):
            raise typer.Exit from None
        raise UserError(f"Cannot write the results: {error.strerror}. Send them elsewhere.") from error


def _batches(rows: Iterator[Row], doing: str) -> Iterator[list[Row]]:
    import structlog

    from monitor.progress import Ticker

    ticker, done = Ticker(), 0
    while batch := list(islice(rows, BATCH)):
        yield batch
        done += len(batch)
        if ticker.due():
            structlog.get_logger().info(doing, posts=done)


def _rows(file: Path, columns: Columns) -> Iterator[Row]:
    import structlog

    from monitor.posts.fields import optional
    from monitor.posts.files import read_entries
    from monitor.posts.post import Post, Unreadable

    for message, fields, position in read_entries(file, columns):
        if isinstance(message, Post):
            yield Row(message)
        elif isinstance(message, Unreadable):
            structlog.get_logger().warning("unreadable post", position=position, cause=message.detail)
            column = find_columns(tuple(fields), columns).get("id")
            yield Row(Post((column and optional(fields[column])) or position, ""), message.reason)
