"""Bluesky's Jetstream, which needs no key."""

import asyncio
import time
from collections.abc import AsyncGenerator
from typing import NamedTuple
from urllib.parse import urlsplit

import aiohttp

from monitor.posts.bluesky import COLLECTION, sequence_number, witnessed
from monitor.posts.fields import BadMessage
from monitor.posts.messages import MAX_MESSAGE_BYTES, decode
from monitor.settings.sources import SourceSettings
from monitor.sources.source import Received, Refused, Source, stored_time

LOOK_BACK_SECONDS = 36 * 3600
MICROSECONDS = 1_000_000


class Place(NamedTuple):
    """Where an event stands: its time, in microseconds, and its number if the server gives one.

    A number resumes exactly, but only on the server that gave it. A time means the same on every server, but
    some start well before it.
    """

    time: int
    number: int | None = None

    @classmethod
    def of(cls, cursor: str | None) -> "Place | None":
        moment, _, number = (cursor or "").partition(":")
        if stored := stored_time(moment):
            return cls(stored, int(number) if number.isdecimal() else None)
        return None

    @property
    def cursor(self) -> str:
        return f"{self.time}:{self.number}" if self.number else str(self.time)


class Bluesky(Source):
    """Resumes by number, and by time if the server does not answer with the event that had that number."""

    name = "bluesky"
    remedies = {  # noqa: RUF012
        401: "Jetstream needs no key, so this is another service or a proxy. Check sources.bluesky.url.",
        429: "Too many connections from this address. Run one ingest, and share its topic.",
    }

    def __init__(self, settings: SourceSettings, cursor: str | None) -> None:
        url = settings.bluesky.url
        super().__init__(url if urlsplit(url).path else f"{url}/subscribe", settings.proxy)
        self._settings = settings.bluesky
        self._newest = Place.of(cursor)
        if self._newest and time.time() - self._newest.time / MICROSECONDS > LOOK_BACK_SECONDS:
            self._log.warning(
                "The stored cursor is older than Jetstream's 36 hours, so some posts are missed."
            )

    async def _receive(self, session: aiohttp.ClientSession) -> AsyncGenerator[Received, None]:
        start = self._start()
        async with await self._connect(session, start) as socket:
            self._opened()
            while (message := await self._next(socket)) is not None:
                place = _place_of(message)
                if place and start:
                    if start.number and place != start:
                        raise self._give_up_number(start)
                    if not start.number and place.time < start.time <= time.time() * MICROSECONDS:
                        continue
                    # A cursor is inclusive, so the event that a number names was handled before.
                    handled, start = start.number, None
                    if handled:
                        continue
                if place and (not self._newest or place.time >= self._newest.time):
                    self._newest = place
                yield Received(message, self._newest.cursor if self._newest else None)

    def _start(self) -> Place | None:
        if not self._newest or self._newest.number:
            return self._newest
        return Place(self._newest.time - int(self._settings.rewind_seconds * MICROSECONDS))

    def _give_up_number(self, start: Place) -> ConnectionError:
        self._newest = Place(start.time)
        return ConnectionError("the server does not have the last event under its number; resuming by time")

    async def _connect(
        self, session: aiohttp.ClientSession, start: Place | None
    ) -> aiohttp.ClientWebSocketResponse:
        is_v2 = "/xrpc/" in self._url
        # No filter on kinds: it would hide the deletions of accounts.
        query: dict[str, str | int] = {
            "collections" if is_v2 else "wantedCollections": COLLECTION,
            "maxMessageSizeBytes": MAX_MESSAGE_BYTES,
        }
        if start:
            query["cursor"] = start.number or start.time
        try:
            return await session.ws_connect(
                self._url,
                params=query,
                protocols=["xrpc.v1.json"] if is_v2 else [],
                timeout=aiohttp.ClientWSTimeout(ws_close=1),
            )
        except aiohttp.WSServerHandshakeError as error:
            if error.status == 400 and start and start.number:  # CursorTooOld, which a time never is.
                raise self._give_up_number(start) from None
            raise Refused(error.status, error.headers or {}) from None

    async def _next(self, socket: aiohttp.ClientWebSocketResponse) -> bytes | None:
        """The next message, or None once the socket has closed."""
        # Pings do not count as life: Bluesky is never quiet for this long.
        async with asyncio.timeout(self._settings.silence_seconds):
            frame = await socket.receive()
        if frame.type not in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
            return None
        return frame.data.encode() if isinstance(frame.data, str) else bytes(frame.data)


def _place_of(message: bytes) -> Place | None:
    """None for a notice or a dead letter to be. Raises ConnectionError if the server is ending the stream."""
    try:
        frame = decode(message)
    except BadMessage:
        return None
    if frame.get("$type") == "error":
        raise ConnectionError(f"the server ended the stream: {str(frame.get('error'))[:60]!r}")
    seen_at = witnessed(frame)
    return Place(round(seen_at.timestamp() * MICROSECONDS), sequence_number(frame)) if seen_at else None
