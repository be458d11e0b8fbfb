"""A task's versions, which of them should serve, and the gate's decisions, in a state folder.

With a broker the folder mirrors the compacted `models` topic, whose keys are `TASK/VERSION/TOKEN` (a model),
`TASK/choice`, `TASK/decision/ID` and `TASK/round`. What should serve follows from the records that are left,
in any order.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from monitor.detection.accepted import Ruling
from monitor.detection.model import Model
from monitor.detection.store import ModelStore, write_whole
from monitor.errors import NotYet, UserError
from monitor.retraining.lineage import Summary, baseline_of, public_card

FORMAT = 1
"""The records of which model serves and what each round decided, in the state folder and on the topic
`models`. A worker that meets a newer version reads on, and uses the record once it is upgraded.
"""
KEPT_DECISIONS = 500

T = TypeVar("T")
Decision = dict[str, Any]

_KEY = re.compile(
    r"(?P<task>[A-Za-z0-9][\w-]{0,63})/(?:choice|(?P<round>round)|(?P<keyword>keyword-\w{1,64})"
    r"|decision/(?P<id>[\w-]{1,64})|(?P<version>[1-9]\d{0,8})/\w+)",
    re.ASCII,
)


class Choice(msgspec.Struct, frozen=True):
    """A person's last word: serve `version`, and never those after it up to `newest`.

    After a rollback, `hold` is the number of trusted labels that lets rounds promote again.
    """

    version: int = 0
    newest: int = 0
    pinned: bool = False
    hold: int = 0
    format: int = FORMAT


class Running(msgspec.Struct, frozen=True):
    """How far a round had got at the Unix time `at`."""

    stage: str
    done: float
    at: float
    format: int = FORMAT


def version_in(key: str | None, task: str) -> int | None:
    """The version that a record's key claims for the task."""
    match = _KEY.fullmatch(key or "")
    return int(match["version"]) if match and match["version"] and match["task"] == task else None


class Registry:
    """Safe for several processes. Reading creates nothing."""

    def __init__(self, state: Path) -> None:
        self.store = ModelStore(state)
        self._read: dict[str, dict[tuple[int, int, int, int], Summary]] = {}

    def receive(self, key: str | None, value: bytes | None) -> None:
        """Applies a record of the topic. Raises UserError, and what serves stays, if it is damaged."""
        if not (match := _KEY.fullmatch(key or "")):
            raise UserError("A record on the models topic has no known key. Use `monitor train --broker`.")
        folder = self.store.folder(match["task"])
        if match["version"]:
            self._receive_model(match["task"], int(match["version"]), match[0], value)
            return
        path = folder / "decisions" / f"{match['id']}.json" if match["id"] else folder / "choice.json"
        shape: type = _Decided if match["id"] else Choice
        if match["round"]:
            path, shape = folder / "round", Running
        elif match["keyword"]:
            path, shape = folder / f"{match['keyword']}.json", Ruling
        if value is None:
            path.unlink(missing_ok=True)
        else:
            _decode(value, shape, f"The record {key}")
            write_whole(path, value)

    def choice(self, task: str) -> Choice:
        path = self.store.folder(task) / "choice.json"
        return _decode(path.read_bytes(), Choice, str(path)) if path.is_file() else Choice()

    def running(self, task: str) -> Running | None:
        """The last word of a round that has not said that it is over."""
        with suppress(OSError, UserError):
            return _decode((self.store.folder(task) / "round").read_bytes(), Running, "A round's progress")
        return None

    def line(self, task: str) -> list[int]:
        """The version that should serve, then those to fall back on.

        A round's model does not count if a person overruled the one that it was judged against.
        """
        choice = self.choice(task)
        line, chosen, floor = [choice.version], choice.version, choice.newest
        for version, model in self.models(task).items() if not choice.pinned else ():
            if version <= choice.newest or isinstance(model, UserError):
                continue
            if model.card.get("made_by") != "round":
                chosen = floor = version
            elif chosen != model.card["replaces"] <= floor:
                continue
            line.append(version)
        return line[::-1]

    def models(self, task: str) -> dict[int, Summary | UserError]:
        """Each stored version, oldest first, or why it cannot be read. Each file is read only once."""
        found: dict[int, Summary | UserError] = {}
        known, read = self._read.get(task, {}), {}
        for version in self.store.versions(task):
            try:
                stat = self.store.path(task, version).stat()
                stamp = version, stat.st_ino, stat.st_mtime_ns, stat.st_size
                found[version] = read[stamp] = known.get(stamp) or Summary.of(self.store.load(task, version))
            except FileNotFoundError:
                continue
            except UserError as error:
                found[version] = error
        self._read[task] = read
        return found

    def unreadable(self, task: str) -> list[str]:
        """Why the versions that would come before all in `line` cannot be read, newest first."""
        choice = self.choice(task)
        floor = max(self.line(task)[0], choice.newest)
        newer = [
            model for version, model in self.models(task).items() if version > floor and not choice.pinned
        ]
        return [str(model) for model in reversed(newer) if isinstance(model, UserError)]

    def load(self, task: str, version: int) -> Model:
        """Raises UserError if there is no such stored version, or it is damaged."""
        if version not in (versions := self.store.versions(task)):
            known = ", ".join(map(str, (0, *versions)))
            raise UserError(f"There is no {task}-{version}. The versions of {task} are {known}.")
        return self.store.load(task, version)

    def stamp(self, task: str) -> object:
        """Differs after any change to the task's versions or choice, and is cheap."""
        with suppress(FileNotFoundError):
            paths = (
                path for path in self.store.folder(task).iterdir() if path.suffix in (".json", ".safetensors")
            )
            return {(path.name, path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}
        return set()

    def describe(self, task: str, serving: int | None = None) -> dict[str, Any]:
        """The versions and their cards, newest first, and which serves: unless told, the first in line."""
        choice, serving = self.choice(task), self.line(task)[0] if serving is None else serving
        cards = [{"model": f"{task}-0", "version": 0, "made_by": "starter"}]
        for version, model in self.models(task).items():
            damaged = {"model": f"{task}-{version}", "version": version, "problem": str(model)}
            cards.append(public_card(model) if isinstance(model, Summary) else damaged)
        return {
            "task": task,
            "serving": serving,
            "pinned": choice.pinned,
            "versions": [card | {"serving": card["version"] == serving} for card in reversed(cards)],
        }

    def decisions(self, task: str, limit: int = 20) -> list[Decision]:
        """Newest first."""
        found = []
        for path in self._decision_files(task)[:limit]:
            with suppress(OSError, ValueError):
                found.append(json.loads(path.read_bytes()))
        return found

    def surplus(self, task: str, keep: int) -> list[str]:
        """The keys of old decisions, and of the versions beyond the newest `keep` that nothing needs."""
        models = self.models(task)
        sound = {version: model for version, model in models.items() if isinstance(model, Summary)}
        by_hand = [version for version, model in sound.items() if model.card.get("made_by") != "round"]
        needed = {*list(models)[-keep:], *by_hand[-1:], self.choice(task).version, self.line(task)[0]}
        needed |= {self.store.active_version(task)}
        needed |= {baseline_of(sound[version]) for version in needed & sound.keys()}
        keys = [self._claimant(task, old) or f"{task}/{old}/local" for old in models.keys() - needed]
        return keys + [f"{task}/decision/{path.stem}" for path in self._decision_files(task)[KEPT_DECISIONS:]]

    def _receive_model(self, task: str, version: int, key: str, value: bytes | None) -> None:
        """Of two records that claim one version, the first on the topic has it."""
        claim, path = self.store.folder(task) / f"{version}.key", self.store.path(task, version)
        with self.store.lock():
            claimant = self._claimant(task, version)
            if claimant not in (None, key):
                return
            if value is None:
                if claimant or key.endswith("/local"):
                    path.unlink(missing_ok=True)
                    claim.unlink(missing_ok=True)
                return
            if not claimant:
                if path.exists():
                    # Trained here with no broker. It makes way, and is not lost.
                    path.replace(path.with_suffix(".local.safetensors"))
                write_whole(claim, key.encode())
            with suppress(NotYet):  # It is kept for the release that can read it.
                model = Model.from_bytes(value)
                if (model.task, model.version) != (task, version):
                    raise UserError(f"The record {key} holds another model, {model.name}. Train it again.")
            write_whole(path, value)

    def _claimant(self, task: str, version: int) -> str | None:
        claim = self.store.folder(task) / f"{version}.key"
        return claim.read_text() if claim.is_file() else None

    def _decision_files(self, task: str) -> list[Path]:
        return sorted((self.store.folder(task) / "decisions").glob("*.json"), reverse=True)


class _Decided(msgspec.Struct):
    """What every reader of a decision relies on."""

    at: datetime
    promoted: bool
    reason: str
    labels: int
    f1: dict[str, float]
    precision: dict[str, float]


class _Versioned(msgspec.Struct):
    format: int = FORMAT


def _decode(content: bytes, shape: Callable[..., T], name: str) -> T:
    try:
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            raise NotYet(f"{name} was written by a newer release. Upgrade codecomp-monitor.")
        decoded: T = msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{name} is damaged ({error}). Delete it, then pin or roll back again.") from error
    return decoded
