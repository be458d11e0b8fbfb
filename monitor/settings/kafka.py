"""Settings of the connection to Kafka, and of the topics that are created there."""

from typing import Annotated, Literal, Self

from pydantic import Field, FilePath, PositiveFloat, PositiveInt, SecretStr, model_validator

from monitor.settings.section import Section


class KafkaSettings(Section):
    """`partitions`, `replication` and `retention_days` apply to a topic when it is created."""

    group: str | None = None
    partitions: PositiveInt = 6
    replication: PositiveInt | None = None
    retention_days: PositiveFloat | None = None  # Unless set, privacy.retention_days.
    session_seconds: Annotated[float, Field(ge=1, le=300)] = 15
    tls: bool = False
    ca_file: FilePath | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    username: str | None = None
    password: SecretStr | None = None
    password_file: FilePath | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        login = (self.sasl_mechanism, self.username, self.password or self.password_file)
        if any(login) and not all(login):
            raise ValueError("SASL needs all of sasl_mechanism, username, and password or password_file")
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        return self
