"""A Mastodon server's public timeline, as server-sent events."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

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
        url = f"{await self._streaming_host(session)}/api/v1/streaming/public{timeline}"
        async with (
            await open_stream(session, url, headers=self._authorization()) as response,
            aclosing(read_lines(response, self._settings.silence_seconds)) as lines,
        ):
            self._opened()
            event = b""
            async for line in lines:
                # Mastodon writes an event's data on one line. Lines that start with a colon are heartbeats.
                field, _, value = line.partition(b":")
                if field == b"event":
                    event = value.strip()
                elif field == b"data" and event in EVENTS:
                    frame = {"event": event.decode(), "payload": value.strip().decode(errors="replace")}
                    yield Received(msgspec.json.encode(frame))

    async def _streaming_host(self, session: aiohttp.ClientSession) -> str:
        """The host that the server names for streaming, or the server itself if it names none."""
        try:
            instance = await request_json(session, "GET", f"{self._url}/api/v2/instance")
            host = over_http(instance["configuration"]["urls"]["streaming"]).rstrip("/")
        except Refused as refusal:
            if refusal.status not in (401, 403, 404):
                raise
            return self._url
        except (LookupError, TypeError, AttributeError):
            return self._url
        if self._url.startswith("https:") and not host.startswith("https:"):
            raise UserError(
                f"{self._url} streams without TLS, which would expose the token. Use another server."
            )
        return host
