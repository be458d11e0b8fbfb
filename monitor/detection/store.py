"""The models in a state folder: `models/TASK/VERSION.safetensors`, and `active` naming the one to serve."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from filelock import BaseFileLock, FileLock

from monitor.detection.model import Model
from monitor.errors import StorageError, UserError


class ModelStore:
    """Safe for several processes. Reading creates nothing, and a crash leaves no half-written file."""

    def __init__(self, state: Path) -> None:
        self._root = state / "models"

    def versions(self, task: str) -> list[int]:
        files = (self._root / task).glob("*.safetensors")
        return sorted(int(file.stem) for file in files if file.stem.isdecimal())

    def load(self, task: str, version: int) -> Model:
        """Raises UserError if it is missing or damaged."""
        path = self.path(task, version)
        try:
            return Model.from_bytes(path.read_bytes())
        except OSError as error:
            raise UserError(f"Cannot read the model {path}: {error.strerror}.") from error
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

    def active_version(self, task: str) -> int:
        """0, the starter, unless another was activated."""
        pointer = self._root / task / "active"
        try:
            return int(pointer.read_bytes()) if pointer.is_file() else 0
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot read {pointer}: {error}. It should hold a version number.") from error

    def activate(self, task: str, version: int) -> None:
        write_whole(self._root / task / "active", b"%d\n" % version)

    def save(self, model: Model) -> None:
        write_whole(self.path(model.task, model.version), model.to_bytes())

    def add(self, model: Model, *, activate: bool = True) -> Model:
        """Saves it as the task's next version, and returns it so numbered."""
        with self.lock():
            model = replace(model, version=max(self.versions(model.task), default=0) + 1)
            self.save(model)
            if activate:
                self.activate(model.task, model.version)
        return model

    def lock(self) -> BaseFileLock:
        """To hold while versions are numbered or replaced."""
        if not (self._root / "format").exists():
            write_whole(self._root / "format", b"1\n")
        return FileLock(self._root / "lock")

    def folder(self, task: str) -> Path:
        return self._root / task

    def path(self, task: str, version: int) -> Path:
        return self._root / task / f"{version}.safetensors"


def write_whole(path: Path, content: bytes) -> None:
    """All of it or nothing. Raises StorageError if the folder cannot be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
    except OSError as error:
        raise StorageError(
            f"Cannot write {path}: {error.strerror}. Free space, or use another --state."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, so that a failure spares what was there."""
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            yield file
        with draft.open("rb+") as written:  # Its writer may have closed it.
            os.fsync(written.fileno())
        draft.replace(path)
