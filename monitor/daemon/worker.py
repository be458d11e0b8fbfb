"""One running process as its features see it: what they can publish, follow, schedule and store."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar

import structlog
from aiohttp import web

from monitor.daemon import metrics
from monitor.daemon.batch import Judged
from monitor.daemon.state import State, StateError
from monitor.daemon.topics import Record, alert_topic
from monitor.daemon.watchdog import Watchdog
from monitor.logs import describe
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.detector import Detector

log = structlog.get_logger()

T = TypeVar("T")
Job = Callable[[], Awaitable[None]]
Hook = Callable[[Judged], Awaitable[Iterable[Record]]]
Handler = Callable[[Sequence[Record]], Awaitable[None]]


class Rejected(Exception):
    """The broker will never take these records, as they are too large, say. It has taken the others."""

    def __init__(self, records: list[Record], cause: str) -> None:
        super().__init__(cause)
        self.records = records


class Transport(Protocol):
    async def publish(self, records: Sequence[Record]) -> None: ...

    def is_leader(self) -> bool: ...


@dataclass(frozen=True)
class Follower:
    """Reads topics in full, on every worker. Records may come again, so `handler` must be idempotent."""

    name: str
    topics: Sequence[str]
    handler: Handler
    before_posts: bool

    async def deliver(self, records: Sequence[Record]) -> None:
        """A record on which the handler raises is logged and passed over, so that it blocks no other."""
        try:
            await self.handler(records)
        except StateError:
            raise
        except Exception as error:
            if len(records) == 1:
                report(self.name, error)
                return
            for record in records:
                await self.deliver([record])


class Worker:
    """Features register with it before it starts. As built, it has no broker and delivers in-process.

    `replaying` says that it reads a file with no broker, and so has an end and a person waiting for it.
    """

    def __init__(self, settings: Settings, detector: "Detector", *, replaying: bool = False) -> None:
        self.settings = settings
        self.detector = detector
        self.replaying = replaying
        self.state = State(settings.state)
        self.web = web.Application()
        self.watchdog = Watchdog(settings.daemon.stall_seconds)
        self.alert_topics = [alert_topic(task) for task in detector.tasks]
        self.hooks: list[tuple[str, Hook]] = []
        self.followers: list[Follower] = []
        self.timers: list[tuple[float, Job]] = []
        self.starters: list[Job] = []
        self.finishers: list[Job] = []
        self.redact: Callable[[Record], Record] = lambda record: record  # Applied to all that is published.
        self.transport: Transport = _InProcess(self.followers)
        self._writer = ThreadPoolExecutor(1, "state")

    def on_judged(self, name: str, hook: Hook) -> None:
        """The hook sees each batch; the records it returns are published before the batch is acknowledged.

        Hooks run in the order of registration. One that raises is logged, and the batch goes on.
        """
        self.hooks.append((name, hook))

    def follow(
        self, name: str, topics: Sequence[str], handler: Handler, *, before_posts: bool = False
    ) -> None:
        """The handler gets every record of the topics, from where `name` last got to in this state folder.

        With `before_posts`, the worker is not ready, and judges nothing, until the handler has caught up.
        """
        self.followers.append(Follower(name, topics, handler, before_posts))

    def every(self, name: str, seconds: float, job: Job, *, leader_only: bool = False) -> None:
        """Runs the job on a timer, never twice at once. An error is logged, and the timer goes on."""

        async def run() -> None:
            try:
                if not leader_only or self.is_leader():
                    await job()
            except Exception as error:
                report(name, error)

        self.timers.append((seconds, run))

    def on_start(self, job: Job) -> None:
        """Runs the job before any follower or batch. If it raises, the process ends."""
        self.starters.append(job)

    def on_finish(self, job: Job) -> None:
        """Runs the job after the last batch, at a file's end or on a signal. It may still publish."""
        self.finishers.append(job)

    def is_leader(self) -> bool:
        """True on one worker of the group, and always without a broker."""
        return self.transport.is_leader()

    async def publish(self, records: Sequence[Record]) -> None:
        """Returns once the broker has acknowledged them all, or, without one, their followers have run.

        It waits out a broker's absence. Raises Rejected for records that the broker will never take.
        """
        if records:
            await self.transport.publish([self.redact(record) for record in records])

    async def write(self, change: Callable[[sqlite3.Connection], T], *, patient: bool = True) -> T:
        """Runs `change` in one transaction, on the one thread that writes the state.

        On a full disk it tries again until there is room, so `change` may be called more than once.
        It raises StateError instead when not `patient`, and in the replay of a file.
        """

        def transact() -> T:
            with self.state.transaction() as db:
                result = change(db)
                if isinstance(result, sqlite3.Cursor):
                    result.close()  # Freed on another thread, it would reset a statement that is in use here.
                return result

        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._writer, transact)
            except StateError as error:
                if self.replaying or not patient:
                    raise
                report("state", error)
                await asyncio.sleep(2)


def report(part: str, error: Exception) -> None:
    """Logs and counts a failure that the worker outlives."""
    metrics.ERRORS.labels(part).inc()
    log.error("failed", part=part, error=str(error) if isinstance(error, StateError) else describe(error))


@dataclass
class _InProcess:
    followers: list[Follower]

    async def publish(self, records: Sequence[Record]) -> None:
        for follower in self.followers:
            if followed := [record for record in records if record.topic in follower.topics]:
                await follower.deliver(followed)

    def is_leader(self) -> bool:
        return True
