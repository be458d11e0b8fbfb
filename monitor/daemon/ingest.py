"""Sends a file or a live source to the posts topic, through kafka-python."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial

import structlog

from monitor.daemon.authors import author_hasher
from monitor.daemon.broker import publisher
from monitor.daemon.dead_letters import count_letters
from monitor.daemon.feeds import Feed, batch_records, file_feed, source_feed
from monitor.daemon.letter_privacy import redact_letter
from monitor.daemon.process import Lifetime
from monitor.daemon.topics import DEAD_LETTERS, POSTS, Record
from monitor.posts.post import Message
from monitor.settings import Settings

log = structlog.get_logger()


async def ingest(settings: Settings, origin: Iterator[Message] | str) -> None:
    """Sends the messages, or the named source until a signal. What is unreadable goes to `dead-letters`.

    A source's cursor is stored only once the broker has its posts. Raises UserError.
    """
    if isinstance(origin, str):
        from monitor.detection.task import load_task

        feed = source_feed(origin, settings, map(load_task, settings.tasks))
    else:
        feed = file_feed(origin, settings.daemon)
    hasher = cache(partial(author_hasher, settings))
    redact = partial(redact_letter, settings=settings.privacy, hasher=hasher)
    with publisher(settings, [POSTS, DEAD_LETTERS]) as send:
        await _pump(
            feed, lambda records: send(map(redact, records)), Lifetime(settings.daemon.shutdown_seconds)
        )


async def _pump(feed: Feed, send: Callable[[list[Record]], None], lifetime: Lifetime) -> None:
    sent: Counter[str] = Counter()
    in_hand = asyncio.Lock()

    async def forward() -> None:
        async for batch in feed:
            async with in_hand:
                records = batch_records(batch)
                await asyncio.to_thread(send, records)
                batch.acknowledge()
                count_letters(batch.unreadable())
                sent.update(record.topic for record in records)
        lifetime.end()

    lifetime.spawn(forward())
    while not (await asyncio.wait([lifetime.stop], timeout=10))[0]:
        log.info("sending", posts=sent[POSTS], dead_letters=sent[DEAD_LETTERS])
    await in_hand.acquire()
    log.info("sent", posts=sent[POSTS], dead_letters=sent[DEAD_LETTERS])
    lifetime.stop.result()
