"""Tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from operator import eq
from typing import NamedTuple

from monitor.posts.columns import Columns, find_columns, missing_column
from monitor.posts.fields import BadMessage, Fields
from monitor.posts.messages import unreadable
from monitor.posts.nesting import bare, unpacked
from monitor.posts.post import Unreadable
from monitor.posts.record import PIECE_LENGTH, BadFile, Record, decoded, raw_bytes, whole_lines
from monitor.posts.roles import OF_LABELS

SEPARATORS = ",;\t|"
MAX_ROW_LINES = 2_000
# In a table of one column nothing separates, so an unquoted comma stays in its text.
_NO_SEPARATOR = "\ud800"
# How R, pandas, databases and Excel write "no value". As an id, one of these would merge posts.
_NO_VALUE = frozenset({"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "#REF!", "#VALUE!"})
# Columns in which a table that was made from JSON holds a whole object or list.
_PACKED = (
    "user",
    "author",
    "account",
    "place",
    "geo",
    "coordinates",
    "langs",
    "retweetedtweet",
    "retweetedstatus",
)
_RULE = re.compile(r"[-=_\s]*")


class Header(NamedTuple):
    """`roles` counts the names that we know. `line` counts from 1."""

    roles: int
    line: int
    names: tuple[str, ...]
    separator: str = ","


def best_header(candidates: Iterable[tuple[int, Sequence[str], str]], columns: Columns) -> Header | None:
    """Of rows (line, cells, separator), the first that names the text and the most other known columns."""
    headers = [
        Header(len(found), line, tuple(cells), separator if len(cells) > 1 else _NO_SEPARATOR)
        for line, cells, separator in candidates
        if "text" in (found := find_columns(tuple(cells), columns))
    ]
    return max(headers, key=lambda header: (header.roles, -header.line, len(header.names)), default=None)


def find_header(head: Sequence[str], columns: Columns) -> Header | None:
    """The header among a text file's first lines."""
    return best_header(
        (
            (number, next(csv.reader([line], delimiter=separator)), separator)
            for number, line in enumerate(head, 1)
            if len(line) < PIECE_LENGTH
            for separator in SEPARATORS
        ),
        columns,
    )


def no_header(columns: Columns) -> BadFile:
    return BadFile(f"{missing_column('text', columns)}. The table needs a header row near its top")


def read_table(pieces: Iterable[str], header: Header, columns: Columns) -> Iterator[Record | Unreadable]:
    """A record for each row under the header. Raises BadFile if the file is in another encoding."""
    lines = ((number, decoded(line, number)) for number, line in enumerate(whole_lines(pieces), 1))
    rows = _split_rows((each for each in lines if each[0] > header.line), header)
    return records_of(rows, header, columns)


def records_of(
    rows: Iterable[tuple[str, Sequence[str] | BadMessage, str]], header: Header, columns: Columns
) -> Iterator[Record | Unreadable]:
    """Records from rows (position, cells, source text), without empty rows, rules and repeated headers."""
    names = tuple(name.strip() for name in header.names)
    found = find_columns(names, columns)
    for role, name in columns.chosen:
        if name and role not in found and role not in OF_LABELS:
            raise BadFile(missing_column(role, columns))
    for role in ("text", "id", "label"):
        if role in found and names.count(found[role]) > 1:
            raise BadFile(f"two columns are named {found[role]!r}. Rename one")
    text_name, text_index = found["text"], names.index(found["text"])
    packed = [name for name in names if bare(name) in _PACKED]
    heading = list(map(bare, names))
    for position, cells, source in rows:
        if isinstance(cells, BadMessage):
            yield unreadable(cells, position, raw_bytes(source))
        elif all(map(_RULE.fullmatch, cells)) or _repeats(cells, heading):
            continue
        elif len(cells) <= text_index or any(cell.strip() for cell in cells[len(names) :]):
            detail = f"the row has {len(cells)} cells and the header {len(names)}"
            hint = "; put quotes around a text that holds the separator" if len(cells) > len(names) else ""
            yield unreadable(BadMessage("bad_row", detail + hint), position, raw_bytes(source))
        else:
            values = ("" if value in _NO_VALUE else value for value in map(str.strip, cells))
            fields: Fields = dict.fromkeys(names, "") | dict(zip(names, values, strict=False))
            fields |= {name: unpacked(fields[name]) for name in packed}
            if fields[text_name] or "title" not in found:
                fields[text_name] = cells[text_index]
            yield Record(fields, position, raw_bytes(source), is_row=True)


def _repeats(cells: Sequence[str], heading: Sequence[str]) -> bool:
    return len(cells) == len(heading) > 1 and all(map(eq, map(bare, cells), heading))


def _split_rows(
    lines: Iterator[tuple[int, str]], header: Header
) -> Iterator[tuple[str, Sequence[str] | BadMessage, str]]:
    """Rows by the rules of CSV. Broken quoting costs one line: those that it swallowed are read again."""
    spaced = len(header.names) > 1 and all(name.startswith(" ") for name in header.names[1:])
    unread: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while len(taken) < MAX_ROW_LINES and (line := unread.popleft() if unread else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        cells: Sequence[str] | BadMessage | None
        try:
            cells = next(
                csv.reader(feed(), delimiter=header.separator, strict=True, skipinitialspace=spaced), None
            )
            if len(taken) > 1 and all(_is_bare_tsv_row(line, header) for _, line in taken):
                raise csv.Error  # Two posts' stray quotes have paired up.
        except csv.Error:
            unread.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = _loosely(taken[0][1].rstrip("\r\n"), header)
        if cells is None:
            return
        yield f"line {taken[0][0]}", cells, "".join(line for _, line in taken)


def _is_bare_tsv_row(line: str, header: Header) -> bool:
    """Many programs write TSV without quoting. A line inside a quoted cell seldom has a whole row's tabs."""
    return header.separator == "\t" and line.count("\t") == len(header.names) - 1


def _loosely(line: str, header: Header) -> Sequence[str] | BadMessage:
    """A line whose quotes are not CSV's: spaces follow the last one, or they are part of the text."""
    if len(line) > csv.field_size_limit():
        return BadMessage("too_large", f"the row is longer than {csv.field_size_limit():,} characters")
    try:
        return next(csv.reader([line.rstrip()], delimiter=header.separator, strict=True))
    except csv.Error:
        cells = line.split(header.separator)
    if len(cells) == len(header.names) and (header.separator == "\t" or line.count('"') % 2 == 0):
        return cells
    return BadMessage("bad_row", 'a quote is not closed; inside quotes, write a quote as ""')
