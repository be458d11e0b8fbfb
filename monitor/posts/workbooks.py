"""Excel workbooks, a row at a time."""

import re
import sqlite3
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any, cast
from zipfile import BadZipFile

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

from monitor.posts.columns import Columns
from monitor.posts.fields import whole_characters
from monitor.posts.post import Unreadable
from monitor.posts.record import BadFile, Record
from monitor.posts.tables import best_header, no_header, records_of
from monitor.posts.workbook_parts import MAX_ITEM_BYTES, Parts, refusal

HEAD_ROWS = 30
MAX_COLUMNS = 16_384
# Spreadsheets keep 15 digits of a number.
LARGEST_EXACT = 10**15
# How a workbook writes what XML cannot hold: a line break's carriage return, or each half of an emoji.
_ESCAPE = re.compile("_x(00[0-9A-F]{2}|D[89A-F][0-9A-F]{2})_")
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError)
_WRONG_SHAPE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)

# A row's number, and its cells that hold something, by their place from 0.
Row = tuple[int, dict[int, str]]


def read_workbook(file: IO[bytes], columns: Columns) -> Iterator[Record | Unreadable]:
    """The rows of every visible sheet that has a text column. Raises BadFile if none has, or on damage."""
    if not file.seekable():
        raise BadFile("a workbook cannot be read from a pipe. Give the file's name")
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
            yield from _read_sheets(_Workbook(file, scratch), columns)
    except _DAMAGE + _WRONG_SHAPE as error:
        raise BadFile(
            "it is a zip file but not a whole .xlsx workbook. Save it again, or, if it is a Twitter archive, "
            "unzip it and give data/tweets.js"
        ) from error


def _read_sheets(book: "_Workbook", columns: Columns) -> Iterator[Record | Unreadable]:
    found = False
    for part, sheet in book.sheets.items():
        if sheet.state != "visible":
            continue
        rows = book.rows(part)
        head = list(islice(rows, HEAD_ROWS))
        candidates = ((number, _spread(cells, max(cells) + 1), "") for number, cells in head)
        if header := best_header(candidates, columns):
            found = True
            name = f"sheet {sheet.name!r} " if len(book.sheets) > 1 else ""
            body = (
                (f"{name}row {number}", _spread(cells, len(header.names)), "\t".join(cells.values()))
                for number, cells in chain(head, rows)
                if number > header.line
            )
            yield from records_of(body, header, columns)
    if not found:
        raise no_header(columns)


def _spread(cells: dict[int, str], width: int) -> list[str]:
    return [cells.get(place, "") for place in range(width)]


class _Workbook:
    """Reads only what gives cells their values. openpyxl's own loader holds every part, whatever its size."""

    def __init__(self, file: IO[bytes], scratch: sqlite3.Connection) -> None:
        reader: Any = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
        self._parts = reader.archive = Parts(file)
        with warnings.catch_warnings(action="ignore"):  # They are about how the workbook looks.
            reader.read_manifest()
            reader.read_workbook()
            apply_stylesheet(self._parts, reader.wb)  # Only its style tells a date from a number.
            self.sheets = {
                link.target: sheet
                for sheet, link in reader.parser.find_sheets()
                if link.target in self._parts.NameToInfo and "chartsheet" not in link.Type
            }
        self._book = reader.wb
        self._strings = _StringsOnDisk(scratch)
        if table := reader.package.find(SHARED_STRINGS):
            self._strings.fill(self._parts.items(table.PartName[1:], "sst", "si"))

    def rows(self, part: str) -> Iterator[Row]:
        """The sheet's rows that hold something."""
        book, parse = self._book, cast(Any, WorkSheetParser)
        parser = parse(None, self._strings, True, book.epoch, book._date_formats, book._timedelta_formats)
        number = 0
        for row in self._parts.items(part, "sheetData", "row"):
            number, parser.col_counter = int(float(row.get("r", number + 1))), 0
            cells, size = {}, 0
            for cell in map(parser.parse_cell, row):
                if text := _text(cell["value"]):
                    cells[cell["column"] - 1] = text
                if cell["column"] > MAX_COLUMNS or (size := size + len(text)) > MAX_ITEM_BYTES:
                    raise refusal(
                        f"row {number} has over {MAX_COLUMNS:,} columns or {MAX_ITEM_BYTES:,} characters"
                    )
            if cells:
                yield number, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < LARGEST_EXACT:
        return str(int(value))
    if isinstance(value, float) and abs(value) >= LARGEST_EXACT:
        return f"{value:.14E}"
    return "" if value is None else str(value)


class _StringsOnDisk:
    """The table of shared strings, which holds every post's text."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        scratch.execute("CREATE TABLE strings (text)")

    def fill(self, items: Iterator[Any]) -> None:
        texts = (cast(Text, Text.from_tree(item)).content for item in items)
        unescaped = (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) for text in texts)
        self._scratch.executemany("INSERT INTO strings VALUES (?)", zip(map(whole_characters, unescaped)))

    def __getitem__(self, index: int) -> str:
        return str(
            self._scratch.execute("SELECT text FROM strings WHERE rowid = ?", (index + 1,)).fetchone()[0]
        )
