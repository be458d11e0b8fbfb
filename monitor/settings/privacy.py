"""Settings of what is stored about people, and for how long."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, FilePath, SecretStr, model_validator
from pydantic_settings import NoDecode

from monitor.settings.section import Section

MIN_KEY_LENGTH = 16


def _split(names: object) -> object:
    return names.replace(",", " ").split() if isinstance(names, str) else names


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class PrivacySettings(Section):
    """Aggregate mode holds for `aggregate_tasks` on any post, and for health tasks on `aggregate_sources`."""

    retention_days: Annotated[float, Field(gt=0, le=36_500)] = 7
    aggregate_tasks: Names = ()
    aggregate_sources: Names = ("x",)
    author_key: Annotated[SecretStr, Field(min_length=MIN_KEY_LENGTH)] | None = None
    author_key_file: FilePath | None = None
    keep_unreadable: bool = True

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if self.author_key and self.author_key_file:
            raise ValueError("set author_key or author_key_file, not both")
        return self

    @property
    def retention_seconds(self) -> float:
        return self.retention_days * 86_400
