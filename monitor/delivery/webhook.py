"""Posting events over HTTP. The URL is a secret, so no log or message holds any of it."""

import base64
import hashlib
import ssl
import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import msgspec
import structlog

from monitor.delivery.events import Event
from monitor.errors import UserError
from monitor.retry_after import retry_after

log = structlog.get_logger()

TIMEOUT_SECONDS = 15
_PAUSES = (0.5, 1, 2, 4, 8, 16, 32, 60)
_LONGEST_PAUSE = 86_400
_PASSING = (408, 425, 429)
_ABOUT_THE_BODY = (400, 413, 422)


class Webhook:
    """One POST of JSON for each event. `send` returns once the receiver has answered 2xx.

    It tries for as long as the failure may pass. Any other answer raises UserError, except that with
    `skip_refused` an event that the receiver finds fault with is logged and passed over.
    """

    name = "webhook"
    gap_seconds: float = 0

    def __init__(self, url: str, *, skip_refused: bool = False) -> None:
        self._skip_refused = skip_refused
        self._opener = build_opener(_NoRedirects)
        self._headers = {"Content-Type": "application/json", "User-Agent": "codecomp-monitor"}
        self._next = 0.0
        try:
            parts = urlsplit(url := url.strip())
            plain = url.isascii() and url.isprintable() and " " not in url
            host = (parts.hostname or "").encode("idna")
            if not (plain and parts.scheme in ("http", "https") and host and parts.port != 0):
                raise ValueError
        except ValueError:
            raise UserError(
                f"The {self.name} URL is not valid. Expected https://HOST/PATH, in ASCII and without spaces."
            ) from None
        if parts.username is not None:
            login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self._headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
        self._url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()

    def body(self, event: Event) -> dict[str, Any]:
        return event.typed

    def send(self, event: Event) -> None:
        request = self._request(self.body(event), event.identity)
        time.sleep(max(0, self._next - time.monotonic()))
        pauses = iter(_PAUSES)
        while failure := self._post(request):
            cause, asked = failure
            pause = max(asked, next(pauses, _PAUSES[-1]), self.gap_seconds)
            log.warning("not delivered yet", to=self.name, cause=cause, retry_in_seconds=round(pause, 1))
            time.sleep(pause)
        self._next = time.monotonic() + self.gap_seconds

    def send_once(self, body: dict[str, Any], identity: object) -> None:
        """For a caller that tries again in its own time. Raises UserError unless the answer is 2xx."""
        if failure := self._post(self._request(body, identity)):
            raise UserError(f"The {self.name} URL did not take it: {failure[0]}.")

    def _request(self, body: dict[str, Any], identity: object) -> Request:
        key = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:32]
        return Request(self._url, msgspec.json.encode(body), self._headers | {"Idempotency-Key": key})

    def _post(self, request: Request) -> tuple[str, float] | None:
        """None when it is done with; else what went wrong, and how long the receiver asked us to wait."""
        try:
            self._opener.open(request, timeout=TIMEOUT_SECONDS).close()
        except HTTPError as answer:
            answer.close()
            if answer.code >= 500 or answer.code in _PASSING:
                return f"HTTP {answer.code}", retry_after(
                    answer.headers.get("Retry-After", ""), _LONGEST_PAUSE
                )
            if not (self._skip_refused and answer.code in _ABOUT_THE_BODY):
                raise self._refusal(answer.code) from None
            log.warning("refused, and passed over", to=self.name, status=answer.code)
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                raise UserError(
                    f"The certificate at the {self.name} URL is not trusted, or is for another host. "
                    "Check the URL, or name its authority's file in SSL_CERT_FILE."
                ) from None
            return type(cause if isinstance(cause, Exception) else error).__name__, 0
        return None

    def _refusal(self, status: int) -> UserError:
        if status in _ABOUT_THE_BODY:
            remedy = "Mend the receiver. With --skip-refused, `subscribe` goes on without what it refuses."
        elif status < 400:
            remedy = "Redirects are not followed: give the final URL."
        else:
            remedy = "Check that the URL is right and has not been revoked."
        return UserError(f"The {self.name} URL answered HTTP {status}. {remedy}")


class _NoRedirects(HTTPRedirectHandler):
    """urllib would follow one with a GET and no body, and the event would count as delivered."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None
