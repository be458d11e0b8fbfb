"""A user's file, as a stream of posts."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from monitor.errors import UserError
from monitor.posts.messages import parse_message
from monitor.posts.post import Message


@dataclass(frozen=True)
class Columns:
    """The user's names for columns, and the file's encoding. None means the usual ones."""

    text: str | None = None
    id: str | None = None
    label: str | None = None
    encoding: str | None = None


def read_messages(path: Path, columns: Columns = Columns()) -> Iterator[Message]:
    """The file's messages, in order; "-" is standard input. Raises UserError if the file is unusable."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            for number, line in enumerate(file, 1):
                yield from parse_message(line, f"line {number}")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
