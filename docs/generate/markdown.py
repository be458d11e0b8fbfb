"""The code's words as Markdown."""

import re
from collections.abc import Iterable, Sequence
from inspect import cleandoc

_NOTICE = "<!-- `make reference` writes this page from the code. Change the words there. -->"
_GLOSSARY = "The [glossary](../glossary.md) explains the terms that this page uses."


class Undescribed(Exception):
    """Something that users see has no description in the code."""


def page(title: str, blocks: Iterable[str]) -> str:
    return "\n\n".join([_NOTICE, f"# {title}", _GLOSSARY, *filter(None, blocks)]) + "\n"


def prose(words: str | None, of: str) -> str:
    """A docstring or a help text, in which the path of a page of the manual becomes a link."""
    if not words or not words.rstrip().endswith("."):
        raise Undescribed(f"Describe {of} in full sentences, in its docstring or help text.")
    return re.sub(r"\bdocs/([\w/-]+\.md(?:#[\w-]+)?)", r"[\g<0>](../\1)", cleandoc(words))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def meanings(title: str, by_name: dict[str, str]) -> str:
    return table([title, "Meaning"], ([f"`{name}`", prose(words, name)] for name, words in by_name.items()))


def codes(names: Iterable[object], between: str = ", ") -> str:
    return between.join(f"`{name}`" for name in names)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")
