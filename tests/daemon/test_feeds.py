import asyncio
import itertools

import pytest
from aiohttp.test_utils import TestServer
from prometheus_client import REGISTRY

from monitor.daemon.feeds import file_feed, source_feed
from monitor.detection.task import load_tasks
from monitor.errors import UserError
from monitor.language_folders import shipped_languages
from monitor.posts.post import Post
from monitor.settings import BUILT_IN_TASKS, load_settings
from monitor.settings.daemon import DaemonSettings
from monitor.settings.sources import XSettings
from monitor.sources.x_rules import make_rules
from tests.sources.networks import HOLD, START, Jetstream

SMALL = DaemonSettings(batch_size=10, batch_seconds=0.01)


def test_an_endless_file_is_read_only_one_batch_ahead():
    numbers = itertools.count()

    async def take_one():
        batch = await anext(file_feed((Post(str(number), "text") for number in numbers), SMALL))
        await asyncio.sleep(0.2)
        return len(batch.messages)

    assert asyncio.run(take_one()) <= 10
    assert next(numbers) <= 21


def test_in_a_backlog_each_batch_knows_the_following_one_and_none_is_lost(monkeypatch):
    posts = [Post(str(number), "text") for number in range(3000)]
    taken, announced = [], []

    async def take_all():
        async for batch in file_feed(iter(posts), DaemonSettings(batch_size=3000)):
            taken.append(batch)
            announced.append(batch.following())

    # The whole file is read before the first batch is cut.
    monkeypatch.setattr("monitor.daemon.feeds.threading.Thread.start", lambda thread: thread.run())
    asyncio.run(take_all())
    assert [post for batch in taken for post in batch.only(Post)] == posts
    assert announced[0] is taken[1] and announced[-1] is None


def test_a_readers_error_comes_after_all_that_it_read():
    taken = []

    def messages():
        yield from (Post(str(number), "text") for number in range(25))
        raise UserError("cut short")

    async def take_all():
        async for batch in file_feed(messages(), SMALL):
            taken.extend(int(post.id) for post, _ in batch.messages)

    with pytest.raises(UserError, match="cut short"):
        asyncio.run(take_all())
    assert taken == list(range(25))


def test_reconnections_are_counted_while_no_post_comes(tmp_path):
    def counted():
        return REGISTRY.get_sample_value("monitor_source_reconnects_total", {"source": "bluesky"}) or 0

    async def listen(before):
        async with TestServer(Jetstream([], [HOLD]).app, host="127.0.0.1") as server, asyncio.timeout(30):
            sources = {"bluesky": {"url": f"ws://127.0.0.1:{server.port}/subscribe"}}
            feed = source_feed("bluesky", load_settings(state=tmp_path, sources=sources), [])
            first_batch = asyncio.ensure_future(anext(feed))
            while counted() == before:
                await asyncio.sleep(0.05)
            assert first_batch.cancel()
            await asyncio.wait([first_batch])

    asyncio.run(listen(counted()))


def test_a_run_resumes_a_source_from_the_cursor_of_its_last_handled_post(monitor):
    check_resuming(monitor, "run", None)


def test_so_does_ingest(monitor, topics):
    check_resuming(monitor, "ingest", topics)


def check_resuming(monitor, command, topics):
    network = Jetstream(["I have the flu", HOLD], ["I have the flu too", HOLD])

    def start_twice(port):
        env = {"MONITOR_SOURCES__BLUESKY__URL": f"ws://127.0.0.1:{port}/subscribe"}
        env |= {"MONITOR_SOURCES__BLUESKY__REWIND_SECONDS": 0} | (topics.env if topics else {})
        first = monitor(command, "--source", "bluesky", env=env)
        first.wait_for(lambda: topics.read("posts") if topics else first.printed())
        first.stop()
        second = monitor(command, "--source", "bluesky", env=env)
        second.wait_for(lambda: len(topics.read("posts")) == 2 if topics else second.printed())
        second.stop()

    async def serve():
        async with TestServer(network.app, host="127.0.0.1") as server:
            await asyncio.to_thread(start_twice, server.port)

    asyncio.run(serve())

    assert [each.query.get("cursor") for each in network.requests] == [None, str(START + 1)]


@pytest.fixture
def asked_for(tmp_path, monkeypatch):
    def words(tasks):
        given = []
        monkeypatch.setattr(
            "monitor.daemon.feeds.open_source", lambda *arguments: given.append(arguments[-1])
        )
        source_feed("x", load_settings(state=tmp_path), tasks)
        return given[0]

    return words


def test_a_source_is_asked_for_each_word_in_its_languages_and_within_x_s_limits(asked_for):
    words = asked_for(load_tasks(BUILT_IN_TASKS, shipped_languages()))

    assert (words["headache"], words["mal de tête"], words["mal de tete"]) == ({"en"}, {"fr"}, {"fr"})
    assert words["zoloft"] == set(shipped_languages())
    assert [word for word in words if set(word) & set("<|*=")] == []
    assert len(make_rules(words, XSettings())) <= XSettings().max_rules


def test_a_task_for_any_language_has_its_own_words_asked_for_in_any(asked_for, tmp_path):
    (tmp_path / "own.yaml").write_text("languages: []\nconcepts:\n  sign: [demam(|nya)]")
    assert asked_for(load_tasks([str(tmp_path / "own.yaml")])) == {"demam": set(), "demamnya": set()}
