"""Signals in a file, or on the terminal."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

import msgspec
from rich.text import Text

from monitor.delivery.output import Item, Output, printable
from monitor.kafka.records import Record
from monitor.signals.wording import describe


class SignalFiles:
    """Writes each signal once, whichever worker raised it."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self.outputs = [Output(path, render=_render) for path in paths]
        self._written: set[tuple[Output, str | None]] = set()

    async def write(self, records: Sequence[Record]) -> None:
        for record, output in product(records, self.outputs):
            if (output, record.key) not in self._written:
                await asyncio.to_thread(output.write, [msgspec.json.decode(record.value or b"")])
                self._written.add((output, record.key))


def _render(signal: Item) -> Text:
    line = printable(f"  {describe(signal)}, at {signal['at']}")
    return Text.assemble(("SIGNAL", "bold reverse red"), line)
