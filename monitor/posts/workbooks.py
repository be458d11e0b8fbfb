"""Excel workbooks, a row at a time."""

import re
import sqlite3
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import BadZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from monitor.posts.columns import Columns
from monitor.posts.post import Unreadable
from monitor.posts.record import BadFile, Record
from monitor.posts.tables import best_header, no_header, records_of

HEAD_ROWS = 30
MAX_UNPACKED_BYTES = 2_000_000_000
# Spreadsheets keep 15 digits of a number.
LARGEST_EXACT = 10**15
# How Excel writes a control character, such as the carriage return of a line break.
_ESCAPE = re.compile("_x(00[0-9A-F]{2})_")


def read_workbook(file: IO[bytes], columns: Columns) -> Iterator[Record | Unreadable]:
    """The rows of every visible sheet that has a text column. Raises BadFile if none has, or on damage."""
    if not file.seekable():
        raise BadFile("a workbook cannot be read from a pipe. Give the file's name")
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
            reader = _Reader(file, scratch)
            if sum(part.file_size for part in reader.archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BadFile(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Save it as CSV")
            with warnings.catch_warnings(action="ignore"):  # They are about styles, which we do not read.
                reader.read()
            yield from _read_sheets(reader.wb.worksheets, columns)
    except (BadZipFile, LookupError, SyntaxError, TypeError, ValueError, OSError, zlib.error) as error:
        raise BadFile(
            "it is a zip file but not a whole .xlsx workbook. Save it again, or, if it is a Twitter archive, "
            "unzip it and give data/tweets.js"
        ) from error


def _read_sheets(sheets: list[Any], columns: Columns) -> Iterator[Record | Unreadable]:
    found = False
    for sheet in sheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs state a wrong size, and rows past it would be lost.
        rows = enumerate(([_cell(value) for value in row] for row in sheet.iter_rows(values_only=True)), 1)
        head = list(islice(rows, HEAD_ROWS))
        if header := best_header(((number, cells, "") for number, cells in head), columns):
            found = True
            name = f"sheet {sheet.title!r} " if len(sheets) > 1 else ""
            width = len(header.names)
            body = (
                (f"{name}row {number}", (cells + [""] * width)[:width], "\t".join(cells))
                for number, cells in chain(head[header.line :], rows)
            )
            yield from records_of(body, header, columns)
    if not found:
        raise no_header(columns)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_EXACT:
        return str(int(value))
    if isinstance(value, float) and abs(value) >= LARGEST_EXACT:
        return f"{value:.14E}"
    return "" if value is None else str(value)


class _Reader(ExcelReader):
    """Keeps the table of shared strings, which holds every post's text, on disk and not in a list."""

    def __init__(self, file: IO[bytes], scratch: sqlite3.Connection) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self._scratch = scratch

    def read_strings(self) -> None:
        self._scratch.execute("CREATE TABLE strings (text)")
        if part := self.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as source:
                self._scratch.executemany("INSERT INTO strings VALUES (?)", _strings(source))
        self.shared_strings = _StringsOnDisk(self._scratch)  # type: ignore[assignment]


def _strings(source: IO[bytes]) -> Iterator[tuple[str]]:
    events = iterparse(source, ("start", "end"))
    _, root = next(events)
    for event, node in events:
        if event == "end" and node.tag == f"{{{SHEET_MAIN_NS}}}si":
            text: Any = Text.from_tree(node)
            yield (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text.content),)
            root.clear()


class _StringsOnDisk:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch

    def __getitem__(self, index: int) -> str:
        return str(
            self._scratch.execute("SELECT text FROM strings WHERE rowid = ?", (index + 1,)).fetchone()[0]
        )
