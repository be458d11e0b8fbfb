"""What every group of settings has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from monitor.settings.yaml_file import Blank, read_yaml

__all__ = ["Section", "explain", "read_yaml"]


class Section(BaseModel):
    """Frozen, and strict about unknown keys. A key that a file leaves empty keeps its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {
            k: value for k, value in given.items() if not (isinstance(value, Blank) and k in cls.model_fields)
        }


def explain(error: ValidationError) -> str:
    """Each wrong key by its dotted name, with what was expected."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: "
        + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"])
        for problem in error.errors()
    )
