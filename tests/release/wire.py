"""Kafka and Jetstream as other programs see them, and the messages and metrics that a worker gives."""

import asyncio
import base64
import json
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from threading import Thread

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from confluent_kafka import Consumer, Producer, TopicPartition
from prometheus_client.parser import text_string_to_metric_families

from tests.release.made_up import jsonl, traffic
from tests.release.surface import types
from tests.release.user import command

DOCUMENTED = ("alerts.phm", "signals", "retractions", "dead-letters", "labels")
ROUTES = ("/", "/healthz", "/readyz", "/metrics")


def save(topics):
    """Every topic's records, with their bytes in base64."""
    with closing(Consumer(topics.client | {"group.id": "saver"})) as client:
        saved = {}
        for name, topic in sorted(client.list_topics(timeout=60).topics.items()):
            if name.startswith(topics.prefix):
                parts = [TopicPartition(name, number) for number in topic.partitions]
                count = sum(client.get_watermark_offsets(part, timeout=60)[1] for part in parts)
                name = name.removeprefix(topics.prefix)
                while len(topics.messages(name)) < count:
                    pass
                saved[name] = [_saved(message) for message in topics.messages(name)]
        return saved


def _saved(message):
    def text(raw):
        return raw and base64.b64encode(raw).decode()

    headers = [[name, text(value)] for name, value in message.headers() or ()]
    return {"key": text(message.key()), "value": text(message.value()), "headers": headers}


def restore(topics, saved):
    def raw(text):
        return text and base64.b64decode(text)

    producer = Producer(topics.client)
    for name, records in saved.items():
        topics.send([], name)  # Creates it.
        for each in records:
            headers = [(header, raw(value)) for header, value in each["headers"]]
            producer.produce(topics.prefix + name, raw(each["value"]), raw(each["key"]), 0, headers=headers)
    assert producer.flush(120) == 0


def at_work(worker, topics, env):
    """Gives the worker new posts, a deletion and a label. Returns the shapes of what it sends and serves."""
    before = {name: len(records) for name, records in save(topics).items()}

    def new(name):
        return topics.messages(name)[before[name] :]

    topics.send(traffic(datetime.now(UTC), "new"))
    worker.wait_for(lambda: b"new-regretted" in b"".join(each.value() for each in new("alerts.phm")))
    topics.send([{"deletion": {"post_id": "new-regretted"}}])
    command(f"label phm --import {jsonl('new.jsonl', [{'text': 'flu facts', 'label': 'none'}])}", env)
    worker.wait_for(lambda: all(map(new, DOCUMENTED)) and worker.metric("monitor_signal_observed"))
    return {
        "messages": {name: _shape(new(name)) for name in DOCUMENTED},
        "metrics": metrics(worker),
        "routes": {route: worker.get(route)[0] for route in ROUTES},
    }


def _shape(messages):
    """The type of each field of any of them, and their headers, with the values that never vary."""
    shape = {"fields": {}, "headers": {}}
    for message in messages:
        value = json.loads(message.value())
        shape["fields"] |= dict(_fields(value))
        varying = {value.get("id"): "the id"}
        shape["key"] = varying.get(message.key().decode(), "other") if message.key() else "none"
        for name, raw in message.headers() or ():
            constant = name in ("ce_specversion", "ce_source", "ce_type", "content-type")
            shape["headers"][name] = raw.decode() if constant else varying.get(raw.decode(), "other")
    return shape


def _fields(value, place=""):
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _fields(each, f"{place}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from _fields(each, f"{place}[]")
    else:
        yield place.removeprefix("."), types(value)


def metrics(worker):
    """Each metric's type, and the labels of those that have a sample."""
    return {
        family.name: {"type": family.type}
        | {label: "label" for sample in family.samples for label in sample.labels}
        for family in text_string_to_metric_families(worker.get("/metrics")[1])
        if family.name.startswith("monitor_") and not family.name.endswith("_created")
    }


@contextmanager
def jetstream(*frames):
    """Sends the frames to whoever connects. Yields the settings that point at it, and the paths asked for."""
    asked = []

    async def answer(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        asked.append(request.path_qs)
        for frame in frames:
            await socket.send_json(frame)
        await socket.receive()
        return socket

    loop, server = asyncio.new_event_loop(), RawTestServer(answer)
    loop.run_until_complete(server.start_server())
    (thread := Thread(target=loop.run_forever)).start()
    try:
        yield {"MONITOR_SOURCES__BLUESKY__URL": f"ws://127.0.0.1:{server.port}"}, asked
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(server.close())
        loop.close()
