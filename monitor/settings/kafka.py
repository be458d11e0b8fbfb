"""Settings of the connection to Kafka, and of the topics that are created there."""

from typing import Annotated, Literal, Self

from pydantic import Field, FilePath, PositiveFloat, PositiveInt, SecretStr, model_validator

from monitor.settings.section import Section


class KafkaSettings(Section):
    """The connection to Kafka, which is used only if `broker` is set.

    `partitions`, `replication` and `retention_days` apply when a topic is created. A topic that exists is
    left as it is, so change it with Kafka's own tools.
    """

    group: str | None = None
    """The consumer group in which workers share the posts. By default it is `topic_prefix` followed by
    `workers`.
    """
    partitions: PositiveInt = 6
    """The number of partitions of the topic `posts`, and so the most workers that can share it."""
    replication: PositiveInt | None = None
    """How many copies of each topic Kafka keeps. By default the broker decides."""
    retention_days: PositiveFloat | None = None
    """How long Kafka keeps the records of every topic but `labels`, `models`, `reports` and `author-key`. By
    default it is `privacy.retention_days`. Kafka drops records in whole segments, which can keep one up to a
    day longer.
    """
    session_seconds: Annotated[float, Field(ge=1, le=300)] = 15
    """How soon the partitions of a worker that has died move to the others."""
    tls: bool = False
    """Connect with TLS, trusting the system's certificate authorities. Setting `ca_file` or `cert_file` turns
    it on as well. The broker's host name is always checked.
    """
    ca_file: FilePath | None = None
    """The certificate of the authority that signed the broker's, as PEM."""
    cert_file: FilePath | None = None
    """A client certificate, as PEM, for a broker that asks for one."""
    key_file: FilePath | None = None
    """The key of the client certificate, as PEM with no passphrase."""
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    """How to log in to the broker. It needs `username`, and `password` or `password_file`."""
    username: str | None = None
    """The user that logs in to the broker."""
    password: SecretStr | None = None
    """That user's password. Keep it out of the YAML file: use the variable, or `password_file`."""
    password_file: FilePath | None = None
    """A file that holds that user's password."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        login = (self.sasl_mechanism, self.username, self.password or self.password_file)
        if any(login) and not all(login):
            raise ValueError("SASL needs all of sasl_mechanism, username, and password or password_file")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        return self
