"""What `monitor doctor` asks of Kafka. It creates no topic. Each check may raise UserError."""

from collections.abc import Iterator
from typing import Any, Literal

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource, ConfigResourceType

from monitor.detection.task import configured_tasks, load_tasks
from monitor.errors import UserError
from monitor.kafka import group
from monitor.kafka.clients import connect, create_topics, describe_topics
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
        workers = group.tasks_of_workers(admin, settings)
    if unshared := group.unshared(workers):
        yield "warning", f"Only some of the running workers have {', '.join(unshared)}. {group.REMEDY}"
    elif unshared := group.unshared(
        [*workers, {task.name for task in load_tasks(configured_tasks(settings))}]
    ):
        yield (
            "warning",
            f"These settings and the running workers differ in {', '.join(unshared)}. {group.REMEDY}",
        )


def check_topics(settings: Settings) -> Verdicts:
    if not settings.broker:
        yield "skipped", "There are none without a broker."
        return
    topics = all_topics(task.name for task in load_tasks(configured_tasks(settings)))
    if not (settings.privacy.author_key or settings.privacy.author_key_file):
        topics.append(AUTHOR_KEY)
    wanted = {settings.topic_prefix + topic: topic_options(topic, settings, managed=True) for topic in topics}
    with connect(KafkaAdminClient, settings) as admin:
        found = describe_topics(admin, settings, topics)
        partitions = {settings.topic_prefix + topic: info.partitions for topic, info in found.items()}
        if missing := [topic for topic in topics if topic not in found]:
            yield from _can_be_created(admin, settings, missing)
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


def has_topic(settings: Settings, topic: str) -> bool:
    with connect(KafkaAdminClient, settings) as admin:
        return bool(describe_topics(admin, settings, [topic]))


def _can_be_created(admin: Any, settings: Settings, missing: list[str]) -> Verdicts:
    try:
        create_topics(admin, settings, missing, validate_only=True)
        yield (
            "ok",
            f"The first worker will create {', '.join(settings.topic_prefix + each for each in missing)}.",
        )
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
    lag = "max.compaction.lag.ms"
    if (
        policy == "compact"
        and lag in found.keys() & wanted.keys()
        and int(found[lag]["value"]) > int(wanted[lag])
    ):
        yield "warning", f"{name} may keep what was deleted for longer than a day. {remedy(lag)}"
    if policy == wanted["cleanup.policy"] == "delete":
        limit = int(wanted["retention.ms"])
        if limit == _FOR_EVER != int(kept):
            yield "failed", f"{name} must keep its records for ever. {remedy('retention.ms')}"
        elif limit != _FOR_EVER and not 0 <= int(kept) <= limit:
            yield "warning", f"{name} keeps records longer than the settings say. {remedy('retention.ms')}"
