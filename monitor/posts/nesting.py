"""Nested JSON as a table's row, whose columns are dotted paths."""

import ast
import json
import re
from contextlib import suppress
from typing import Any
from unicodedata import normalize

MAX_DEPTH = 10
MAX_CELLS = 5_000
MAX_PATH_LENGTH = 200
MAX_CELL_LENGTH = 20_000
_PYTHON_DATE = re.compile(r"datetime\.datetime\([^()]*\)")


def bare(name: str) -> str:
    """A name without what people vary: letter case, accents, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize("NFD", name.casefold())) or name.strip()


def flatten(fields: dict[str, Any]) -> dict[str, Any]:
    """`{"user": {"id": 5}}` as `{"user.id": 5}`, the shallow paths first. Lists stay whole."""
    if dict not in map(type, fields.values()):
        return fields
    cells: dict[str, Any] = {}
    level = [("", fields)]
    for _ in range(MAX_DEPTH):
        below = []
        for path, nested in level:
            for name, value in nested.items():
                if type(value) is not dict:
                    cells[path + name] = value
                elif len(path) + len(name) < MAX_PATH_LENGTH:
                    below.append((f"{path}{name}.", value))
        level = below if len(cells) < MAX_CELLS else []
    return cells


def follow(fields: dict[str, Any], path: str) -> list[Any]:
    """All that a dotted path leads to. A number picks from a list, and a name goes into each of its items."""
    found: list[Any] = [fields]
    for step in map(bare, path.split(".")):
        reached = []
        for value in found:
            if isinstance(value, list) and step.isdecimal():
                reached += value[int(step) : int(step) + 1]
                continue
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict):
                    reached += [inner for name, inner in item.items() if bare(name) == step]
        found = reached
    return found


def unpacked(cell: object) -> Any:
    """The list or object that a table's cell spells, as JSON or as pandas writes it. Else the cell."""
    if (
        isinstance(cell, str)
        and cell.startswith(("{'", '{"', "['", '["', "[{", "[]"))
        and len(cell) < MAX_CELL_LENGTH
    ):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return json.loads(json.dumps(ast.literal_eval(_PYTHON_DATE.sub("None", cell))))
    return cell
