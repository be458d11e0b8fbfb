"""Triage from the page. All of it blocks, and raises UserError."""

import time
import uuid

import msgspec

from monitor.errors import UserError
from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import TRIAGE
from monitor.settings import Settings
from monitor.store import triage
from monitor.store.state import State
from monitor.store.triage import Decision
from monitor.web import asks


class Deciding:
    def __init__(self, state: State, settings: Settings) -> None:
        self._state = state
        self._settings = settings

    def decide(self, ask: asks.Decide) -> dict[str, object]:
        """Returns what `undo` takes."""
        with self._state.reading() as db:
            subjects = [each for each in dict.fromkeys(ask.subjects) if triage.is_stored(db, each)]
            # It must outrank what this person has seen, even if a colleague's worker has a fast clock.
            at = max(time.time(), triage.last_decided(db) + 0.001)
        if not subjects:
            raise UserError("That alert is no longer stored: its post was deleted, or it has grown old.")
        decision = Decision(uuid.uuid4().hex, subjects, ask.status, at, ask.note.strip(), ask.name.strip())
        self._share(decision)
        return {"id": decision.id, "subjects": subjects}

    def undo(self, ask: asks.Undo) -> None:
        self._share(Decision(ask.id, ask.subjects, None, time.time()))

    def _share(self, decision: Decision) -> None:
        """The broker comes first, so that this worker shows nothing that the others will not."""
        publish(self._settings, [Record(TRIAGE, decision.id, msgspec.json.encode(decision))])
        with self._state.transaction() as db:
            triage.record(db, [decision])
