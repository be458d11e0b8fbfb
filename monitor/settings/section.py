"""What every group of settings has in common, and how a user's YAML is read into one."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from monitor.errors import UserError


class Section(BaseModel):
    """Frozen, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's mapping, every scalar as text: `no` and `1918` stay words until a field types them."""
    try:
        content = yaml.load(path.read_bytes(), yaml.CBaseLoader)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid UTF-8 YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content or {}, dict):
        raise UserError(f"{path} must hold `key: value` lines at its top level.")
    return content or {}


def explain(error: ValidationError) -> str:
    """Each wrong key by its dotted name, with what was expected."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: "
        + ("unknown key" if problem["type"] == "extra_forbidden" else problem["msg"])
        for problem in error.errors()
    )
