"""The Kafka topics, and how each is created.

Only the clients add `topic_prefix` to the names. A worker creates the missing topics when it starts. If the
broker's policy refuses one, it asks again within the limits of Confluent Cloud's shared clusters, where a
model may have 8 MB at most. That has been tested only against an imitation of those limits.

Workers share `posts`, and each reads in full the other topics that it needs. Alerts, signals and retractions
have the headers of a CloudEvent in binary mode, with a type such as `codecomp-monitor.alert`. Records of an
aborted transaction are not read.
"""

from collections.abc import Iterable
from typing import Any

from monitor.settings import Settings

POSTS = "posts"
"""Posts and deletions, in the plain form or as a network sent them. Key them by the post's id, so that its
reposts, edits and deletion reach the same worker in order.
"""
ALERTS = "alerts"
"""The alerts of one task, keyed by their ids. The author's hash travels in a header."""
AUTHOR_KEY = "author-key"
"""The key that authors are hashed with, unless the settings give one."""
CANDIDATES = "candidates"
"""Posts that workers offer each other to learn from, and examples of reports that hold no keyword."""
COUNTS = "counts"
"""The counts behind signals, which workers tell each other. They hold no text."""
DEAD_LETTERS = "dead-letters"
"""The records of messages that could not be used."""
LABELS = "labels"
"""People's labels. Kafka erases a deleted label only after a later write, so an empty record with the key
`heartbeat` is sent every hour.
"""
MODELS = "models"
"""Whole models of up to 16 MB, with the choice of which serves and the outcomes of rounds."""
NOTICES = "notices"
"""The deletions and edits that workers tell each other of. They hold no text."""
REPORTS = "reports"
"""Which daily reports were sent, so that each goes out once. It is used only if `report.rules` is set."""
RETRACTIONS = "retractions"
"""Retractions, keyed by the id of the alert."""
SIGNALS = "signals"
"""Signals, keyed by their ids."""
TRIAGE = "triage"
"""What colleagues decided about alerts in the page, with their notes and names."""

# A model of 16 MB, with room for its key and headers.
MAX_RECORD_BYTES = 17 * 2**20
_DAY_MS = 86_400_000
# Confluent Cloud's shared clusters create no topic whose settings pass these limits.
_MANAGED_MOST = {"max.message.bytes": 2**23}
_MANAGED_LEAST = {"segment.bytes": 50 * 2**20, "segment.ms": _DAY_MS // 6}


def alert_topic(task: str) -> str:
    return f"{ALERTS}.{task}"


def all_topics(tasks: Iterable[str]) -> list[str]:
    """All that a worker uses, but for the author key and the record of reports sent."""
    fixed = (POSTS, CANDIDATES, COUNTS, DEAD_LETTERS, LABELS, MODELS, NOTICES, RETRACTIONS, SIGNALS, TRIAGE)
    return [*fixed, *map(alert_topic, tasks)]


def topic_options(topic: str, settings: Settings, *, managed: bool = False) -> dict[str, Any]:
    """How a missing topic is created. Only posts are shared out, so the others need one partition.

    With `managed`, it keeps within the limits of a managed service.
    """
    config: dict[str, Any]
    if topic in (LABELS, MODELS):
        config = {
            "cleanup.policy": "compact",
            "retention.ms": -1,
            "max.message.bytes": MAX_RECORD_BYTES,
            # A deleted key's text goes within a day; the deletion itself waits for workers that are away.
            "max.compaction.lag.ms": _DAY_MS,
            "delete.retention.ms": 30 * _DAY_MS,
        }
    elif topic == REPORTS:
        config = {"cleanup.policy": "delete", "retention.ms": 30 * _DAY_MS}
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
    if managed:
        config |= {key: min(config[key], most) for key, most in _MANAGED_MOST.items() if key in config}
        config |= {key: max(config[key], least) for key, least in _MANAGED_LEAST.items() if key in config}
    return {
        "num_partitions": settings.kafka.partitions if topic == POSTS else 1,
        "replication_factor": settings.kafka.replication or -1,
        "configs": {key: str(value) for key, value in config.items()},
    }
