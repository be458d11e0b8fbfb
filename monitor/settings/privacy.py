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
    """What is stored about people, and for how long.

    A task in aggregate mode gives counts and signals only: it raises no alert and keeps no post.
    """

    retention_days: Annotated[float, Field(gt=0, le=36_500)] = 7
    """How long posts, alerts and triage decisions are kept. Old ones are erased when `monitor run` starts and
    every 10 minutes while it runs. Labels stay until they or their posts are deleted. For Kafka's topics,
    `kafka.retention_days` outranks this.
    """
    aggregate_tasks: Names = ()
    """The tasks that are in aggregate mode on every post. `phm` brings the built-in task `symptoms` with it,
    which sees the same posts.
    """
    aggregate_sources: Names = ("x",)
    """The networks on whose posts the health tasks are in aggregate mode. X is the default because its
    developer terms forbid inferring a user's health. If your agreement allows more, set this to nothing.
    Archives, v1.1 data sets and other collectors' tweets have the source `twitter`, so add that if their
    terms ask the same.
    """
    author_key: Annotated[SecretStr, Field(min_length=MIN_KEY_LENGTH)] | None = None
    """The key with which authors' names are hashed before they are stored. Set one in production, the same
    for every worker and command; `openssl rand -hex 32` makes one. After a change of key, what was stored
    before can be deleted by post, but no longer by author.

    With none set, a random key is kept in `author.key` in the state folder, or with a broker on the topic
    `author-key`. Whoever can read that topic can test names against the hashes.
    """
    author_key_file: FilePath | None = None
    """A file that holds the key, in place of `author_key`."""
    keep_unreadable: bool = True
    """Whether the record of an unreadable message, a dead letter, keeps the message so that it can be tried
    again. Such a message can name its author where no hashing finds it. With this off, only the reason and
    the position are kept.
    """

    @model_validator(mode="after")
    def _one_key(self) -> Self:
        if self.author_key and self.author_key_file:
            raise ValueError("set author_key or author_key_file, not both")
        return self

    @property
    def retention_seconds(self) -> float:
        return self.retention_days * 86_400
