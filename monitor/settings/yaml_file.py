"""YAML as people type it, read into text, lists and mappings and nothing else."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from monitor.errors import UserError

MAX_BYTES = 5_000_000
MAX_DEPTH = 20
_NOTHING = ("", "~", "null", "Null", "NULL")
# In an indent, or after a dash or a key's colon: where YAML needs a plain space.
_NO_BREAK_SPACE = re.compile(rb"^ *(-|[\w-]+:)?\xc2\xa0", re.MULTILINE)


class Blank(str):
    """The value of a key that was left empty or null, unlike an empty text in quotes."""


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's mapping, every scalar as text: `no` and `1918` stay words until a field types them.

    A key left empty or null is dropped at the top level, and is a `Blank` below it. Raises UserError, with
    the line but never its content, which may be a secret.
    """
    try:
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
        if len(source) > MAX_BYTES:
            raise UserError(f"{path} is larger than {MAX_BYTES:,} bytes, too large for settings or a task.")
        content = _Builder(yaml.parse(source, yaml.CBaseLoader)).document()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        raise UserError(f"{path} is not valid YAML: {_describe(error, source)}.") from None
    except yaml.YAMLError:
        raise UserError(f"{path} is not UTF-8 text, or holds control characters. Save it as UTF-8.") from None
    if not isinstance(content or {}, dict):
        raise UserError(
            f"{path} must hold `key: value` lines at its top level, with a space after the colon."
        )
    return {key: value for key, value in (content or {}).items() if not isinstance(value, Blank)}


def _describe(error: yaml.MarkedYAMLError, source: bytes) -> str:
    number = error.problem_mark.line if error.problem_mark else 0
    line = b"".join(source.splitlines()[number : number + 1])
    if line.lstrip(b" ").startswith(b"\t"):
        return f"line {number + 1} is indented with a tab. Indent with spaces"
    if line.startswith(b"```"):
        return f"line {number + 1} is a Markdown fence. Remove it"
    if not isinstance(error, _Problem) and (pasted := _NO_BREAK_SPACE.search(source)):
        at = len(source[: pasted.end()].splitlines())
        if at <= number + 1:
            return f"line {at} has a no-break space, as text copied from a page does. Type a plain one"
    hint = ". Check the indentation, and quote text that holds ': ' or starts with a symbol"
    return f"line {number + 1}: {error.problem}{'' if isinstance(error, _Problem) else hint}"


class _Problem(yaml.MarkedYAMLError):
    def __init__(self, problem: str, event: Any) -> None:
        super().__init__(problem=problem, problem_mark=event.start_mark)


class _Builder:
    """Builds from the parser's events, so that limits apply before the memory or the stack is spent."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._deepest = 0
        self._size = 0

    def document(self) -> Any:
        content = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                value = self._node(event, 0)
                if content and value:
                    raise _Problem("a second document begins. Remove the --- above it", event)
                content = content or value
        return content

    def _node(self, event: Any, depth: int) -> Any:
        self._reach(depth, event)
        before = self._size
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _Problem("an alias has no anchor above it. Quote text that starts with *", event)
            value, size, height = self._anchors[event.anchor]
            self._reach(depth + height, event)
            self._size += size
            if self._size > MAX_BYTES:
                raise _Problem(f"aliases expand to more than {MAX_BYTES:,} characters", event)
            return value
        deepest_outside, self._deepest = self._deepest, depth
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            self._size += len(value)
        elif isinstance(event, yaml.SequenceStartEvent):
            items = (self._node(each, depth + 1) for each in self._until(yaml.SequenceEndEvent))
            value = [item for item in items if item != ""]
        else:
            value = self._mapping(depth + 1)
        self._size += 1
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_outside)
        return value

    def _reach(self, depth: int, event: Any) -> None:
        if depth > MAX_DEPTH:
            raise _Problem(f"nested deeper than {MAX_DEPTH} levels", event)
        self._deepest = max(self._deepest, depth)

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_event in self._until(yaml.MappingEndEvent):
            key = self._node(key_event, depth)
            if not isinstance(key, str):
                raise _Problem("a key must be text. Quote text that starts with { or [", key_event)
            if (key := key.strip()) in own:
                raise _Problem(f"the key {key[:60]!r} is given twice. Keep one", key_event)
            event = next(self._events)
            value = self._node(event, depth)
            if key == "<<":
                for part in value if isinstance(value, list) else [value]:
                    if not isinstance(part, dict):
                        raise _Problem("<< must name a mapping", event)
                    merged = part | merged
            else:
                unquoted = isinstance(event, yaml.ScalarEvent) and not event.style
                own[key] = Blank() if unquoted and value in _NOTHING else value
        return merged | own

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event
