"""Rows as CSV, xlsx or JSON Lines, in flat memory. In a spreadsheet, text stays text."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from typing import BinaryIO

from monitor.delivery.output import printable
from monitor.posts.cells import guard_cell

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}
SHEET_ROWS = 1_048_575  # Under the header. Excel opens no longer sheet.

Row = Mapping[str, object]


def write_table(file: BinaryIO, form: str, columns: Sequence[str], rows: Iterable[Row]) -> int:
    """Says how many rows it wrote. `form` is a key of MEDIA_TYPES. JSON Lines has each row whole."""
    written = count()
    rows = (row for row, _ in zip(rows, written, strict=False))
    if form == "xlsx":
        _write_workbook(file, columns, rows)
    elif form == "jsonl":
        file.writelines(json.dumps(row, default=str).encode() + b"\n" for row in rows)
    else:
        # Without the mark, Excel reads a file in the system's code page.
        file.write(codecs.BOM_UTF8 + csv_line(columns))
        file.writelines(csv_line(map(row.get, columns)) for row in rows)
    return next(written)


def csv_line(cells: Iterable[object]) -> bytes:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front. A number needs none."""
    line = io.StringIO()
    # Quoting every cell keeps it whole where the spreadsheet also splits at semicolons or tabs.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(
        [guard_cell(_visible(cell)) if cell and isinstance(cell, str) else cell for cell in cells]
    )
    return line.getvalue().encode()


def _write_workbook(file: BinaryIO, columns: Sequence[str], rows: Iterator[Row]) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
        bold, first = book.add_format({"bold": True}), list(islice(rows, 1))
        while first or not book.worksheets():
            sheet, last = book.add_worksheet(), 0
            sheet.write_row(0, 0, columns, bold)
            sheet.freeze_panes(1, 0)
            for place, name in enumerate(columns):
                sheet.set_column(place, place, 80 if name == "text" else 16)
            for last, row in enumerate(islice(chain(first, rows), SHEET_ROWS), 1):
                for place, cell in enumerate(map(row.get, columns)):
                    if isinstance(cell, int | float):
                        sheet.write(last, place, cell)
                    elif cell:
                        # XlsxWriter would take a text that ends so for its own markup.
                        text = _visible(str(cell))
                        sheet.write_string(last, place, f"{text} " if text.endswith("</r>") else text)
            sheet.autofilter(0, 0, last, len(columns) - 1)
            first = list(islice(rows, 1))


def _visible(text: str) -> str:
    """Line breaks stay. Other control characters go, as a CSV is often shown with `cat`."""
    return text if text.isprintable() else "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))
