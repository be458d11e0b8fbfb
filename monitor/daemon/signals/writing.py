"""Signals in a file, or on the terminal."""

import asyncio
from collections.abc import Sequence

import msgspec
from rich.text import Text

from monitor.daemon.output import Item, Output, printable
from monitor.daemon.topics import SIGNALS, Record
from monitor.daemon.worker import Worker
from monitor.signals.events import RISE


def write_signals(worker: Worker, outputs: Sequence[Output]) -> None:
    """Writes each signal, whichever worker raised it."""
    written: set[str | None] = set()

    async def write(records: Sequence[Record]) -> None:
        for record in records:
            if record.key not in written:
                for output in outputs:
                    await asyncio.to_thread(output.write, [msgspec.json.decode(record.value or b"")])
                written.add(record.key)

    if outputs:
        worker.follow("signal-output", [SIGNALS], write)


def render_signal(signal: Item) -> Text:
    window = "that day" if signal["kind"] == RISE else f"in {signal['window_minutes']} min"
    what = f"{signal['kind']} of {signal['term']} ({signal['task']})"
    figures = f"{signal['observed']} reports {window}, {signal['expected']:g} expected, at {signal['at']}"
    return Text.assemble(("SIGNAL", "bold reverse red"), (printable(f"  {what}"), "bold"), f": {figures}")
