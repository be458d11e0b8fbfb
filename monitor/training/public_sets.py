"""The two public sets that the starters may learn from, brought to the tasks' own definitions."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from monitor.errors import UserError
from monitor.training.examples import Example

POSITIVE, NEGATIVE = 0, 1

_HARM = re.compile(
    r"\b(dead|deaths?|die[ds]?|kill\w*|injur\w*|hurt|wounded|missing|casualt\w*|fatalit\w*|toll|bodies|"
    r"trapped|rescued|found|survivors?|drown\w*|lives|hospitali[sz]ed)\b",
    re.IGNORECASE,
)
_DISPLACED = re.compile(r"evacu|displace|homeless|shelter|\bflee|\bhomes\b", re.IGNORECASE)
_ENGLISH = re.compile(r"\b(the|of|in|to|and|for|is|are|at|after|from|with|as|on|by|my|you)\b", re.IGNORECASE)
_FOREIGN = re.compile(r"\b(de|la|el|en|que|los|del|por|di|il|che|ang|ng|sa|mga|na|em|um|les)\b")


def illness(folder: Path) -> list[Example]:
    rows = _rows(folder / "illness.jsonl")
    return [Example(row["text"], POSITIVE if row["label"] else NEGATIVE) for row in rows]


def crisislex(folder: Path) -> list[Example]:
    """English rows whose class is clear. The set's "affected individuals" include the merely displaced."""
    examples = []
    for row in _rows(folder / "crisislex_t26.jsonl"):
        text, kind = row["text"], row["orig_label"]
        if len(_ENGLISH.findall(text)) <= len(_FOREIGN.findall(text)):
            continue
        if kind == "Affected individuals":
            if _HARM.search(text):
                examples.append(Example(text, POSITIVE))
            elif _DISPLACED.search(text):
                examples.append(Example(text, NEGATIVE))
        elif kind in ("Sympathy and support", "Donations and volunteering") or not _HARM.search(text):
            examples.append(Example(text, NEGATIVE))
    return examples


def _rows(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"{path} is missing. docs/starters.md says how to make it.")
    return map(json.loads, path.read_bytes().splitlines())
