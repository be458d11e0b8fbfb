"""Every setting, and the keys of a task file."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, get_args

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined, to_jsonable_python

from docs.generate.kinds import kind_of
from docs.generate.markdown import prose
from docs.generate.source import docstrings
from monitor.detection.task_file import TaskFile
from monitor.settings import Settings


def blocks() -> Iterator[str]:
    yield prose(Settings.__doc__, "Settings")
    sections = list(_sections(Settings))
    links = ", ".join(f"[`{path}`](#{path})" for path, _ in sections if "." not in path)
    yield f"The sections are [general](#general), {links}, and then [task files](#task-files)."
    yield "## General"
    yield from _keys(Settings, "", variables=True)
    for path, section in sections:
        yield f"## `{path}`"
        yield prose(section.__doc__, path)
        yield from _keys(section, f"{path}.", variables=True)
    yield "## Task files"
    yield prose(TaskFile.__doc__, "TaskFile")
    yield from _keys(TaskFile, "task file: ", variables=False)


def _sections(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, type[BaseModel]]]:
    for key, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield prefix + key, type(field.default)
            yield from _sections(type(field.default), f"{prefix}{key}.")


def _keys(model: type[BaseModel], prefix: str, *, variables: bool) -> Iterator[str]:
    described = docstrings(model)
    for key, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            continue
        path = prefix + key
        facts = [f"Type: {kind_of(Annotated[field.annotation, field])}."]
        if default := _default(field):
            facts.append(f"Default: `{default}`.")
        if variables:
            facts.append(f"Variable: `MONITOR_{path.upper().replace('.', '__')}`.")
        yield f"### `{path}`"
        yield prose(described.get(key), path)
        yield " ".join(facts)
        match get_args(field.annotation):
            case (type() as item, _) if issubclass(item, BaseModel):  # A list of sections.
                yield prose(item.__doc__, path)
                yield from _keys(item, f"{path}[].", variables=False)


def _default(field: FieldInfo) -> str:
    """As YAML spells it. There is none to show if it is empty, or depends on the machine."""
    if field.default is PydanticUndefined:
        return ""
    value: Any = to_jsonable_python(field.default, fallback=str)
    if value in (None, [], {}):
        return ""
    return value if isinstance(value, str) else json.dumps(value).replace('"', "")
