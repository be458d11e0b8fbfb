"""What `monitor doctor` asks of Kafka. It creates no topic. Each check may raise UserError."""

from collections.abc import Iterator
from typing import Any, Literal

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

from monitor.detection.task import load_tasks
from monitor.errors import UserError
from monitor.kafka.clients import check_creation, connect
from monitor.kafka.topics import AUTHOR_KEY, POSTS, all_topics, topic_options
from monitor.settings import Settings

Status = Literal["ok", "warning", "failed", "skipped"]
Verdicts = Iterator[tuple[Status, str]]

_FOR_EVER = -1


def check_broker(settings: Settings) -> Verdicts:
    if not settings.broker:
        yield "skipped", "None is set, so `monitor run` works in one process."
        return
    with connect(KafkaAdminClient, settings) as admin:
        brokers = len(admin.describe_cluster()["brokers"])
    yield "ok", f"Kafka at {settings.broker} answers; brokers in its cluster: {brokers}."


def check_topics(settings: Settings) -> Verdicts:
    if not settings.broker:
        yield "skipped", "There are none without a broker."
        return
    topics = all_topics(task.name for task in load_tasks(settings.tasks))
    if not (settings.privacy.author_key or settings.privacy.author_key_file):
        topics.append(AUTHOR_KEY)
    wanted = {settings.topic_prefix + topic: topic_options(topic, settings) for topic in topics}
    with connect(KafkaAdminClient, settings) as admin:
        found = [topic for topic in admin.describe_topics(list(wanted)) if not topic["error_code"]]
        partitions = {topic["name"]: len(topic["partitions"]) for topic in found}
        if missing := {name: options for name, options in wanted.items() if name not in partitions}:
            yield from _can_be_created(admin, missing)
        if not partitions:
            return
        resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in partitions]
        configs = admin.describe_configs(resources, config_filter="all")["topic"]
    faults = [
        fault for name in partitions for fault in _topic_faults(name, configs[name], wanted[name]["configs"])
    ]
    yield from faults
    if not faults:
        yield "ok", f"{len(partitions)} exist, set up as they should be."
    if count := partitions.get(settings.topic_prefix + POSTS):
        yield "ok", f"The partitions of {settings.topic_prefix}{POSTS} limit the workers to {count}."


def _can_be_created(admin: Any, missing: dict[str, Any]) -> Verdicts:
    try:
        check_creation(admin.create_topics(missing, validate_only=True, raise_errors=False)["topics"])
        yield "ok", f"The first worker will create {', '.join(missing)}."
    except UserError as error:
        yield "failed", str(error)


def _topic_faults(name: str, found: dict[str, Any], wanted: dict[str, str]) -> Verdicts:
    """A topic made by hand, or by a client's first request, has the broker's defaults."""

    def remedy(key: str) -> str:
        change = f"--alter --topic {name} --add-config {key}={wanted[key]}"
        return f"Run `kafka-configs.sh --bootstrap-server HOST:PORT {change}`."

    if not found:
        yield "warning", f"Kafka does not show the settings of {name}. Give this user DescribeConfigs on it."
        return
    policy, kept, largest = (
        found[key]["value"] for key in ("cleanup.policy", "retention.ms", "max.message.bytes")
    )
    if policy != wanted["cleanup.policy"]:
        yield (
            "failed",
            f"{name} has cleanup.policy={policy}, and will lose records. {remedy('cleanup.policy')}",
        )
    if int(largest) < int(wanted.get("max.message.bytes", 0)):
        yield "warning", f"{name} refuses records over {largest} bytes. {remedy('max.message.bytes')}"
    if policy == wanted["cleanup.policy"] == "delete":
        limit = int(wanted["retention.ms"])
        if limit == _FOR_EVER != int(kept):
            yield "failed", f"{name} must keep its records for ever. {remedy('retention.ms')}"
        elif limit != _FOR_EVER and not 0 <= int(kept) <= limit:
            yield "warning", f"{name} keeps records longer than the settings say. {remedy('retention.ms')}"
