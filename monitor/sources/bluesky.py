"""Bluesky's Jetstream, which needs no key."""

import asyncio
import time
from collections.abc import AsyncGenerator
from urllib.parse import urlsplit

import aiohttp

from monitor.posts.bluesky import COLLECTION, witnessed
from monitor.posts.fields import BadMessage
from monitor.posts.messages import MAX_MESSAGE_BYTES, decode
from monitor.settings.sources import SourceSettings
from monitor.sources.source import Received, Refused, Source, stored_time

LOOK_BACK_SECONDS = 36 * 3600
MICROSECONDS = 1_000_000


class Bluesky(Source):
    """The cursor is a time, in microseconds: unlike a sequence number, it means the same on every host."""

    name = "bluesky"
    remedies = {  # noqa: RUF012
        401: "Jetstream needs no key, so this is another service or a proxy. Check sources.bluesky.url.",
        429: "Too many connections from this address. Run one ingest, and share its topic.",
    }

    def __init__(self, settings: SourceSettings, cursor: str | None) -> None:
        url = settings.bluesky.url
        super().__init__(url if urlsplit(url).path else f"{url}/subscribe", settings.proxy)
        self._settings = settings.bluesky
        self._newest = stored_time(cursor)
        if self._newest and time.time() - self._newest / MICROSECONDS > LOOK_BACK_SECONDS:
            self._log.warning(
                "The stored cursor is older than Jetstream's 36 hours, so some posts are missed."
            )

    async def _receive(self, session: aiohttp.ClientSession) -> AsyncGenerator[Received, None]:
        async with await self._connect(session) as socket:
            self._opened()
            while True:
                # Pings do not count as life: Bluesky is never quiet for this long.
                async with asyncio.timeout(self._settings.silence_seconds):
                    frame = await socket.receive()
                if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                    return
                message = frame.data.encode() if isinstance(frame.data, str) else frame.data
                self._note(message)
                yield Received(message, str(self._newest) if self._newest else None)

    async def _connect(self, session: aiohttp.ClientSession) -> aiohttp.ClientWebSocketResponse:
        is_v2 = "/xrpc/" in self._url
        # No filter on kinds: it would hide the deletions of accounts.
        query: dict[str, str | int] = {
            "collections" if is_v2 else "wantedCollections": COLLECTION,
            "maxMessageSizeBytes": MAX_MESSAGE_BYTES,
        }
        if self._newest:
            query["cursor"] = self._newest - int(self._settings.rewind_seconds * MICROSECONDS)
        try:
            return await session.ws_connect(
                self._url,
                params=query,
                protocols=["xrpc.v1.json"] if is_v2 else [],
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )
        except aiohttp.WSServerHandshakeError as error:
            raise Refused(error.status, error.headers or {}) from None

    def _note(self, message: bytes) -> None:
        """Move the cursor, never backwards. Raises ConnectionError if the server is ending the stream."""
        try:
            frame = decode(message)
        except BadMessage:
            return  # The caller makes it a dead letter.
        if frame.get("$type") == "error":
            raise ConnectionError(f"the server ended the stream: {str(frame.get('error'))[:60]!r}")
        if seen_at := witnessed(frame):
            self._newest = max(self._newest or 0, round(seen_at.timestamp() * MICROSECONDS))
