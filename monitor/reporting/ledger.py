"""Which reports have been sent, or are being sent, so that workers and restarts send each once.

It is the topic `reports`, or without a broker a file in the state folder. Either is only ever added to, and
all readers see the same order.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

import msgspec

from monitor.kafka.clients import publish, read_topic
from monitor.kafka.records import Record
from monitor.kafka.topics import REPORTS
from monitor.settings import Settings

# A worker that has said nothing for this long after its claim is taken to have died.
CLAIM_SECONDS = 900

Outcome = Literal["sent", "failed"]


class Entry(msgspec.Struct, frozen=True):
    delivery: str
    state: Literal["claimed", Outcome]
    token: str
    at: float
    format: int = 1


class Ledger:
    """Its methods block, and raise UserError or OSError."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = settings.state / "reports.jsonl"
        self._token = ""

    def claim(self, delivery: str) -> Literal["mine", "sent", "taken"]:
        """Of workers that claim it together, the first in the ledger has it. It must then `settle`."""
        if standing := self._standing(delivery):
            return "sent" if standing.state == "sent" else "taken"
        self._token = secrets.token_hex(8)
        self._add(Entry(delivery, "claimed", self._token, time.time()))
        standing = self._standing(delivery)
        return "mine" if standing and standing.token == self._token else "taken"

    def settle(self, delivery: str, outcome: Outcome) -> None:
        """The last claim of this worker. After a failure, any worker may claim it again."""
        self._add(Entry(delivery, outcome, self._token, time.time()))

    def _standing(self, delivery: str) -> Entry | None:
        standing = None
        for entry in (entry for entry in self._entries() if entry.delivery == delivery):
            if entry.state == "sent":
                return entry
            if entry.state == "failed":
                standing = None if standing and standing.token == entry.token else standing
            elif not standing or entry.at > standing.at + CLAIM_SECONDS:
                standing = entry
        return standing if standing and time.time() <= standing.at + CLAIM_SECONDS else None

    def _entries(self) -> Iterator[Entry]:
        lines: Sequence[bytes | None]
        if self._settings.broker:
            lines = [record.value for record in read_topic(self._settings, REPORTS)]
        else:
            lines = self._file.read_bytes().splitlines() if self._file.exists() else []
        for line in lines:
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(line or b"", type=Entry)

    def _add(self, entry: Entry) -> None:
        if self._settings.broker:
            publish(self._settings, [Record(REPORTS, entry.delivery, msgspec.json.encode(entry))])
        else:
            with self._file.open("ab", buffering=0) as file:
                file.write(b"\n" + msgspec.json.encode(entry))  # First, in case the last line is cut short.
