"""Settings of the page."""

import re
from typing import Self

from pydantic import FilePath, SecretStr, model_validator

from monitor.errors import UserError
from monitor.settings.section import Section, secret

# Printable ASCII, since it travels in a header, and too long to guess.
_TOKEN = re.compile(r"[!-~]{16,1024}")


class WebSettings(Section):
    """Who may use the page."""

    token: SecretStr | None = None
    """The password of the page: 16 to 1,024 ASCII characters with no spaces. `openssl rand -hex 16` makes
    one. Whoever holds it can read and export posts, triage, add labels and roll models back. The browser
    keeps it until the tab is closed.

    With no token, the page answers anyone on this machine, and is off if `host` can be reached from others.
    So set one behind a proxy, and on a machine that other people can log in to.
    """
    token_file: FilePath | None = None
    """A file that holds the token, in place of `token`."""

    @model_validator(mode="after")
    def _one_token(self) -> Self:
        if self.token and self.token_file:
            raise ValueError("set token or token_file, not both")
        return self

    def read_token(self) -> str | None:
        """Raises UserError, which never quotes the token, if it is unreadable or unfit."""
        token = (secret(self.token or None, self.token_file) or "").strip()
        if token and not _TOKEN.fullmatch(token):
            raise UserError(
                "web.token must be 16 to 1024 ASCII characters, without spaces. "
                "`openssl rand -hex 16` makes one."
            )
        return token or None
