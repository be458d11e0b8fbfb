"""The topics, and how each is created. Code names a topic without the prefix, which only the clients add."""

from collections.abc import Iterable
from typing import Any

from monitor.settings import Settings

POSTS = "posts"
AUTHOR_KEY = "author-key"
CANDIDATES = "candidates"
COUNTS = "counts"
DEAD_LETTERS = "dead-letters"
LABELS = "labels"
MODELS = "models"
NOTICES = "notices"
REPORTS = "reports"
RETRACTIONS = "retractions"
SIGNALS = "signals"
TRIAGE = "triage"

# A model of 16 MB, with room for its key and headers.
MAX_RECORD_BYTES = 17 * 2**20
_DAY_MS = 86_400_000
# Confluent Cloud's shared clusters create no topic whose settings pass these limits.
_MANAGED_MOST = {"max.message.bytes": 2**23}
_MANAGED_LEAST = {"segment.bytes": 50 * 2**20, "segment.ms": _DAY_MS // 6}


def alert_topic(task: str) -> str:
    return f"alerts.{task}"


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
