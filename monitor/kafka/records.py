"""A topic's message, and what features publish it through."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import msgspec

from monitor.detection.alert import Alert
from monitor.errors import NotYet
from monitor.kafka.topics import POSTS, alert_topic
from monitor.posts.post import Deletion, Post

T = TypeVar("T")
Headers = tuple[tuple[str, bytes], ...]


@dataclass(frozen=True, slots=True)
class Record:
    """One message of a topic. On a compacted topic, a value of None deletes the key."""

    topic: str
    key: str | None
    value: bytes | None
    headers: Headers = ()

    @classmethod
    def received(cls, message: Any, prefix: str) -> "Record":
        """From the consumer record of aiokafka or kafka-python."""
        key = None if message.key is None else message.key.decode(errors="replace")
        return cls(message.topic.removeprefix(prefix), key, message.value, tuple(message.headers))

    def header(self, name: str) -> str | None:
        return (dict(self.headers).get(name) or b"").decode(errors="replace") or None

    def send_arguments(self, prefix: str) -> dict[str, Any]:
        """For the `send` of either library's producer."""
        key = None if self.key is None else self.key.encode(errors="replace")
        return {"topic": prefix + self.topic, "key": key, "value": self.value, "headers": list(self.headers)}


class Rejected(Exception):
    """The broker will never take these records, as they are too large, say. It has taken the others."""

    def __init__(self, records: list[Record], cause: str) -> None:
        super().__init__(cause)
        self.records = records


class Bus(Protocol):
    """Kafka, or the channels of a worker that has no broker."""

    async def publish(self, records: Sequence[Record]) -> None:
        """Returns once they are safe, and waits out a broker's absence. Raises Rejected."""

    def is_leader(self) -> bool:
        """True on one worker of the group, and always without a broker."""


@contextmanager
def usable(records: Iterable[Record], read: Callable[[Record], T]) -> Iterator[list[T]]:
    """What `read` makes of each record. If it raised NotYet for some, that is raised after the block."""
    found, waiting = [], None
    for record in records:
        try:
            found.append(read(record))
        except NotYet as error:
            waiting = error
    yield found
    if waiting:
        raise waiting


def cloud_event(kind: str, event_id: str, time: str) -> Headers:
    """The headers of a CloudEvent in binary mode, of type `codecomp-monitor.KIND`."""
    attributes = {
        "ce_specversion": "1.0",
        "ce_id": event_id,
        "ce_source": "/codecomp-monitor",
        "ce_type": f"codecomp-monitor.{kind}",
        "ce_time": time,
        "content-type": "application/json",
    }
    return tuple((name, value.encode()) for name, value in attributes.items())


def alert_record(alert: Alert, author: str | None = None, edited_at: float | None = None) -> Record:
    """The author's hash travels in a header, so that it reaches the workers and no webhook.

    The alert of an edit is an event of its own, whose id is the same whenever that edit is read.
    """
    version = f"{alert['id']} {edited_at} {alert['post']['text']}"
    event = alert["id"] if edited_at is None else str(uuid.uuid5(uuid.NAMESPACE_OID, version))
    headers = cloud_event("alert", event, alert["detected_at"])
    headers += (("author", author.encode()),) if author else ()
    return Record(alert_topic(alert["task"]), alert["id"], msgspec.json.encode(alert), headers)


def post_record(message: Post | Deletion) -> Record:
    """Keyed by the post's id, so that its reposts, edits and deletion reach the same worker, in order."""
    return Record(POSTS, message.id if isinstance(message, Post) else message.post_id, message.to_json())
