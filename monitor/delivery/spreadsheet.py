"""Alerts as CSV that is safe to open in a spreadsheet."""

import codecs
import os
from pathlib import Path

from monitor.delivery.appender import Appender
from monitor.delivery.events import Event
from monitor.delivery.tables import csv_line
from monitor.detection.alert import Alert

COLUMNS = {
    "id": "The alert's id.",
    "task": "The task that raised it.",
    "label": "The class that the post was given.",
    "score": "How sure the model is, from 0 to 1.",
    "terms": "The diseases, symptoms, drugs or hazards that the alert is about, by their usual names.",
    "person": "The words that name the affected person, or `(author)` if the post leaves them out.",
    "text": "The post's words.",
    "post_id": "The post's id. Import this column of a CSV file as text, or a spreadsheet rounds long ids.",
    "source": "The post's network.",
    "created_at": "When the post was written, in UTC.",
    "detected_at": "When the alert was raised, in UTC.",
    "model": "The model that judged the post.",
}


class Spreadsheet:
    """Opens and fails as an `Appender` does. Only an empty file gets the header."""

    def __init__(self, path: Path) -> None:
        self._file = Appender(path)
        if not os.fstat(self._file.descriptor).st_size:
            # Without the mark, Excel reads a file in the system's code page.
            self._file.write((b"" if self._file.is_standard else codecs.BOM_UTF8) + csv_line(COLUMNS))

    def send(self, event: Event) -> None:
        self._file.write(csv_line(row_of(event.body).values()))


def row_of(alert: Alert) -> dict[str, object]:
    """The alert's cell for each of COLUMNS."""
    post, evidence = alert["post"], alert["evidence"]
    fields = alert | post
    fields |= {
        "id": alert["id"],
        "post_id": post["id"],
        "terms": "; ".join(each["term"] for each in evidence if each.get("term")),
        "person": "; ".join(each["text"] or "(author)" for each in evidence if each["concept"] == "person"),
    }
    return {name: fields.get(name) for name in COLUMNS}
