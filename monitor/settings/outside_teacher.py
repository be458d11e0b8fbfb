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
    """An OpenAI-compatible server. With no `url`, no post leaves the process. The budget is each task's."""

    url: Annotated[Address, AfterValidator(_base)] | None = None
    model: Annotated[str, Field(min_length=1)] | None = None
    posts_per_day: PositiveInt = 1000

    @model_validator(mode="after")
    def _both(self) -> Self:
        if bool(self.url) != bool(self.model):
            raise ValueError("set both url and model, or neither")
        return self
