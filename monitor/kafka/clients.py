"""Kafka for every client: connection options, topic creation, and blocking calls through kafka-python."""

import asyncio
import ssl
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from aiokafka.conn import create_conn, get_ip_port_afi
from aiokafka.errors import SaslAuthenticationFailed, UnsupportedSaslMechanismError
from aiokafka.protocol.admin import ApiVersionRequest
from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition, errors

from monitor.errors import UserError
from monitor.kafka.records import Record
from monitor.kafka.topics import MAX_RECORD_BYTES, topic_options
from monitor.settings import Settings
from monitor.settings.section import secret

CONNECT_SECONDS = 10
_CREATED = (0, errors.TopicAlreadyExistsError.errno)


class BrokerUnavailable(UserError):
    """The broker did not answer. Unlike a refused login, this may mend by itself."""


@dataclass(frozen=True)
class TopicInfo:
    """`identity` differs when a topic is made anew under the same name, on brokers that tell."""

    identity: str
    partitions: int


class Consumer(KafkaConsumer):  # type: ignore[misc]
    """Asks for offsets one partition at a time, and so waits for a leader that is not known yet.

    Asked for several at once, kafka-python 3.0 raises KeyError if it knows the leaders of only some.
    """

    def beginning_offsets(self, partitions: Iterable[TopicPartition], **options: Any) -> dict[Any, int]:
        ask = super().beginning_offsets
        return {partition: ask([partition], **options)[partition] for partition in partitions}

    def end_offsets(self, partitions: Iterable[TopicPartition], **options: Any) -> dict[Any, int]:
        ask = super().end_offsets
        return {partition: ask([partition], **options)[partition] for partition in partitions}

    def read_until(self, ends: Mapping[TopicPartition, int], prefix: str) -> Iterator[Record]:
        """The assigned partitions, from where they stand up to these offsets."""
        while any(self.position(partition) < end for partition, end in ends.items()):
            if not (fetched := self.poll(timeout_ms=1000)):
                self.end_offsets(ends)  # Raises if the broker has gone, which polling never does.
            for partition, messages in fetched.items():
                yield from (
                    Record.received(each, prefix) for each in messages if each.offset < ends[partition]
                )


def client_options(settings: Settings) -> dict[str, Any]:
    """Servers, TLS and SASL, as keyword arguments that aiokafka and kafka-python both take."""
    if not settings.broker:
        raise UserError("This needs Kafka: pass --broker HOST:PORT, or set MONITOR_BROKER.")
    kafka = settings.kafka
    tls = kafka.tls or kafka.ca_file or kafka.cert_file
    options: dict[str, Any] = {
        "bootstrap_servers": settings.broker.split(","),
        "client_id": "codecomp-monitor",
        "security_protocol": ("SASL_" if kafka.sasl_mechanism else "") + ("SSL" if tls else "PLAINTEXT"),
    }
    try:
        if tls:
            options["ssl_context"] = context = ssl.create_default_context(cafile=kafka.ca_file)
            if kafka.cert_file:
                context.load_cert_chain(kafka.cert_file, kafka.key_file, password="")
        if kafka.sasl_mechanism:
            options |= {"sasl_mechanism": kafka.sasl_mechanism, "sasl_plain_username": kafka.username}
            options["sasl_plain_password"] = secret(kafka.password or None, kafka.password_file)
    except OSError as error:
        raise UserError(
            f"Cannot load kafka.ca_file, cert_file or key_file: {error}. "
            "They must be readable, and PEM without a passphrase."
        ) from error
    return options


@contextmanager
def connect(client_class: Any, settings: Settings, **options: Any) -> Iterator[Any]:
    """A kafka-python client, closed afterwards. Any Kafka error meanwhile becomes a UserError."""
    with ThreadPoolExecutor(1) as thread:
        options |= thread.submit(asyncio.run, _probe(settings)).result()
    try:
        with closing(client_class(**client_options(settings), **options)) as client:
            yield client
    except errors.RetriableError as error:
        raise _unavailable(settings, error) from error
    except errors.KafkaError as error:
        raise UserError(
            f"Kafka at {settings.broker} refused the request: {error}. "
            "Check the topic's limits and the user's rights."
        ) from error


def ensure_topics(settings: Settings, topics: Sequence[str]) -> dict[str, TopicInfo]:
    """Creates those that are missing, and leaves the others as they are. Raises UserError."""
    with connect(KafkaAdminClient, settings) as admin:
        found = describe_topics(admin, settings, topics)
        if missing := [topic for topic in topics if topic not in found]:
            create_topics(admin, settings, missing)
            admin.wait_for_topics([settings.topic_prefix + topic for topic in missing])
            found = describe_topics(admin, settings, topics)
        if unseen := [topic for topic in topics if topic not in found]:
            raise errors.UnknownTopicOrPartitionError(unseen[0])
    return found


def describe_topics(admin: Any, settings: Settings, topics: Sequence[str]) -> dict[str, TopicInfo]:
    """Those of them that exist."""
    names = {settings.topic_prefix + topic: topic for topic in topics}
    return {
        names[topic["name"]]: TopicInfo(f"{topic['name']} {topic.get('topic_id')}", len(topic["partitions"]))
        for topic in admin.describe_topics(list(names))
        if not topic["error_code"]
    }


def create_topics(
    admin: Any, settings: Settings, topics: Sequence[str], *, validate_only: bool = False
) -> None:
    """What the broker's policy refuses is asked for again, within a managed service's limits.

    Raises UserError for the first topic that it will not create, unless that is there.
    """
    names = {settings.topic_prefix + topic: topic for topic in topics}
    for managed in (False, True):
        wanted = {name: topic_options(topic, settings, managed=managed) for name, topic in names.items()}
        try:
            outcomes = admin.create_topics(wanted, validate_only=validate_only, raise_errors=False)["topics"]
        except errors.IncompatibleBrokerVersion:
            if validate_only:
                raise
            # Brokers older than 2.4, and the mock cluster, may still make a topic when it is first asked for.
            with connect(KafkaProducer, settings) as producer:
                for name in wanted:
                    producer.partitions_for(name)
            return
        refused = [each for each in outcomes if each["error_code"] not in _CREATED]
        if not (names := {each["name"]: names[each["name"]] for each in refused}):
            return
    cause = refused[0].get("error_message") or errors.for_code(refused[0]["error_code"]).message
    raise UserError(
        f"Kafka would not create the topic {refused[0]['name']}: {cause} "
        "Create it yourself, or mend the `kafka` settings or the user's rights."
    )


@contextmanager
def publisher(settings: Settings, topics: Sequence[str]) -> Iterator[Callable[[Iterable[Record]], None]]:
    """As `publish`, for many calls over one connection."""
    ensure_topics(settings, topics)
    options = {"max_request_size": MAX_RECORD_BYTES, "linger_ms": 50, "batch_size": 2**17}
    with connect(KafkaProducer, settings, **options) as producer:

        def send(records: Iterable[Record]) -> None:
            sent = [producer.send(**record.send_arguments(settings.topic_prefix)) for record in records]
            producer.flush()
            for future in sent:
                future.get()

        yield send


def publish(settings: Settings, records: Sequence[Record]) -> None:
    """Returns once the broker, if there is one, has every record. It creates topics, and raises UserError."""
    if settings.broker and records:
        with publisher(settings, sorted({record.topic for record in records})) as send:
            send(records)


def read_topic(settings: Settings, topic: str, reached: dict[int, int] | None = None) -> Iterator[Record]:
    """The topic from its start to where it ended when this began. Raises UserError.

    It notes those ends in `reached`, from which a later call goes on.
    """
    reached = {} if reached is None else reached
    count = ensure_topics(settings, [topic])[topic].partitions
    options = {"isolation_level": "read_committed", "auto_offset_reset": "earliest"}
    with connect(Consumer, settings, **options) as consumer:
        partitions = [TopicPartition(settings.topic_prefix + topic, number) for number in range(count)]
        consumer.assign(partitions)
        ends = consumer.end_offsets(partitions)
        for number, offset in reached.items():
            consumer.seek(partitions[number], offset)
        yield from consumer.read_until(ends, settings.topic_prefix)
        reached |= {partition.partition: end for partition, end in ends.items()}


async def _probe(settings: Settings) -> dict[str, Any]:
    """The options that this broker needs. Names why it cannot be used, where kafka-python just times out."""
    options = client_options(settings)
    kafka = f"Kafka at {settings.broker}"
    for server in options.pop("bootstrap_servers"):
        host, port, _ = get_ip_port_afi(server)
        try:
            with closing(
                await create_conn(host, port, request_timeout_ms=CONNECT_SECONDS * 1000, **options)
            ) as connection:
                answer = await connection.send(ApiVersionRequest())
        except (SaslAuthenticationFailed, UnsupportedSaslMechanismError) as error:
            remedy = "Check kafka.sasl_mechanism, username and password."
            raise UserError(f"{kafka} refused the login. {remedy}") from error
        except ssl.SSLCertVerificationError as error:
            untrusted = f"The certificate of {kafka} is not trusted: {error.verify_message}."
            raise UserError(f"{untrusted} Set kafka.ca_file.") from error
        except Exception as error:
            cause = error
        else:
            # kafka-python cannot read the mock's answer to a newer handshake than that of Kafka 2.3.
            newest = {api: last for api, _, last in answer.api_versions}[ApiVersionRequest.API_KEY]
            return {"api_version": (2, 3)} if newest < 3 else {}
    raise _unavailable(settings, cause)


def _unavailable(settings: Settings, cause: Exception) -> BrokerUnavailable:
    return BrokerUnavailable(
        f"Cannot reach Kafka at {settings.broker}: {str(cause) or 'it does not answer'}. "
        "Check that it runs there, and whether it needs TLS or SASL."
    )
