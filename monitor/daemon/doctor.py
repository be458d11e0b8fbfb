"""Checks of all that a worker needs. They create no topic, and leave the state as it is."""

import asyncio
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

from monitor.daemon.broker import check_creation, connect
from monitor.daemon.cluster import stored_positions
from monitor.daemon.features import install_features
from monitor.daemon.pipeline import Pipeline
from monitor.daemon.topics import AUTHOR_KEY, COUNTS, NOTICES, POSTS, all_topics, topic_options
from monitor.daemon.web.guard import is_loopback
from monitor.daemon.worker import Worker
from monitor.detection.task import Task, load_tasks
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.settings import Settings

Status = Literal["ok", "warning", "failed", "skipped"]
Verdicts = Iterator[tuple[Status, str]]

LOW_SPACE_BYTES = 2**30
_FOR_EVER = -1


@dataclass(frozen=True)
class Finding:
    """The message of a warning or a failure says how to mend it."""

    check: str
    status: Status
    message: str


def examine(load_settings: Callable[[], Settings]) -> Iterator[Finding]:
    """One or more findings for each check, as they are made. A check that needs a failed one is skipped."""
    patient = _Patient(load_settings)
    checks: dict[str, tuple[Callable[[], Verdicts], list[str]]] = {
        "settings": (patient.check_settings, []),
        "broker": (patient.check_broker, ["settings"]),
        "topics": (patient.check_topics, ["settings", "broker"]),
        "device": (patient.check_device, ["settings"]),
        "model": (patient.check_model, ["settings", "device"]),
        "state": (patient.check_state, ["settings"]),
    }
    failed = set()
    for name, (check, needs) in checks.items():
        if blocking := [need for need in needs if need in failed]:
            yield Finding(name, "skipped", f"Mend the {blocking[0]} first.")
            continue
        for status, message in _caught(check()):
            if status == "failed":
                failed.add(name)
            yield Finding(name, status, message)


def _caught(verdicts: Verdicts) -> Verdicts:
    try:
        yield from verdicts
    except UserError as error:
        yield "failed", str(error)


class _Patient:
    """The checks, and what the earlier ones have loaded for the later."""

    settings: Settings
    tasks: Iterable[Task]
    detector: Detector | None = None

    def __init__(self, load_settings: Callable[[], Settings]) -> None:
        self._load_settings = load_settings

    def check_settings(self) -> Verdicts:
        self.settings = self._load_settings()
        self.tasks = load_tasks(self.settings.tasks)
        token = self.settings.web.read_token()
        yield "ok", f"Valid, with the tasks {', '.join(task.name for task in self.tasks)}."
        if not (token or is_loopback(self.settings.host)):
            yield "warning", f"On {self.settings.host} the page is off without a token. Set web.token."

    def check_broker(self) -> Verdicts:
        if not self.settings.broker:
            yield "skipped", "None is set, so `monitor run` works in one process."
            return
        with connect(KafkaAdminClient, self.settings) as admin:
            brokers = len(admin.describe_cluster()["brokers"])
        yield "ok", f"Kafka at {self.settings.broker} answers; brokers in its cluster: {brokers}."

    def check_topics(self) -> Verdicts:
        settings = self.settings
        if not settings.broker:
            yield "skipped", "There are none without a broker."
            return
        topics = [*all_topics(task.name for task in self.tasks), COUNTS, NOTICES]
        if not (settings.privacy.author_key or settings.privacy.author_key_file):
            topics.append(AUTHOR_KEY)
        wanted = {settings.topic_prefix + topic: topic_options(topic, settings) for topic in topics}
        with connect(KafkaAdminClient, settings) as admin:
            found = [topic for topic in admin.describe_topics(list(wanted)) if not topic["error_code"]]
            partitions = {topic["name"]: len(topic["partitions"]) for topic in found}
            if missing := {name: options for name, options in wanted.items() if name not in partitions}:
                yield from _caught(_can_be_created(admin, missing))
            if not partitions:
                return
            resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in partitions]
            configs = admin.describe_configs(resources, config_filter="all")["topic"]
        faults = [
            fault
            for name in partitions
            for fault in _topic_faults(name, configs[name], wanted[name]["configs"])
        ]
        yield from faults
        if not faults:
            yield "ok", f"{len(partitions)} exist, set up as they should be."
        if count := partitions.get(settings.topic_prefix + POSTS):
            yield "ok", f"The partitions of {settings.topic_prefix}{POSTS} limit the workers to {count}."

    def check_device(self) -> Verdicts:
        from monitor.encoder.devices import pick_device, pick_precision

        encoder = self.settings.encoder
        device = pick_device(encoder)
        yield "ok", f"{device}, in {pick_precision(encoder, device)}."
        if device.type == "cpu" and encoder.device == "auto" and shutil.which("nvidia-smi"):
            remedy = "Install a CUDA build of torch that suits it, or set encoder.device to cpu."
            yield "warning", f"There is an NVIDIA driver, but torch finds no GPU. {remedy}"

    def check_model(self) -> Verdicts:
        detector = Detector.from_settings(self.settings)
        try:
            if detector.featurizer:
                detector.featurizer.encoder.check()
        except (ArithmeticError, RuntimeError) as error:
            remedy = "Try other values of encoder.precision and encoder.device."
            raise UserError(f"The encoder loads, but does not run: {error}. {remedy}") from error
        self.detector = detector
        names = ", ".join(model.name for model in detector.models.values())
        yield (
            "ok",
            f"Loaded {names}" + (f", on {self.settings.encoder.model}." if detector.featurizer else "."),
        )

    def check_state(self) -> Verdicts:
        folder = self.settings.state.absolute()
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        try:
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            remedy = "Give this user the right to, or choose another folder with --state."
            raise UserError(f"Cannot write in {nearest}: {error.strerror}. {remedy}") from error
        stored = _stored_versions(folder / "state.sqlite")
        known = asyncio.run(self._known_versions(self.detector)) if self.detector else {}
        if newer := sorted(owner for owner, version in known.items() if stored.get(owner, 0) > version):
            remedy = "Upgrade codecomp-monitor, or use another --state."
            raise UserError(f"{folder} was written by a newer release ({', '.join(newer)}). {remedy}")
        free = shutil.disk_usage(nearest).free
        summary = (
            f"{folder} {'is sound' if nearest == folder else 'can be made'}; {free / 1e9:.1f} GB is free."
        )
        yield ("ok", summary) if free >= LOW_SPACE_BYTES else ("warning", f"{summary} Make room on its disk.")

    async def _known_versions(self, detector: Detector) -> dict[str, int]:
        """What this release writes, found by setting up a worker on an empty folder."""
        with tempfile.TemporaryDirectory() as scratch:
            worker = Worker(
                self.settings.model_copy(update={"state": Path(scratch), "broker": None}), detector
            )
            stored_positions(worker.state)
            install_features(worker)
            Pipeline(worker)
            return _stored_versions(worker.state.path)


def _can_be_created(admin: Any, missing: dict[str, Any]) -> Verdicts:
    check_creation(admin.create_topics(missing, validate_only=True, raise_errors=False)["topics"])
    yield "ok", f"The first worker will create {', '.join(missing)}."


def _topic_faults(name: str, found: dict[str, Any], wanted: dict[str, str]) -> Verdicts:
    """A topic made by hand, or by a client's first request, has the broker's defaults."""

    def remedy(key: str) -> str:
        change = f"--alter --topic {name} --add-config {key}={wanted[key]}"
        return f"Run `kafka-configs.sh --bootstrap-server HOST:PORT {change}`."

    if not found:
        yield "warning", f"Kafka does not show the settings of {name}. Give this user DescribeConfigs on it."
        return
    policy, kept, largest = (
        found[key]["value"] for key in ("cleanup.policy", "retention.ms", "max.message.bytes")
    )
    if policy != wanted["cleanup.policy"]:
        yield (
            "failed",
            f"{name} has cleanup.policy={policy}, and will lose records. {remedy('cleanup.policy')}",
        )
    if int(largest) < int(wanted.get("max.message.bytes", 0)):
        yield "warning", f"{name} refuses records over {largest} bytes. {remedy('max.message.bytes')}"
    if policy == wanted["cleanup.policy"] == "delete":
        limit = int(wanted["retention.ms"])
        if limit == _FOR_EVER != int(kept):
            yield "failed", f"{name} must keep its records for ever. {remedy('retention.ms')}"
        elif limit != _FOR_EVER and not 0 <= int(kept) <= limit:
            yield "warning", f"{name} keeps records longer than the settings say. {remedy('retention.ms')}"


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
