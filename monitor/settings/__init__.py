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
from pydantic_settings import BaseSettings, InitSettingsSource, SettingsConfigDict, SettingsError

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
from monitor.settings.section import CommaList, explain
from monitor.settings.signals import SignalSettings
from monitor.settings.sources import SourceSettings
from monitor.settings.web import WebSettings
from monitor.settings.yaml_file import read_yaml

BUILT_IN_TASKS = ("phm", "crisis", "adr", "intake", "symptoms")
_SERVER = re.compile(r"(?:kafka://)?([\w.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?", re.IGNORECASE)
# Kubernetes gives every pod variables like these for each service whose name starts with "monitor".
_SERVICE_LINK = re.compile(r"_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP)|_PORT=(tcp|udp)://")


class Settings(BaseSettings):
    """Everything that can be set.

    A setting can be given in three ways. This sets the same one in an environment variable:

        MONITOR_KAFKA__PARTITIONS=12 monitor run

    and in a YAML file, which the option `--config` or the variable `MONITOR_CONFIG` names:

        kafka:
          partitions: 12

    Some settings also have an option, such as `--broker`. An option outranks a variable, which outranks the
    file, which outranks the default. A relative path starts from the working folder, also in the file.

    An unknown key, an unknown variable that starts with `MONITOR_`, or a wrong value stops the command with
    status 2 and a message that names it. The variables that Kubernetes derives from the name of a service,
    such as `MONITOR_SERVICE_HOST`, are ignored. A secret appears in no log or message.

    In the file, every value is text until its key gives it a type, so `no` and `1918` can be words. A key
    that is left empty or `null` keeps its default. A repeated key, a tab as indentation or a second document
    is an error that names the line. With its aliases expanded, a file may have 5 MB and 20 levels. The same
    holds for task files.
    """

    model_config = SettingsConfigDict(
        env_prefix="MONITOR_", env_nested_delimiter="__", frozen=True, hide_input_in_errors=True
    )

    tasks: Annotated[CommaList, Field(min_length=1)] = BUILT_IN_TASKS
    """What to look for in posts: the names of built-in tasks, or the paths of task files. In a variable,
    separate them with commas. The option `--task` replaces the list, and may name a task that is in it.

    Give every worker of a group the same tasks, because each post reaches only one of them. Workers with
    other tasks need their own `kafka.group`.
    """
    languages: Annotated[CommaList, Field(min_length=1)] = ("en",)
    """The languages of the posts to judge, as in `MONITOR_LANGUAGES=en,es`. The built-in tasks can read `en`,
    `de`, `es`, `fr` and `pt`. Any other language may stand here only if a task file brings its own words for
    it. A task file's own `languages` outranks this setting. Posts in other languages are skipped and counted.
    """
    state: Path = Field(default_factory=lambda: user_state_path("codecomp-monitor"))
    """The folder that holds the models and the database of alerts, labels and counts. It must be on a local
    disk, and several processes on one machine may share it. By default it is the user's state folder, which
    on Linux is `~/.local/state/codecomp-monitor`.
    """
    broker: str | None = None
    """The address of a Kafka broker, as `HOST:PORT` or `kafka://HOST:PORT`. Separate several with commas. The
    port is 9092 if left out. With no broker, one process does all the work.
    """
    topic_prefix: Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{0,100}$")] = "monitor."
    """The start of the name of every Kafka topic, so that several installations can share a broker."""
    host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    """The address on which the page and the metrics are served. On any address that other machines can reach,
    the page needs `web.token`.
    """
    port: Annotated[int, Field(ge=0, le=65535)] | None = None
    """The port on which the page and the metrics are served. By default it is 8080, or a free one if that is
    busy. A port that you set must be free, and 0 picks a free one. The log names the port in use.
    """
    time_zone: TimeZone = ZoneInfo("UTC")
    """The time zone of the days in reports and exports, such as `America/Denver`. Signals and the page always
    use UTC.
    """
    fast: bool = False
    """Judge with the student alone, which is the small model that reads every post with a keyword. The
    teacher, a larger model that is otherwise asked about doubtful posts, is not loaded. That is faster, takes
    less memory and is less accurate. Give all workers of a group the same value.

    With this on, training uses the teacher only for a task that has a description and no labels, or for 100
    or more unlabelled posts. Otherwise the model that it makes has no teacher.
    """
    thresholds: dict[str, Annotated[float, Field(gt=0, le=1)]] = {}
    """The score from which a post raises an alert, by task, as in `MONITOR_THRESHOLDS__PHM=0.6`. A higher
    threshold gives fewer alerts, of which more are right. By default each model has its own, placed for the
    best expected F1. This setting outranks `target_precision` and `target_recall`.
    """
    target_precision: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}
    """The share of alerts that should be right, by task. With `{adr: 0.8}`, the threshold is the lowest at
    which four alerts in five are right. It outranks `target_recall`.

    The threshold comes from a lower bound on what the model achieved on labels that it had not learned, so it
    errs on the safe side, and more labels bring it closer. If the share cannot be promised, a warning names
    the precision and recall that can, and the threshold is set for those. A model that no label has tested,
    such as a starter, goes by its own scores and always warns. The promise holds for posts like the labelled
    ones, judged with the same value of `fast`.
    """
    target_recall: dict[str, Annotated[float, Field(gt=0, lt=1)]] = {}
    """The share of true reports that should raise an alert, by task. With `{phm: 0.9}`, the threshold is the
    highest that finds nine in ten. It is chosen in the same way as for `target_precision`. Reports with no
    keyword count only if the labels hold some.
    """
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
        raise UserError(f"Wrong settings: {explain(error)}. See docs/reference/settings.md.") from error
    except SettingsError as error:
        raise UserError(f"Wrong settings: {error}: expected JSON. See docs/reference/settings.md.") from error


def _refuse_unknown_variables() -> None:
    known = ["MONITOR_CONFIG", *_variables(Settings, "MONITOR_")]
    for name, value in os.environ.items():
        upper = name.upper()
        # Keys below a known name are checked with the rest of the settings.
        if upper.startswith("MONITOR_") and upper.split("__")[0] not in known:
            if _SERVICE_LINK.search(f"{name}={value}"):
                continue
            near = get_close_matches(upper, known, n=1, cutoff=0.8)
            remedy = f"Did you mean {near[0]}?" if near else "Unset it, or see docs/reference/settings.md."
            raise UserError(f"The variable {name} is not a setting. {remedy}")


def _variables(section: type[BaseModel], prefix: str) -> Iterator[str]:
    for key, field in section.model_fields.items():
        yield prefix + key.upper()
        if isinstance(field.default, BaseModel):
            yield from _variables(type(field.default), f"{prefix}{key.upper()}__")
