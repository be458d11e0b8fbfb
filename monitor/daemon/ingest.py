"""Sending a file or a live source to the `posts` topic, for the whole group to share."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

import structlog

from monitor.daemon.feeds import file_feed, source_feed
from monitor.daemon.process import Lifetime
from monitor.detection.task import running_tasks
from monitor.kafka.clients import publisher
from monitor.kafka.dead_letters import count_letters
from monitor.kafka.records import Record, post_record
from monitor.kafka.topics import DEAD_LETTERS, POSTS
from monitor.posts.batch import Batch
from monitor.posts.post import Message, Unreadable
from monitor.privacy.authors import Authors
from monitor.privacy.letters import dead_letter
from monitor.settings import Settings

log = structlog.get_logger()


async def forward(
    batch: Batch, settings: Settings, authors: Authors, publish: Callable[[list[Record]], Awaitable[None]]
) -> None:
    """What is unreadable goes to `dead-letters`. A source's cursor moves only once the broker has it all."""
    await publish(
        [
            dead_letter(each, settings.privacy, authors)
            if isinstance(each, Unreadable)
            else post_record(each)
            for each, _ in batch.messages
        ]
    )
    batch.acknowledge()
    count_letters(batch.only(Unreadable))


async def ingest(settings: Settings, origin: Iterator[Message] | str) -> None:
    """`monitor ingest`: sends the messages, or the named source until a signal. Raises UserError."""
    if isinstance(origin, str):
        feed = source_feed(origin, settings, running_tasks(settings))
    else:
        feed = file_feed(origin, settings.daemon)
    lifetime = Lifetime(settings.daemon.shutdown_seconds)
    authors, sent = Authors(settings), Counter[str]()
    with publisher(settings, [POSTS, DEAD_LETTERS]) as send:

        async def publish(records: list[Record]) -> None:
            await asyncio.to_thread(send, records)
            sent.update(record.topic for record in records)

        async def send_all() -> None:
            async for batch in feed:
                await lifetime.complete(partial(forward, batch, settings, authors, publish))
            lifetime.end()

        lifetime.spawn(send_all())
        while not (await asyncio.wait([lifetime.stop], timeout=10))[0]:
            log.info("sending", posts=sent[POSTS], dead_letters=sent[DEAD_LETTERS])
        await lifetime.stopped()
        log.info("sent", posts=sent[POSTS], dead_letters=sent[DEAD_LETTERS])
        lifetime.stop.result()
