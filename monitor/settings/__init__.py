"""Settings: flags outrank `MONITOR_…` variables, which outrank the file, which outranks the defaults."""

from pathlib import Path
from typing import Annotated, Any

from platformdirs import user_state_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from monitor.errors import UserError
from monitor.settings.encoder import EncoderSettings
from monitor.settings.section import explain, read_yaml

BUILT_IN_TASKS = ("phm", "crisis", "adr", "intake")


class Settings(BaseSettings):
    """Everything that can be set. A section's key is `MONITOR_SECTION__KEY` in the environment."""

    model_config = SettingsConfigDict(
        env_prefix="MONITOR_", env_nested_delimiter="__", frozen=True, hide_input_in_errors=True
    )

    tasks: Annotated[tuple[str, ...], NoDecode, Field(min_length=1)] = BUILT_IN_TASKS
    state: Path = Field(default_factory=lambda: user_state_path("codecomp-monitor"))
    broker: str | None = None
    thresholds: dict[str, Annotated[float, Field(gt=0, le=1)]] = {}
    encoder: EncoderSettings = EncoderSettings()

    @field_validator("tasks", mode="before")
    @classmethod
    def _split(cls, tasks: object) -> object:
        return [task.strip() for task in tasks.split(",")] if isinstance(tasks, str) else tasks

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, **sources: Any) -> Any:  # type: ignore[override]
        return sources["env_settings"], sources["init_settings"]


def load_settings(config: Path | None = None, **flags: object) -> Settings:
    """Validated settings. Flags that are None were not given. Raises UserError naming each wrong key."""
    try:
        settings = Settings(**(read_yaml(config) if config else {}))
    except ValidationError as error:
        raise UserError(f"Wrong settings: {explain(error)}. See docs/settings.md.") from error
    return settings.model_copy(update={key: value for key, value in flags.items() if value is not None})
