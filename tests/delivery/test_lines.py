import os
import re
from pathlib import Path

from monitor.delivery.lines import Lines
from tests.delivery.samples import SIGNAL, alert, event, retraction


def test_a_terminal_gets_readable_lines_and_no_escape_but_our_colours():
    hostile = "flu\x1b]0;title\x07\x9b2J\u202e"
    reading, writing = os.openpty()
    lines = Lines(Path(os.ttyname(writing)), typed=True)
    lines.send(event(alert(1, hostile, term=hostile)))
    lines.send(event(SIGNAL | {"term": hostile}, "signals"))
    lines.send(event(retraction(alert(1)) | {"id": hostile}, "retractions"))
    shown = b""
    while shown.count(b"\n") < 3:
        shown += os.read(reading, 4096)
    os.close(reading)
    os.close(writing)
    plain = re.sub(r"\x1b\[[0-9;]*m", "", shown.decode()).splitlines()
    assert all(line.isprintable() for line in plain)
    assert "0.90" in plain[0] and "31 reports" in plain[1] and "withdrawn" in plain[2]
