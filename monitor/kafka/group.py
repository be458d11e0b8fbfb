"""The workers' consumer group. Each member tells it which tasks it has, so that a difference can be seen."""

from collections.abc import Collection, Iterable
from typing import Any

from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.coordinator.protocol import ConsumerProtocolMemberMetadata
from kafka.errors import IncompatibleBrokerVersion

from monitor.settings import Settings

REMEDY = (
    "Each post reaches only one worker, so these tasks see only some of the posts. "
    "Give every worker the same tasks, or give those with other tasks their own kafka.group."
)


def group_name(settings: Settings) -> str:
    return settings.kafka.group or f"{settings.topic_prefix}workers"


def assignor_telling(tasks: Collection[str]) -> type:
    """aiokafka's default way of sharing partitions, with the tasks as the member's own data."""

    class Telling(RoundRobinPartitionAssignor):  # type: ignore[misc]
        @classmethod
        def metadata(cls, topics: Iterable[str]) -> Any:
            return ConsumerProtocolMemberMetadata(cls.version, list(topics), ",".join(tasks).encode())

    return Telling


def tasks_of_workers(admin: Any, settings: Settings) -> list[set[str]]:
    """Of each member that tells. None does during a rebalance, or on a broker that describes no group."""
    try:
        (group,) = admin.describe_groups([group_name(settings)]).values()
    except IncompatibleBrokerVersion:
        return []
    told = (member["member_metadata"] for member in group["members"])
    data = (each["user_data"] for each in told if isinstance(each, dict))
    return [set(tasks.split(",")) for tasks in data if tasks]


def unshared(workers: Collection[set[str]]) -> list[str]:
    """The tasks that some of them have, and others lack."""
    return sorted(set.union(*workers) - set.intersection(*workers)) if workers else []
