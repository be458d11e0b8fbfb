"""The topics and their messages. Code names a topic without the prefix, which only the clients add."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from monitor.detection.alert import Alert
from monitor.posts.post import Deletion, Post
from monitor.settings import Settings

POSTS = "posts"
AUTHOR_KEY = "author-key"
CANDIDATES = "candidates"
COUNTS = "counts"
DEAD_LETTERS = "dead-letters"
LABELS = "labels"
MODELS = "models"
NOTICES = "notices"
RETRACTIONS = "retractions"
SIGNALS = "signals"
FIXED_TOPICS = (POSTS, CANDIDATES, DEAD_LETTERS, LABELS, MODELS, RETRACTIONS, SIGNALS)

# A model of 16 MB, with room for its key and headers.
MAX_RECORD_BYTES = 17 * 2**20
_DAY_MS = 86_400_000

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

    def send_arguments(self, prefix: str) -> dict[str, Any]:
        """For the `send` of either library's producer."""
        key = None if self.key is None else self.key.encode(errors="replace")
        return {"topic": prefix + self.topic, "key": key, "value": self.value, "headers": list(self.headers)}


def alert_topic(task: str) -> str:
    return f"alerts.{task}"


def all_topics(tasks: Iterable[str]) -> list[str]:
    return [*FIXED_TOPICS, *map(alert_topic, tasks)]


def topic_options(topic: str, settings: Settings) -> dict[str, Any]:
    """How a missing topic is created. Only posts are shared out, so the others need one partition."""
    if topic in (LABELS, MODELS):
        config = {
            "cleanup.policy": "compact",
            "retention.ms": -1,
            "max.message.bytes": MAX_RECORD_BYTES,
            # A deleted key's text goes within a day; the deletion itself waits for workers that are away.
            "max.compaction.lag.ms": _DAY_MS,
            "delete.retention.ms": 30 * _DAY_MS,
        }
    elif topic == AUTHOR_KEY:
        config = {"cleanup.policy": "delete", "retention.ms": -1, "retention.bytes": -1}
    else:
        days = settings.kafka.retention_days or settings.privacy.retention_days
        retention = max(1000, round(days * _DAY_MS))
        # Kafka deletes whole segments, so a quiet topic has to start new ones for its old text to go.
        config = {
            "cleanup.policy": "delete",
            "retention.ms": retention,
            "segment.ms": min(retention, _DAY_MS),
        }
        if topic == CANDIDATES:
            # A pool holds only the latest, and a new worker or a command has to read past the rest.
            config |= {"retention.bytes": 2**25, "segment.bytes": 2**23}
    return {
        "num_partitions": settings.kafka.partitions if topic == POSTS else 1,
        "replication_factor": settings.kafka.replication or -1,
        "configs": {key: str(value) for key, value in config.items()},
    }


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


def alert_record(alert: Alert) -> Record:
    headers = cloud_event("alert", alert["id"], alert["detected_at"])
    return Record(alert_topic(alert["task"]), alert["id"], msgspec.json.encode(alert), headers)


def post_record(message: Post | Deletion) -> Record:
    """Keyed by the post's id, so that its reposts, edits and deletion reach the same worker, in order."""
    return Record(POSTS, message.id if isinstance(message, Post) else message.post_id, message.to_json())
