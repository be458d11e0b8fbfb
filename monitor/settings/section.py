"""What every group of settings has in common."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, SecretStr, ValidationError, model_validator
from pydantic_settings import NoDecode

from monitor.errors import UserError
from monitor.settings.yaml_file import Blank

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


def split_at_commas(names: str) -> list[str]:
    """At commas alone, as a name may hold a space."""
    return [name.strip() for name in names.split(",") if name.strip()]


def _listed(names: object) -> object:
    return split_at_commas(names) if isinstance(names, str) else names


CommaList = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_listed)]


def secret(value: SecretStr | None, file: Path | None) -> str | None:
    """The value if it is set, else the file's one line, else None. Raises UserError."""
    if value is not None:
        return value.get_secret_value()
    try:
        return file.read_text("utf-8-sig", "replace").strip("\r\n") if file else None
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check its rights.") from error


def explain(error: ValidationError) -> str:
    """Each wrong key by its dotted name, with what was expected."""
    problems = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        cause = _PLAINLY.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
        problems.append(f"{key}: {cause}" if key else cause)
    return "; ".join(problems)
