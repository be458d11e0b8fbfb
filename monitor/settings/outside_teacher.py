"""Settings of a language model that labels posts."""

from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from monitor.settings.sources import Address, Credentials


def _base(url: str) -> str:
    """Servers give their address with `/v1`, without it, or as the whole route."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or parts.netloc.endswith(":"):
        raise ValueError("expected an address such as http://localhost:11434/v1")
    return url.removesuffix("/chat/completions") if parts.path else f"{url}/v1"


class OutsideTeacherSettings(Credentials):
    """A language model that labels the unlabelled posts of rounds and of `monitor train --unlabeled`.

    The posts' texts are then sent to its server, and deleting a post cannot recall it from there. No id or
    author is sent, nor any post that is deleted or in aggregate mode. With no `url`, nothing is sent.
    """

    url: Annotated[Address, AfterValidator(_base)] | None = None
    """The address of a server with OpenAI's interface, such as Ollama, vLLM or llama.cpp:
    `http://localhost:11434/v1`. Redirects and proxy variables are not followed.

    An answer of 408, 409, 429 or 5xx, or a broken connection, is tried five more times. If the server still
    fails, a round goes on with the answers so far, and `monitor train` exits with status 2.
    """
    model: Annotated[str, Field(min_length=1)] | None = None
    """The name of the language model on that server. A post is sent again only if this or the task's
    description changes.
    """
    posts_per_day: PositiveInt = 1000
    """The most posts that are sent for each task on a UTC day. The count is kept in the state folder. A
    command with `--broker` has none, so it may send this many each time.
    """

    @model_validator(mode="after")
    def _both(self) -> Self:
        if bool(self.url) != bool(self.model):
            raise ValueError("set both url and model, or neither")
        return self
