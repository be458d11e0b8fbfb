"""What every group of settings has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from monitor.settings.yaml_file import Blank, read_yaml

__all__ = ["Section", "explain", "read_yaml"]

# Pydantic words these for programmers.
_PLAINLY = {
    "extra_forbidden": "unknown key",
    "model_type": "expected `key: value` lines under it",
    "dict_type": "expected `key: value` lines under it",
    "tuple_type": "expected a list, such as [one, two]",
}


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
    problems = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        cause = _PLAINLY.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
        problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)
