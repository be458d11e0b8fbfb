"""What every source does: stay connected, and say why when it cannot."""

import asyncio
import re
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass

import aiohttp
import structlog
from pydantic import SecretStr

from monitor.errors import UserError
from monitor.sources.backoff import RATE_LIMITED, Backoff

CONNECT_SECONDS = 30
# A server that accepts us and hangs up at once must not reset the back-off.
LASTING_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Received:
    """A message for `parse_message`, and where to resume once it is safely handled."""

    message: bytes
    cursor: str | None = None


class Refused(Exception):
    """The server answered with an HTTP error. `body` is never shown: it can quote a secret."""

    def __init__(self, status: int, headers: Mapping[str, str], body: bytes = b"") -> None:
        super().__init__(f"HTTP {status}")
        self.status = status
        self.headers = headers
        self.body = body


class Source(ABC):
    """A live stream. `connected` and `reconnects` are for metrics.

    A subclass makes one connection in `_receive`, and names the remedy for each status in `remedies`.
    """

    name: str
    remedies: Mapping[int, str]

    def __init__(self, url: str, proxy: SecretStr | None, token: SecretStr | None = None) -> None:
        self.connected = False
        self.reconnects = 0
        self._url = url
        self._proxy = proxy
        self._token = token
        self._connected_at: float | None = None
        self._has_connected = False
        self._log = structlog.get_logger(source=self.name)

    async def stream(self) -> AsyncGenerator[Received, None]:
        """Messages for ever, at least once where the network can resume.

        Nothing is read ahead of the caller, so a burst waits in the socket. Raises UserError for what
        retrying cannot mend, such as a refused token.
        """
        backoff = Backoff()
        async with aiohttp.ClientSession(
            headers={"User-Agent": "codecomp-monitor"},
            timeout=aiohttp.ClientTimeout(total=CONNECT_SECONDS),
            proxy=self._proxy.get_secret_value() if self._proxy else None,
        ) as session:
            while True:
                failure: Exception = ConnectionError("the server closed the stream")
                try:
                    async with aclosing(self._receive(session)) as messages:
                        async for message in messages:
                            yield message
                except (Refused, aiohttp.ClientError, OSError) as error:
                    failure = error
                finally:
                    self.connected = False
                if self._connected_at and time.monotonic() - self._connected_at > LASTING_SECONDS:
                    backoff.reset()
                self._connected_at = None
                cause, wait = self._judge(failure, backoff)
                self._log.warning(
                    "Not connected to the source.", cause=cause, retry_in_seconds=round(wait, 2)
                )
                await self.pause(wait)
                self.reconnects += 1

    async def pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    @abstractmethod
    def _receive(self, session: aiohttp.ClientSession) -> AsyncGenerator[Received, None]:
        """The messages of one connection. Calls `_opened` once the server has accepted it."""

    def _opened(self) -> None:
        self.connected = self._has_connected = True
        self._connected_at = time.monotonic()
        self._log.info("Connected to the source.", url=self._url)

    def _authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._token.get_secret_value()}"} if self._token else {}

    def _remedy(self, refusal: Refused) -> str | None:
        return self.remedies.get(429 if refusal.status in RATE_LIMITED else refusal.status)

    def _judge(self, failure: Exception, backoff: Backoff) -> tuple[str, float]:
        """The cause in words, and the wait. aiohttp's own words are left out: they can quote a secret."""
        setting = f"sources.{self.name}.url"
        if isinstance(failure, aiohttp.InvalidURL):
            raise UserError(f"{setting} or sources.proxy is not a usable address.") from None
        if isinstance(failure, aiohttp.ClientSSLError) and not self._has_connected:
            raise UserError(
                f"No trusted TLS connection to {self._url}. Check {setting}; for a private certificate "
                "authority, set SSL_CERT_FILE."
            ) from None
        if not isinstance(failure, Refused):
            return _network_cause(failure), backoff.after_network_error()
        status = failure.status
        remedy = self._remedy(failure)
        passing = status >= 500 or status in (*RATE_LIMITED, 408, 409)
        # An address that has worked is more likely down for a moment than wrong.
        if not passing and (remedy or not self._has_connected):
            remedy = remedy or f"That address does not serve this stream. Check {setting}."
            raise UserError(f"{self._url} answered HTTP {status}. {remedy}") from None
        cause = f"HTTP {status}. {remedy or 'The server is in trouble.'}"
        return cause, backoff.after_refusal(status, failure.headers)


def _network_cause(failure: Exception) -> str:
    if isinstance(failure, TimeoutError):
        return "the server fell silent"
    if isinstance(failure, aiohttp.ClientHttpProxyError):
        return f"the proxy answered HTTP {failure.status}; check sources.proxy"
    if isinstance(failure, aiohttp.ClientConnectorError):
        return f"cannot reach {failure.host}: {failure.strerror}; check the network, or set sources.proxy"
    if type(failure) is ConnectionError:
        return str(failure)
    return f"the connection broke ({type(failure).__name__})"


def stored_time(cursor: str | None) -> int | None:
    """A cursor's Unix microseconds. A damaged one is dropped with a warning, and the stream starts live."""
    if cursor and re.fullmatch(r"[1-9][0-9]{15}", cursor):
        return int(cursor)
    if cursor:
        structlog.get_logger().warning("The stored cursor is not a time, so the stream starts from now.")
    return None
