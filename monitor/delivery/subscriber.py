"""Reading the topics and handing events on. An offset moves only after its event has been delivered."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import structlog
from kafka import ConsumerRebalanceListener, OffsetAndMetadata, TopicPartition, errors

from monitor.delivery.events import REMEMBERED, Event, Kind, Memory, Selection, read_event
from monitor.errors import UserError
from monitor.kafka.clients import Consumer, connect, ensure_topics
from monitor.kafka.records import Record
from monitor.kafka.topics import RETRACTIONS, SIGNALS, alert_topic
from monitor.settings import BUILT_IN_TASKS, Settings

log = structlog.get_logger()

# How far back a group that resumes looks, in each partition, for what it has delivered.
RECALLED = 10_000
_PROBE_SECONDS = 30
_ANSWER_MS = 8000
# Never "latest", which would pass over a new partition's first events, and all that follow an expired offset.
_OPTIONS = {"enable_auto_commit": False, "isolation_level": "read_committed", "auto_offset_reset": "earliest"}


class Destination(Protocol):
    def send(self, event: Event) -> None:
        """Returns only once the event is delivered."""


@dataclass(frozen=True)
class Subscription:
    """`count` is of alerts, if they are among the `kinds`. A group that has an offset ignores `from_now`."""

    kinds: frozenset[Kind]
    selection: Selection
    group: str | None = None
    from_now: bool = False
    count: int | None = None
    idle_seconds: float | None = None


def task_name(task: str) -> str:
    """A task's name, given that or its YAML file. Raises UserError."""
    if not task.lower().endswith((".yaml", ".yml")):
        # Users had their own "Symptoms" before one was built in.
        return task.lower() if task.lower() in set(BUILT_IN_TASKS) - {"symptoms"} else task
    from monitor.detection.task import load_task

    return load_task(task).name


def subscribe(settings: Settings, subscription: Subscription, destinations: Sequence[Destination]) -> None:
    """Delivers until the count is reached or the topics are idle, or else for ever. Raises UserError."""
    memory = Memory()
    partitions = _prepare(settings, subscription, memory)
    options = {
        "group_id": subscription.group,
        "session_timeout_ms": round(settings.kafka.session_seconds * 1000),
        "heartbeat_interval_ms": min(1000, round(settings.kafka.session_seconds * 300)),
        "max_poll_records": 100,
        "reconnect_backoff_max_ms": 2000,
    }
    with connect(Consumer, settings, **_OPTIONS, **options) as consumer:
        reader = _Reader(consumer, settings.topic_prefix, subscription, destinations, memory)
        try:
            reader.run(partitions)
        finally:
            reader.commit()


def _prepare(settings: Settings, subscription: Subscription, memory: Memory) -> list[TopicPartition]:
    """The partitions to read. `memory` learns what was retracted, and what the group delivered last."""
    prefix = settings.topic_prefix
    with connect(Consumer, settings, **_OPTIONS, group_id=subscription.group) as consumer:
        existing = consumer.topics()
        topics = _topics(settings, subscription, existing)
        found = ensure_topics(settings, sorted({*topics, RETRACTIONS}))

        def partitions_of(*names: str) -> list[TopicPartition]:
            return [TopicPartition(prefix + name, n) for name in names for n in range(found[name].partitions)]

        ends = consumer.end_offsets(partitions_of(RETRACTIONS))
        for retraction in _preceding(consumer, prefix, ends, REMEMBERED // 2):
            memory.note_retracted(retraction)
        partitions = partitions_of(*topics)
        if subscription.group:
            offsets = {partition: consumer.committed(partition) for partition in partitions}
            committed = {partition: offset for partition, offset in offsets.items() if offset is not None}
            if not committed and not _has_run(consumer, prefix, existing):
                _start_group(consumer, partitions, subscription.from_now)
            for event in _preceding(consumer, prefix, committed, RECALLED):
                if subscription.selection.wants(event):
                    memory.note(event)
        return partitions


def _has_run(consumer: Any, prefix: str, existing: set[str]) -> bool:
    """Whether the group has an offset on any topic that can be subscribed to, in this run or not."""
    starts = tuple(prefix + topic for topic in (alert_topic(""), SIGNALS, RETRACTIONS))
    firsts = (TopicPartition(name, 0) for name in existing if name.startswith(starts))
    return any(consumer.committed(partition) is not None for partition in firsts)


def _start_group(consumer: Any, partitions: list[TopicPartition], from_now: bool) -> None:
    """Stores where a new group starts before it joins, so that no rebalance or early exit can move that."""
    starts = consumer.end_offsets(partitions) if from_now else consumer.beginning_offsets(partitions)
    # Kafka refuses an outsider's commit if the group has members, and then it is not new.
    with suppress(errors.CommitFailedError):
        consumer.commit({partition: OffsetAndMetadata(start) for partition, start in starts.items()})
        log.info("new group", starts="now" if from_now else "at the beginning")


def _topics(settings: Settings, subscription: Subscription, existing: set[str]) -> list[str]:
    start = settings.topic_prefix + alert_topic("")
    known = {name.removeprefix(start) for name in existing if name.startswith(start)}
    known |= set(map(task_name, settings.tasks))
    if unknown := sorted(set(subscription.selection.tasks) - known - set(BUILT_IN_TASKS)):
        raise UserError(
            f"There is no task {unknown[0]!r} on this broker. Choose from {', '.join(sorted(known))}; "
            "a task of your own is there once a worker has run it."
        )
    alerts = [alert_topic(task) for task in sorted(subscription.selection.tasks or known)]
    by_kind = {"alert": alerts, "signal": [SIGNALS], "retraction": [RETRACTIONS]}
    return [topic for kind in sorted(subscription.kinds) for topic in by_kind[kind]]


def _preceding(
    consumer: Any, prefix: str, offsets: Mapping[TopicPartition, int], most: int
) -> Iterator[Event]:
    """The events before these offsets, `most` at most from each partition."""
    for partition, end in offsets.items():
        # An offset past the end is of a log since cut back, so what precedes it now may be new.
        if not end or end > consumer.end_offsets([partition])[partition]:
            continue
        consumer.assign([partition])
        consumer.seek(partition, max(end - most, consumer.beginning_offsets([partition])[partition]))
        yield from filter(None, map(read_event, consumer.read_until({partition: end}, prefix)))


class _Reader(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(
        self,
        consumer: Any,
        prefix: str,
        subscription: Subscription,
        destinations: Sequence[Destination],
        memory: Memory,
    ) -> None:
        self._consumer = consumer
        self._prefix = prefix
        self._subscription = subscription
        self._destinations = destinations
        self._memory = memory
        self._done: dict[TopicPartition, int] = {}
        self._counted = 0
        self._committed_at = time.monotonic()
        self._joined = not subscription.group

    def on_partitions_revoked(self, revoked: object) -> None:
        self._joined = False
        # kafka-python 3.0 forgets a rejoin that new metadata began, if it outlasts a poll, and reads no more.
        self._consumer._coordinator.request_rejoin()

    def on_partitions_assigned(self, assigned: object) -> None:
        self._joined = True

    def run(self, partitions: list[TopicPartition]) -> None:
        topics = sorted({partition.topic for partition in partitions})
        if self._subscription.group:
            self._consumer.subscribe(topics, listener=self)
        else:
            self._consumer.assign(partitions)
            if self._subscription.from_now:
                for partition, end in self._consumer.end_offsets(partitions).items():
                    self._consumer.seek(partition, end)
        announced = False
        heard = time.monotonic()
        while True:
            fetched = self._consumer.poll(timeout_ms=200)
            for partition, messages in fetched.items():
                for message in messages:
                    self._deliver(message)
                    self._done[partition] = message.offset + 1
                    if self._counted == self._subscription.count:
                        return
                    if time.monotonic() - self._committed_at > 1:
                        self.commit()
            if self._joined and not announced:
                log.info("subscribed", topics=topics, group=self._subscription.group)
            self.commit()
            if fetched or not (self._joined and announced):
                announced, heard = announced or self._joined, time.monotonic()
            elif time.monotonic() - heard >= (self._subscription.idle_seconds or _PROBE_SECONDS):
                if self._is_finished(partitions):
                    return
                heard = time.monotonic()

    def commit(self) -> None:
        """One that fails is tried again with the next; at worst, events are delivered twice."""
        if self._subscription.group and self._done:
            held = self._consumer.assignment()
            offsets = {each: OffsetAndMetadata(end) for each, end in self._done.items() if each in held}
            try:
                self._consumer.commit(offsets, timeout_ms=_ANSWER_MS)
                self._done.clear()
            except (
                errors.CommitFailedError,
                errors.RebalanceInProgressError,
                errors.RetriableError,
            ) as error:
                log.warning("offsets not committed yet", error=type(error).__name__)
        self._committed_at = time.monotonic()

    def _deliver(self, message: Any) -> None:
        event = read_event(Record.received(message, self._prefix))
        if event is None:
            log.warning(
                "unreadable, and passed over", at=f"{message.topic}:{message.partition}:{message.offset}"
            )
        elif self._subscription.selection.wants(event) and not self._memory.is_stale(event):
            for destination in self._destinations:
                destination.send(self._memory.without_retracted(event))
            self._memory.note(event)
            if event.kind == "retraction":
                self._memory.note_retracted(event)
            self._counted += event.kind == "alert" or "alert" not in self._subscription.kinds

    def _is_finished(self, partitions: list[TopicPartition]) -> bool:
        """Silence may be the broker's absence, which is an error for a script and a warning otherwise."""
        stops = self._subscription.idle_seconds is not None
        try:
            held = self._consumer.assignment()
            ends = self._consumer.end_offsets({*partitions, *held}, timeout_ms=_ANSWER_MS)
        except errors.RetriableError:
            if stops:
                raise
            log.warning("the broker does not answer; waiting for it")
            return False
        return stops and all(self._reached(partition) >= end for partition, end in ends.items())

    def _reached(self, partition: TopicPartition) -> int:
        """How far it is read. One that is not this member's may be nobody's, until the next rebalance."""
        if partition in self._consumer.assignment():
            return int(self._consumer.position(partition))
        first = self._consumer.beginning_offsets([partition], timeout_ms=_ANSWER_MS)[partition]
        return int(max(first, self._consumer.committed(partition, timeout_ms=_ANSWER_MS) or 0))
