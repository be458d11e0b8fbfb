"""A type in plain words, by way of its JSON Schema."""

from typing import Any

from pydantic import TypeAdapter

from docs.generate.markdown import codes

Schema = dict[str, Any]

_TYPES = {"string": "text", "integer": "whole number", "number": "number", "boolean": "true or false"}
_FORMATS = {
    "date-time": "date and time",
    "file-path": "path",
    "password": "secret text",
    "path": "path",
    "time": "time of day",
}
_LIMITS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "over {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "under {}",
    "maxLength": "at most {} characters",
}


def kind_of(annotation: Any) -> str:
    return in_words(TypeAdapter(annotation).json_schema())


def in_words(schema: Schema) -> str:
    match schema:
        case {"anyOf": choices}:
            return " or ".join(in_words(each) for each in choices if each.get("type") != "null")
        case {"enum": values}:
            return f"one of {codes(values)}"
        case {"type": "array"}:
            return "list"
        case {"type": "object", "additionalProperties": {"type": "number"} as value}:
            return f"for each name a {in_words(value)}"
        case {"type": "object"}:
            return "object"
    limits = [words.format(f"{schema[key]:,.10g}") for key, words in _LIMITS.items() if key in schema]
    if schema.get("minLength", 0) > 1:
        limits.append(f"at least {schema['minLength']} characters")
    name = _FORMATS.get(schema.get("format", "")) or _TYPES[schema["type"]]
    return f"{name}, {' and '.join(limits)}" if limits else name
