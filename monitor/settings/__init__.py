"""Settings: flags outrank `MONITOR_…` variables, which outrank the file, which outranks the defaults."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from platformdirs import user_state_path
from pydantic import BaseModel, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, NoDecode, SettingsConfigDict, SettingsError

from monitor.errors import UserError
from monitor.settings.daemon import DaemonSettings, LogSettings
from monitor.settings.delivery import DeliverySettings
from monitor.settings.encoder import EncoderSettings
from monitor.settings.facts import FactSettings
from monitor.settings.kafka import KafkaSettings
from monitor.settings.misses import MissSettings
from monitor.settings.places import PlaceSettings
from monitor.settings.privacy import PrivacySettings
from monitor.settings.report import ReportSettings, TimeZone
from monitor.settings.retraining import RetrainingSettings
from monitor.settings.section import explain, read_yaml
from monitor.settings.signals import SignalSettings
from monitor.settings.sources import SourceSettings
from monitor.settings.web import WebSettings

BUILT_IN_TASKS = ("phm", "crisis", "adr", "intake", "symptoms")
_SERVER = re.compile(r"(?:kafka://)?([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?", re.IGNORECASE)
# Kubernetes gives every pod variables like these for each service whose name starts with "monitor".
_SERVICE_LINK = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP)|_PORT=(tcp|udp)://")


class Settings(BaseSettings):
    """Everything that can be set. A section's key is `MONITOR_SECTION__KEY` in the environment."""

    model_config = SettingsConfigDict(
        env_prefix="MONITOR_", env_nested_delimiter="__", frozen=True, hide_input_in_errors=True
    )

    tasks: Annotated[tuple[str, ...], NoDecode, Field(min_length=1)] = BUILT_IN_TASKS
    languages: Annotated[tuple[str, ...], NoDecode, Field(min_length=1)] = ("en",)
    state: Path = Field(default_factory=lambda: user_state_path("codecomp-monitor"))
    broker: str | None = None
    topic_prefix: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{0,100}$")] = "monitor."
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] | None = None
    time_zone: TimeZone = ZoneInfo("UTC")
    fast: bool = False
    thresholds: dict[str, Annotated[float, Field(gt=0, le=1)]] = {}
    target_precision: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}
    target_recall: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}
    encoder: EncoderSettings = EncoderSettings()
    daemon: DaemonSettings = DaemonSettings()
    kafka: KafkaSettings = KafkaSettings()
    log: LogSettings = LogSettings()
    facts: FactSettings = FactSettings()
    places: PlaceSettings = PlaceSettings()
    signals: SignalSettings = SignalSettings()
    sources: SourceSettings = SourceSettings()
    delivery: DeliverySettings = DeliverySettings()
    privacy: PrivacySettings = PrivacySettings()
    retraining: RetrainingSettings = RetrainingSettings()
    misses: MissSettings = MissSettings()
    report: ReportSettings = ReportSettings()
    web: WebSettings = WebSettings()

    @field_validator("tasks", "languages", mode="before")
    @classmethod
    def _split(cls, names: object) -> object:
        return [name.strip() for name in names.split(",")] if isinstance(names, str) else names

    @field_validator("port", mode="before")
    @classmethod
    def _not_a_service_link(cls, port: object) -> object:
        return None if _SERVICE_LINK.search(f"_PORT={port}") else port

    @field_validator("state")
    @classmethod
    def _expand(cls, state: Path) -> Path:
        return state.expanduser()

    @field_validator("broker")
    @classmethod
    def _servers(cls, broker: str | None) -> str | None:
        """As `HOST:PORT,HOST:PORT`, however it was spelled. An empty value means no broker."""
        servers = []
        for address in re.findall(r"[^,;\s]+", broker or ""):
            server = _SERVER.fullmatch(address)
            if not server or not 0 < int(server[2] or 9092) < 65536:
                raise ValueError("expected HOST:PORT or kafka://HOST:PORT; TLS and logins go under `kafka`")
            servers.append(f"{server[1]}:{server[2] or 9092}")
        return ",".join(servers) or None


def load_settings(config: Path | None = None, **flags: object) -> Settings:
    """Validated settings. Flags that are None were not given. Raises UserError naming each wrong key."""
    _refuse_unknown_variables()
    file = InitSettingsSource(Settings, read_yaml(config) if config else {})
    given = InitSettingsSource(Settings, {key: value for key, value in flags.items() if value is not None})

    class Layered(Settings):
        @classmethod
        def settings_customise_sources(cls, settings_cls: Any, **sources: Any) -> Any:  # type: ignore[override]
            return given, sources["env_settings"], file

    try:
        return Settings.model_construct(**dict(Layered()))
    except ValidationError as error:
        raise UserError(f"Wrong settings: {explain(error)}. See docs/settings.md.") from error
    except SettingsError as error:
        raise UserError(f"Wrong settings: {error}: expected JSON. See docs/settings.md.") from error


def _refuse_unknown_variables() -> None:
    known = ["MONITOR_CONFIG", *_variables(Settings, "MONITOR_")]
    for name, value in os.environ.items():
        upper = name.upper()
        # Keys below a known name are checked with the rest of the settings.
        if upper.startswith("MONITOR_") and upper.split("__")[0] not in known:
            if _SERVICE_LINK.search(f"{name}={value}"):
                continue
            near = get_close_matches(upper, known, n=1, cutoff=0.8)
            remedy = f"Did you mean {near[0]}?" if near else "Unset it, or see docs/settings.md."
            raise UserError(f"The variable {name} is not a setting. {remedy}")


def _variables(section: type[BaseModel], prefix: str) -> Iterator[str]:
    for key, field in section.model_fields.items():
        yield prefix + key.upper()
        if isinstance(field.default, BaseModel):
            yield from _variables(type(field.default), f"{prefix}{key.upper()}__")
