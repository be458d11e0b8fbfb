"""A file's unit of reading: one JSON object, row or line."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from monitor.posts.fields import Fields

# Above the limit for a message, because a page of 500 posts with its expansions takes several megabytes.
MAX_RECORD_LENGTH = 16_000_000
PIECE_LENGTH = 65_536


class Record(NamedTuple):
    """`is_row` marks a table's row or a plain line: all its values are text, and it is no network's JSON."""

    fields: Fields
    position: str
    raw: bytes
    is_row: bool = False


class BadFile(Exception):
    """The file as a whole is unusable. The message names the cause and the remedy, but not the file."""


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Lines from their pieces. One past the limit is cut just above it, so memory stays bounded."""
    parts: list[str] = []
    for piece in pieces:
        if len(parts) * PIECE_LENGTH <= MAX_RECORD_LENGTH:
            parts.append(piece)
        if piece.endswith(("\n", "\r")):
            yield "".join(parts)
            parts.clear()
    if parts:
        yield "".join(parts)


def raw_bytes(text: str) -> bytes:
    """Text as UTF-8, with the bytes that could not be decoded as they were."""
    return text.encode(errors="surrogateescape")


def decoded(line: str, number: int) -> str:
    """The line unchanged. Raises BadFile if it held bytes that the file's encoding lacks."""
    try:
        line.encode()
    except UnicodeEncodeError:
        raise BadFile(f"line {number} {WRONG_ENCODING}") from None
    return line


WRONG_ENCODING = (
    "is not text in the expected encoding (UTF-8 unless told otherwise). Name the file's encoding with "
    "--encoding: Excel writes cp1252 for “CSV” and utf-16 for “Unicode Text”"
)
