"""Alerts as CSV that is safe to open in a spreadsheet."""

import csv
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from monitor.delivery.events import Event
from monitor.delivery.output import printable
from monitor.errors import UserError
from monitor.posts.cells import guard_cell

COLUMNS = (
    *("id", "task", "label", "score", "terms", "person", "text"),
    *("post_id", "source", "created_at", "detected_at", "model"),
)


class Spreadsheet:
    """A file, which is added to, or standard output for "-". Raises UserError, and BrokenPipeError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        standard = str(path) == "-"
        try:
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
            self._file = sys.stdout.fileno() if standard else os.open(path, flags, 0o666)
        except OSError as error:
            raise self._unwritable(error) from error
        if not os.fstat(self._file).st_size:
            # Without the mark, Excel reads a file in the system's code page.
            self._write(COLUMNS, "utf-8" if standard else "utf-8-sig")

    def send(self, event: Event) -> None:
        alert = event.body
        post, evidence = alert["post"], alert["evidence"]
        fields = alert | post
        fields |= {
            "id": alert["id"],
            "post_id": post["id"],
            "terms": "; ".join(each["term"] for each in evidence if each.get("term")),
            "person": "; ".join(
                each["text"] or "(author)" for each in evidence if each["concept"] == "person"
            ),
        }
        self._write(_cell(fields.get(name)) for name in COLUMNS)

    def _write(self, cells: Iterable[str], encoding: str = "utf-8") -> None:
        row = io.StringIO()
        # Quoting every cell keeps it whole where the spreadsheet also splits at semicolons or tabs.
        csv.writer(row, quoting=csv.QUOTE_ALL).writerow(cells)
        data = row.getvalue().encode(encoding)
        try:
            while data:
                data = data[os.write(self._file, data) :]
        except BrokenPipeError:
            raise
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> UserError:
        return UserError(
            f"Cannot write to {self._path}: {error.strerror}. Mend that, or choose another file."
        )


def _cell(value: object) -> str:
    """Line breaks stay. Other control characters go, as a CSV is often shown with `cat`."""
    lines = ("" if value is None else str(value)).replace("\r\n", "\n").split("\n")
    return guard_cell("\n".join(map(printable, lines)))
