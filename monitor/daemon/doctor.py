"""Checks of all that a worker needs. They create no topic, and leave the state as it is."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from monitor.detection.task import Task, running_tasks
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.kafka.checks import Status, Verdicts, check_broker, check_topics, has_topic
from monitor.kafka.topics import MODELS
from monitor.retraining.serving import ServedModels
from monitor.retraining.stores import open_stores
from monitor.settings import Settings
from monitor.store.state import DATABASE, refuse_newer
from monitor.web.guard import is_loopback

LOW_SPACE_BYTES = 2**30


@dataclass(frozen=True)
class Finding:
    """The message of a warning or a failure says how to mend it."""

    check: str
    status: Status
    message: str


def examine(load_settings: Callable[[], Settings]) -> Iterator[Finding]:
    """One or more findings for each check, as they are made. A check that needs a failed one is skipped."""
    settings, failed = cache(load_settings), set()
    checks: dict[str, tuple[Callable[[Settings], Verdicts], list[str]]] = {
        "settings": (_check_settings, []),
        "broker": (check_broker, ["settings"]),
        "topics": (check_topics, ["settings", "broker"]),
        "device": (_check_device, ["settings"]),
        "model": (_check_model, ["settings", "device"]),
        "state": (_check_state, ["settings"]),
    }
    for name, (check, needs) in checks.items():
        if blocking := [need for need in needs if need in failed]:
            yield Finding(name, "skipped", f"Mend the {blocking[0]} first.")
            continue
        try:
            yield from (Finding(name, *verdict) for verdict in check(settings()))
        except UserError as error:
            failed.add(name)
            yield Finding(name, "failed", str(error))


def _check_settings(settings: Settings) -> Verdicts:
    tasks = running_tasks(settings)
    token = settings.web.read_token()
    yield "ok", f"Valid, with the tasks {', '.join(map(_with_languages, tasks))}."
    if not (token or is_loopback(settings.host)):
        yield "warning", f"On {settings.host} the page is off without a token. Set web.token."


def _with_languages(task: Task) -> str:
    return f"{task.name} ({' '.join(task.languages) or 'any language'})" if task.multilingual else task.name


def _check_device(settings: Settings) -> Verdicts:
    from monitor.encoder.devices import pick_device

    encoder = settings.encoder
    device = pick_device(encoder)
    yield "ok", f"Posts are encoded on {device}."
    if device.type == "cpu" and encoder.device == "auto" and shutil.which("nvidia-smi"):
        remedy = "Install a CUDA build of torch that suits it, or set encoder.device to cpu."
        yield "warning", f"There is an NVIDIA driver, but torch finds no GPU. {remedy}"


def _check_model(settings: Settings) -> Verdicts:
    detector = _load(settings)
    try:
        detector.check()
    except (ArithmeticError, RuntimeError) as error:
        remedy = "Try other values of encoder.precision and encoder.device."
        raise UserError(f"The encoder loads, but does not run: {error}. {remedy}") from error
    names = ", ".join(model.name for model in detector.models.values())
    shared = detector.featurizer
    encoder = f", on {settings.encoder.model} in {shared.encoder.precision}" if shared else ""
    yield "ok", f"Loaded {names}{encoder}."
    yield from (("warning", advice) for advice in detector.advice())


def _load(settings: Settings) -> Detector:
    """From the state folder or, where that lacks a model, from the broker, as a worker would."""
    try:
        return Detector.from_settings(settings)
    except UserError:
        if not (settings.broker and has_topic(settings, MODELS)):
            raise
    detector = Detector.without_models(settings)
    with open_stores(settings, detector.tasks.values(), MODELS) as stores:
        ServedModels(stores, detector).update()
    return detector


def _check_state(settings: Settings) -> Verdicts:
    folder = settings.state.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        remedy = "Give this user the right to, or choose another folder with --state."
        raise UserError(f"Cannot write in {nearest}: {error.strerror}. {remedy}") from error
    refuse_newer(folder, _stored_versions(folder / DATABASE))
    free = shutil.disk_usage(nearest).free
    summary = f"{folder} {'is sound' if nearest == folder else 'can be made'}; {free / 1e9:.1f} GB is free."
    yield ("ok", summary) if free >= LOW_SPACE_BYTES else ("warning", f"{summary} Make room on its disk.")


def _stored_versions(database: Path) -> dict[str, int]:
    """Each table owner's version, once SQLite has found the file whole. Raises UserError."""
    if not database.exists():
        return {}
    if not os.access(database, os.R_OK | os.W_OK):
        raise UserError(f"This user may not write {database}. Change its owner, or use another --state.")
    try:
        with closing(sqlite3.connect(database, timeout=30)) as db:
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict == "ok":
                return dict(db.execute("SELECT owner, version FROM versions"))
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    remedy = "Restore it from a backup, or move it away to start afresh."
    raise UserError(f"{database} is damaged: {' '.join(verdict.split())}. {remedy}")
