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
    """The path of `url` chooses the wire format: /subscribe, or /xrpc/… for the newer one."""

    url: Address = "wss://jetstream.us-east.bsky.network/subscribe"
    silence_seconds: Seconds = 30
    rewind_seconds: Annotated[float, Field(ge=0, le=3600)] = 5


class Credentials(Section):
    """A bearer token, given directly or in a file."""

    token: SecretStr | None = None
    token_file: Path | None = None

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
            raise UserError(f"Cannot read the source's token_file: {error.strerror}.") from None
        secret = secret.strip().removeprefix("Bearer ")
        if not all("!" <= character <= "~" for character in secret):
            raise UserError(
                "The source's token holds spaces, line breaks or non-ASCII text. Give the token alone."
            )
        return SecretStr(secret) if secret else None


class MastodonSettings(Credentials):
    """`url` is the server that issued the token. It has no default, so that a token goes nowhere else."""

    url: Address | None = None
    timeline: Literal["public", "local", "remote"] = "public"
    silence_seconds: Seconds = 45


class XSettings(Credentials):
    """`operators` ends every rule. `backfill` needs a plan that allows it."""

    url: Address = "https://api.x.com"
    operators: Annotated[str, Field(max_length=200)] = "-is:retweet"
    max_rules: Annotated[int, Field(ge=1)] = 1000
    max_rule_length: Annotated[int, Field(ge=256)] = 1024
    backfill: bool = False
    silence_seconds: Seconds = 21


class SourceSettings(Section):
    """`proxy` is a secret because its address may hold a password."""

    bluesky: BlueskySettings = BlueskySettings()
    mastodon: MastodonSettings = MastodonSettings()
    x: XSettings = XSettings()
    proxy: SecretStr | None = None
