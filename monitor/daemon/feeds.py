"""Batches from a file or a live source. Each reads only a little ahead, however slow its reader is."""

import asyncio
import queue
import threading
import time
import weakref
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Collection, Iterator
from concurrent.futures import Future
from functools import partial
from itertools import chain
from typing import TypeVar

import structlog

from monitor import metrics
from monitor.detection.task import ANY_OTHER, Task, languages_of
from monitor.errors import StorageError
from monitor.posts.batch import Batch
from monitor.posts.messages import parse_message
from monitor.posts.pace import Pace
from monitor.posts.post import Message
from monitor.settings import Settings
from monitor.settings.daemon import DaemonSettings
from monitor.sources import Source, open_source
from monitor.store.state import State

log = structlog.get_logger()

T = TypeVar("T")
Feed = AsyncGenerator[Batch, None]


async def file_feed(messages: Iterator[Message], settings: DaemonSettings) -> Feed:
    """Reads in a thread, as a pipe may block. The reader's error is raised after what came before it."""
    waiting: queue.Queue[tuple[Message, float]] = queue.Queue(settings.batch_size)
    reading: Future[None] = Future()

    def read() -> None:
        try:
            for message in messages:
                waiting.put((message, time.time()))
            reading.set_result(None)
        except Exception as error:
            reading.set_exception(error)

    threading.Thread(target=read, name="reader", daemon=True).start()
    async for batch in _batches(waiting, asyncio.wrap_future(reading), settings, Batch):
        yield batch


def source_feed(name: str, settings: Settings, tasks: Collection[Task]) -> Feed:
    """Starts from the cursor of the last batch that was acknowledged. Raises UserError for a wrong source."""
    name = name.lower()
    state = State(settings.state)
    stored = state.query("SELECT cursor FROM cursors WHERE source = ?", [name])
    source = open_source(name, settings, stored[0][0] if stored else None, _words_to_ask_for(tasks))
    return _listen(name, source, state, settings.daemon)


def _words_to_ask_for(tasks: Collection[Task]) -> dict[str, set[str]]:
    """Each keyword with the languages in which it is one; with none if a task wants it in any."""
    words: dict[str, set[str]] = defaultdict(set)
    for task in tasks:
        for language in languages_of([task]):
            for keyword in chain.from_iterable(task.keywords_in(language).values()):
                for word in keyword.plain_words(language):
                    words[word].add(language)
    return {word: set() if ANY_OTHER in languages else languages for word, languages in words.items()}


async def _listen(name: str, source: Source, state: State, settings: DaemonSettings) -> Feed:
    waiting: asyncio.Queue[tuple[bytes, str | None, float]] = asyncio.Queue(settings.batch_size)
    metrics.SOURCE_CONNECTED.labels(name).set_function(lambda: source.connected)

    async def count_reconnects() -> None:
        counted = 0
        while True:
            metrics.SOURCE_RECONNECTS.labels(name).inc(source.reconnects - counted)
            counted = source.reconnects
            await asyncio.sleep(0.5)

    async def read() -> None:
        async for received in source.stream():
            await waiting.put((received.message, received.cursor, time.time()))

    def store(cursor: str | None) -> None:
        try:
            if cursor:
                state.query("REPLACE INTO cursors VALUES (?, ?)", [name, cursor])
        except StorageError as error:
            log.error("the cursor is not stored, so a restart will repeat posts", error=str(error))

    def parsed(taken: list[tuple[bytes, str | None, float]]) -> Batch:
        messages = [
            (message, at)
            for raw, cursor, at in taken
            for message in parse_message(raw, f"{name} {cursor or ''}".strip())
        ]
        latest = next((cursor for _, cursor, _ in reversed(taken) if cursor), None)
        return Batch(messages, partial(store, latest))

    reading, counting = asyncio.create_task(read()), asyncio.create_task(count_reconnects())
    try:
        async for batch in _batches(waiting, reading, settings, parsed):
            yield batch
    finally:
        reading.cancel()
        counting.cancel()


async def _batches(
    waiting: queue.Queue[T] | asyncio.Queue[T],
    reading: asyncio.Future[None],
    settings: DaemonSettings,
    make: Callable[[list[T]], Batch],
) -> Feed:
    """What is waiting, once there is a batch of it or the time is up, until the reading has ended.

    In a backlog, each batch knows the following one.
    """
    pace = Pace(settings.batch_size)

    def cut() -> tuple[Batch, Callable[[], None]]:
        size = min(waiting.qsize(), pace.size)
        return make([waiting.get_nowait() for _ in range(size)]), pace.timing(size)

    idle, due = False, time.monotonic() + settings.batch_seconds
    while not (reading.done() and waiting.empty()):
        while not (waiting.qsize() >= pace.size or reading.done() or time.monotonic() >= due):
            await asyncio.sleep(settings.batch_seconds / (1 if idle else 10))
        idle, due = waiting.empty(), time.monotonic() + settings.batch_seconds
        backlog = waiting.qsize() >= 2 * pace.size
        ahead = None if idle else cut()
        while ahead:
            (batch, done), ahead = ahead, cut() if backlog else None
            if ahead:
                batch.following = weakref.ref(ahead[0])
            yield batch
            done()
            backlog = waiting.qsize() >= pace.size
    reading.result()
