"""A worker's producer, which tries until the broker has a record or has refused it for good."""

import asyncio
from collections.abc import Sequence

import structlog
from aiokafka import AIOKafkaProducer, errors

from monitor.failures import ERRORS
from monitor.kafka.clients import client_options
from monitor.kafka.records import Record, Rejected
from monitor.kafka.topics import MAX_RECORD_BYTES
from monitor.settings import Settings

log = structlog.get_logger()

# MESSAGE_TOO_LARGE, RECORD_LIST_TOO_LARGE and INVALID_RECORD: sending the record again cannot help.
_FINAL_ERRORS = (10, 18, 87)


class Producer:
    def __init__(self, settings: Settings) -> None:
        self._prefix = settings.topic_prefix
        self.client = AIOKafkaProducer(
            **client_options(settings), acks="all", max_request_size=MAX_RECORD_BYTES
        )

    async def publish(self, records: Sequence[Record]) -> None:
        rejected: list[Record] = []
        cause = ""
        while failures := await self._send(records):
            again = []
            for record, error in failures:
                # The broker rejects a whole request for one record's fault, so each gets a try of its own.
                if _is_final(error) and not (alone := await self._send([record])):
                    continue
                if _is_final(error) and _is_final(alone[0][1]):
                    rejected.append(record)
                    cause = type(alone[0][1]).__name__
                else:
                    again.append(record)
            if records := again:
                ERRORS.labels("broker").inc()
                log.warning("publishing again", records=len(again), error=type(failures[0][1]).__name__)
                await asyncio.sleep(1)
        if rejected:
            raise Rejected(rejected, cause)

    async def _send(self, records: Sequence[Record]) -> list[tuple[Record, Exception]]:
        """The records that were not acknowledged, each with its error. `send` alone only queues."""
        queued = []
        failures: list[tuple[Record, Exception]] = []
        for record in records:
            try:
                arguments = record.send_arguments(self._prefix)
                queued.append((record, await self.client.send(**arguments)))
            except errors.KafkaError as error:
                failures.append((record, error))
        for record, acknowledgement in queued:
            try:
                await acknowledgement
            except errors.KafkaError as error:
                failures.append((record, error))
        return failures


def _is_final(error: Exception) -> bool:
    return getattr(error, "errno", None) in _FINAL_ERRORS
