"""A Mastodon server's public timeline, as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import aiohttp
import msgspec

from monitor.errors import UserError
from monitor.settings.sources import SourceSettings
from monitor.sources.http import open_stream, over_http, read_lines, request_json
from monitor.sources.source import Received, Refused, Source

EVENTS = (b"update", b"status.update", b"delete")
_NEEDS_TOKEN = (
    "The server wants a user token with the scope read:statuses. Make one under Preferences > Development, "
    "and set MONITOR_SOURCES__MASTODON__TOKEN or sources.mastodon.token_file."
)


class Mastodon(Source):
    """Mastodon has no cursor: what is posted while we are away is missed."""

    name = "mastodon"
    remedies = {  # noqa: RUF012
        401: _NEEDS_TOKEN,
        403: _NEEDS_TOKEN,
        429: "The server limits how often this token or address may connect. Stop other clients that use it.",
    }

    def __init__(self, settings: SourceSettings) -> None:
        self._settings = settings.mastodon
        if not self._settings.url:
            raise UserError(
                "Name your Mastodon server: set MONITOR_SOURCES__MASTODON__URL or sources.mastodon.url "
                "to https://HOST."
            )
        super().__init__(over_http(self._settings.url), settings.proxy, self._settings.read_token())

    async def _receive(self, session: aiohttp.ClientSession) -> AsyncGenerator[Received, None]:
        timeline = "" if self._settings.timeline == "public" else f"/{self._settings.timeline}"
        configuration = await self._configuration(session)
        has_feed = self._check_feeds(configuration)
        url = f"{self._streaming_host(configuration)}/api/v1/streaming/public{timeline}"
        async with (
            await open_stream(session, url, headers=self._authorization()) as response,
            aclosing(read_lines(response, self._settings.silence_seconds)) as lines,
        ):
            if has_feed:
                self._opened()
            event = b""
            async for line in lines:
                # Mastodon writes an event's data on one line. Lines that start with a colon are heartbeats.
                field, _, value = line.partition(b":")
                if field == b"event":
                    event = value.strip()
                elif field == b"data" and event in EVENTS:
                    if event != b"delete" and not self.connected:
                        self._opened()
                    frame = {"event": event.decode(), "payload": value.strip().decode(errors="replace")}
                    yield Received(msgspec.json.encode(frame))

    async def _configuration(self, session: aiohttp.ClientSession) -> Any:
        """What the server says of itself. None if it is too old for that, or does not tell strangers."""
        try:
            return (await request_json(session, "GET", f"{self._url}/api/v2/instance")).get("configuration")
        except Refused as refusal:
            if refusal.status not in (401, 403, 404):
                raise
            return None

    def _check_feeds(self, configuration: Any) -> bool:
        """Warns of each feed of our timeline that is off, and says whether any is left.

        Such a server accepts the connection, and sends heartbeats and deletions but no post. That is not an
        error, since it still sends everything to its staff, and we cannot ask whose the token is.
        """
        wanted = ["local", "remote"] if self._settings.timeline == "public" else [self._settings.timeline]
        access = _entry(configuration, "timelines_access", "live_feeds")
        if off := [feed for feed in wanted if _entry(access, feed) == "disabled"]:
            self._log.warning(
                "The server has turned off its live feed of these posts. Use another server, or the token of "
                "an account whose role may view live feeds.",
                feeds=" and ".join(off),
            )
        return off != wanted

    def _streaming_host(self, configuration: Any) -> str:
        """The host that the server names for streaming, or the server itself if it names none."""
        if not isinstance(named := _entry(configuration, "urls", "streaming"), str):
            return self._url
        host = over_http(named).rstrip("/")
        if self._url.startswith("https:") and not host.startswith("https:"):
            raise UserError(
                f"{self._url} streams without TLS, which would expose the token. Use another server."
            )
        return host


def _entry(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
