"""Settings of the live sources."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, model_validator

from monitor.errors import UserError
from monitor.settings.section import Section


def _address(url: str) -> str:
    """A bare host name means https."""
    parts = urlsplit(url if "://" in url else f"https://{url}")
    if parts.scheme not in ("https", "http", "wss", "ws") or not parts.hostname or parts.port == 0:
        raise ValueError("expected an address such as https://HOST or wss://HOST/PATH")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("the address must hold no user, password or query")
    return parts.geturl().rstrip("/")


Address = Annotated[str, AfterValidator(_address)]
Seconds = Annotated[float, Field(gt=0, le=3600)]


class BlueskySettings(Section):
    """Bluesky's public stream, Jetstream, which needs no key."""

    url: Address = "wss://jetstream.us-east.bsky.network/subscribe"
    """The address of a Jetstream server. For its newer wire format, end the address in
    `/xrpc/network.bsky.jetstream.subscribeEvents`.
    """
    silence_seconds: Seconds = 30
    """How long the connection may bring no data or heartbeat before it is made anew."""
    rewind_seconds: Annotated[float, Field(ge=0, le=3600)] = 5
    """How far back to start when resuming by time after a gap, since the servers' clocks differ."""


class Credentials(Section):
    """A bearer token, given directly or in a file."""

    token: SecretStr | None = None
    """The access token that is sent to the server, if it wants one."""
    token_file: Path | None = None
    """A file that holds the token, in place of `token`."""

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if self.token and self.token_file:
            raise ValueError("set token or token_file, not both")
        return self

    def read_token(self) -> SecretStr | None:
        """Raises UserError, which never quotes the token, if it cannot be read or cannot be a token."""
        try:
            secret = self.token.get_secret_value() if self.token else ""
            if self.token_file:
                secret = self.token_file.expanduser().read_text("utf-8-sig", "replace")
        except OSError as error:
            # Not the path: it may be the token itself, pasted into the wrong setting.
            raise UserError(f"Cannot read a token_file: {error.strerror}.") from None
        secret = secret.strip().removeprefix("Bearer ")
        if not all("!" <= character <= "~" for character in secret):
            raise UserError("A token holds spaces, line breaks or non-ASCII text. Give the token alone.")
        return SecretStr(secret) if secret else None


class MastodonSettings(Credentials):
    """A Mastodon server's public timeline. It needs a user's token with the scope `read:statuses`."""

    url: Address | None = None
    """The server that issued the token. It has no default, so that a token goes nowhere else. The token is
    also sent to the streaming host that this server names.
    """
    timeline: Literal["public", "local", "remote"] = "public"
    """Which posts to read: all that the server sees (`public`), those of its own users (`local`), or those
    from other servers (`remote`).
    """
    silence_seconds: Seconds = 45
    """How long the connection may bring no data or heartbeat before it is made anew."""


class XSettings(Credentials):
    """X's filtered stream. It needs an app's bearer token, and X charges for each post that it sends."""

    url: Address = "https://api.x.com"
    """The address of X's API."""
    operators: Annotated[str, Field(max_length=200)] = "-is:retweet"
    """The search operators that end every rule sent to X. Reposts raise no second alert, so the default does
    not pay for them. If you give a `lang:` operator here, the tasks' languages are not added.
    """
    max_rules: Annotated[int, Field(ge=1)] = 1000
    """The most rules that your plan with X allows. The tasks' keywords are packed into rules."""
    max_rule_length: Annotated[int, Field(ge=256)] = 1024
    """The most characters in a rule that your plan allows."""
    backfill: bool = False
    """Ask for the posts that were missed while reconnecting, up to five minutes of them. Not every plan
    allows it.
    """
    silence_seconds: Seconds = 21
    """How long the connection may bring no data or heartbeat before it is made anew."""


class SourceSettings(Section):
    """The live networks that `--source` can name."""

    bluesky: BlueskySettings = BlueskySettings()
    mastodon: MastodonSettings = MastodonSettings()
    x: XSettings = XSettings()
    proxy: SecretStr | None = None
    """The address of an HTTP proxy for all sources. It is a secret, as it may hold a password. The variable
    `HTTPS_PROXY` is not read.
    """
