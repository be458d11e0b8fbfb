"""Opening a user's file, and telling its format from its name and its first lines."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from monitor.errors import UserError
from monitor.posts import json_files, tables
from monitor.posts.columns import Columns
from monitor.posts.post import Unreadable
from monitor.posts.record import (
    PIECE_LENGTH,
    WRONG_ENCODING,
    BadFile,
    Record,
    decoded,
    raw_bytes,
    whole_lines,
)

HEAD_LINES = 30
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx or CSV",
    b"PAR1": "a Parquet file. Export it as JSON Lines or CSV",
    b"%PDF-": "a PDF. Give the posts as JSON Lines, CSV or .xlsx",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
}

Records = Iterator[Record | Unreadable]


def name_of(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def is_stored(path: Path) -> bool:
    """Whether it can be read twice, and no one waits for each post. A pipe cannot."""
    return str(path) != "-" and path.is_file()


def read_records(path: Path, columns: Columns) -> Records:
    """The records in order, each as soon as it has arrived. Raises UserError if the file is unusable."""
    try:
        with ExitStack() as stack:
            yield from _read(path, columns, stack)
    except BadFile as error:
        raise UserError(f"Cannot read {name_of(path)}: {error}.") from None
    except UnicodeError:
        raise UserError(f"Cannot read {name_of(path)}: it {WRONG_ENCODING}.") from None
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise UserError(f"Cannot read {name_of(path)}: its gzip data is damaged or cut short.") from None
    except OSError as error:
        raise UserError(f"Cannot read {name_of(path)}: {error.strerror or error}.") from None


def _read(path: Path, columns: Columns, stack: ExitStack) -> Records:
    # Not sys.stdin.buffer: a thread that waits on it holds a lock which Python needs in order to exit.
    piped = str(path) == "-"
    source = sys.stdin.fileno() if piped else path
    file: Any = stack.enter_context(open(source, "rb", PIECE_LENGTH, closefd=not piped))  # noqa: SIM115
    live = not file.seekable()
    if file.peek().startswith(GZIP):
        file = stack.enter_context(gzip.GzipFile(fileobj=file))
    arrived = file.peek(PIECE_LENGTH)
    if arrived.startswith(ZIP):
        from monitor.posts.workbooks import read_workbook  # Importing openpyxl takes a fifth of a second.

        return read_workbook(file, columns)
    for magic, kind in UNSUPPORTED.items():
        if arrived.startswith(magic):
            raise BadFile(f"it is {kind}")
    try:
        text = io.TextIOWrapper(file, columns.encoding or "utf-8-sig", "surrogateescape", newline="")
    except LookupError:
        raise BadFile(f"--encoding {columns.encoding} is unknown. Try utf-8, cp1252 or utf-16") from None
    stack.enter_context(text)
    pieces = iter(partial(text.readline, PIECE_LENGTH), "")
    # A live pipe is judged by the lines that have arrived, so that its first post does not wait for more.
    head = _head(pieces, min(arrived.count(b"\n"), HEAD_LINES) if live else HEAD_LINES)
    return _read_text(head, chain(head, pieces), Path(path.name.lower().removesuffix(".gz")).suffix, columns)


def _head(pieces: Iterator[str], count: int) -> list[str]:
    """`count` pieces, and then as many as it takes to reach one that is not blank."""
    head: list[str] = []
    size = 0
    for piece in islice(pieces, PIECE_LENGTH):
        head.append(piece if head else piece.removeprefix("\ufeff"))
        size += len(piece.strip())
        if size and (len(head) >= count or size >= 4 * PIECE_LENGTH):
            break
    return head


def _read_text(head: list[str], pieces: Iterator[str], suffix: str, columns: Columns) -> Records:
    lines = list(whole_lines(head))
    first = next((line.strip() for line in lines if line.strip()), "")
    objects = any(map(json_files.is_object, lines))
    if not objects and first.count("\0") > len(first) / 4:
        raise BadFile(f"it {WRONG_ENCODING}")
    if first and json_files.is_document(lines) and not (first.startswith('["') and suffix == ".txt"):
        return json_files.read_document(pieces, columns)
    if not first or first.startswith('{"') or (objects and suffix not in TABLE_SUFFIXES):
        return json_files.read_lines(pieces, columns)
    if any(line.startswith("data:") for line in lines) and first.startswith(("event:", ":")):
        return _server_events(pieces)
    header = tables.find_header(lines, columns)
    if header and (suffix in TABLE_SUFFIXES or _is_surely_header(header, columns)):
        return tables.read_table(pieces, header, columns)
    if suffix in JSON_SUFFIXES:
        return json_files.read_lines(pieces, columns)
    if suffix in TABLE_SUFFIXES or columns.text:
        for number, line in enumerate(lines, 1):
            decoded(line, number)
        raise tables.no_header(columns)
    return _plain_lines(pieces, columns)


def _is_surely_header(header: tables.Header, columns: Columns) -> bool:
    """Where the name does not say "table", a post such as "Tweet, tweet!" must not pass for a header."""
    one_word_names = all(len(name.split()) <= 1 and not name.startswith(" ") for name in header.names)
    return header.roles > 1 or bool(columns.text) or (header.line == 1 and one_word_names)


def _plain_lines(pieces: Iterable[str], columns: Columns) -> Records:
    """A post a line. A pipe that began with noise turns out to be JSON Lines at its first object."""
    is_json = False
    for number, line in enumerate(whole_lines(pieces), 1):
        if line.isspace():
            continue
        line = line.rstrip("\r\n")
        if is_json := is_json or json_files.is_object(line):
            yield from json_files.read_object(line, f"line {number}", columns)
        else:
            yield Record({"text": decoded(line, number)}, f"line {number}", raw_bytes(line), is_row=True)


def _server_events(pieces: Iterable[str]) -> Records:
    """A saved Mastodon stream, which gives each event one `event:` line and one `data:` line."""
    event = ""
    for number, line in enumerate(whole_lines(pieces), 1):
        field, _, value = line.partition(":")
        if field == "event":
            event = value.strip()
        elif field == "data":
            yield Record({"event": event, "payload": value.strip()}, f"line {number}", raw_bytes(line))
