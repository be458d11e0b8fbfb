"""Requests to a network, and responses that never end."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import closing, suppress
from typing import Any

import aiohttp

from monitor.posts.fields import BadMessage
from monitor.posts.messages import MAX_MESSAGE_BYTES, decode
from monitor.sources.source import CONNECT_SECONDS, Refused

MAX_ANSWER_BYTES = 8_000_000
EXPLANATION_BYTES, EXPLANATION_SECONDS = 4096, 5


def over_http(url: str) -> str:
    return "http" + url.removeprefix("ws") if url.startswith("ws") else url


async def request_json(session: aiohttp.ClientSession, method: str, url: str, **options: Any) -> Any:
    """The decoded answer. Raises Refused for an HTTP error, and as a 502 for an answer that is not JSON."""
    async with session.request(method, url, **options) as response:
        if response.status >= 300:
            raise await _refusal(response)
        body = bytearray()
        while len(body) <= MAX_ANSWER_BYTES and (chunk := await response.content.readany()):
            body += chunk
    try:
        return decode(bytes(body))
    except BadMessage:
        raise Refused(502, {}) from None


async def open_stream(session: aiohttp.ClientSession, url: str, **options: Any) -> aiohttp.ClientResponse:
    """A response to read without a deadline. Raises Refused unless it is a 200 that is not a web page."""
    async with asyncio.timeout(CONNECT_SECONDS):
        response = await session.get(url, timeout=aiohttp.ClientTimeout(), **options)
    if response.status != 200 or response.content_type == "text/html":
        raise await _refusal(response)
    return response


async def _refusal(response: aiohttp.ClientResponse) -> Refused:
    """Closes the response. The status stands even if the body that explains it does not arrive."""
    body = b""
    with closing(response), suppress(aiohttp.ClientError, OSError):
        async with asyncio.timeout(EXPLANATION_SECONDS):
            while len(body) < EXPLANATION_BYTES and (chunk := await response.content.readany()):
                body += chunk
    return Refused(response.status, response.headers, body)


async def read_lines(response: aiohttp.ClientResponse, silence: float) -> AsyncGenerator[bytes, None]:
    """Whole lines without their ends; half a line at a hang-up is dropped. Raises TimeoutError on silence.

    A line past the size limit is cut just above it, so that it costs one dead letter and no more memory.
    """
    pending = bytearray()
    while True:
        async with asyncio.timeout(silence):
            chunk = await response.content.readany()
        if not chunk:
            return
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield bytes(pending + end).rstrip(b"\r")
            pending.clear()
        if len(pending) <= MAX_MESSAGE_BYTES:
            pending += rest
