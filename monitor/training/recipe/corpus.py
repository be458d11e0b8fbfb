"""The posts that the starters learn from: our examples, and public sets brought to the tasks' definitions."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE, language_folder, shipped_languages
from monitor.training.examples import Example

Span = tuple[int, int]

POSITIVE, NEGATIVE = 0, 1

_HARM = re.compile(
    r"\b(dead|deaths?|die[ds]?|kill\w*|injur\w*|hurt|wounded|missing|casualt\w*|fatalit\w*|toll|bodies|"
    r"trapped|rescued|found|survivors?|drown\w*|lives|hospitali[sz]ed)\b",
    re.IGNORECASE,
)
_DISPLACED = re.compile(r"evacu|displace|homeless|shelter|\bflee|\bhomes\b", re.IGNORECASE)
_ENGLISH = re.compile(r"\b(the|of|in|to|and|for|is|are|at|after|from|with|as|on|by|my|you)\b", re.IGNORECASE)
_FOREIGN = re.compile(r"\b(de|la|el|en|que|los|del|por|di|il|che|ang|ng|sa|mga|na|em|um|les)\b")
_THE_DRUG = re.compile(r"\b(this|the) (drug|medication|medicine|med|meds|pill|stuff)\b", re.IGNORECASE)
# The set counts only a reaction that is named, and so calls "awful side effects" none.
_EFFECTS = re.compile(r"side.?[ae]ffect|withdraw", re.IGNORECASE)
_REVIEWED = re.compile(r"cymbalta|effexor|lexapro|zoloft", re.IGNORECASE)
_LEAD_INS = ("{drug}: {text}", "{text} #{drug}", "On {drug}. {text}", "Been taking {drug}. {text}")


class Marked(NamedTuple):
    """A labelled post, with the keywords that it affirms and the person affected where those are known."""

    text: str
    label: int
    affirmed: Sequence[Span] = ()
    person: Span | None = None
    about_self: bool | None = None
    serious: bool | None = None

    @property
    def held_out(self) -> bool:
        return Example(self.text, self.label).held_out


def other_languages() -> list[str]:
    return [language for language in shipped_languages() if language != BASE_LANGUAGE]


def written(task: Task, language: str = BASE_LANGUAGE) -> list[Marked]:
    return [
        Marked(
            row["text"],
            task.classes.index(row["label"]),
            row.get("affirmed", ()),
            row.get("person"),
            row["about"] == "self" if "about" in row else None,
            row.get("serious"),
        )
        for row in read_rows(language_folder(language) / "examples" / f"{task.name}.jsonl")
    ]


def illness(folder: Path) -> list[Marked]:
    rows = read_rows(folder / "illness.jsonl")
    return [Marked(row["text"], POSITIVE if row["label"] else NEGATIVE) for row in rows]


def crisislex(folder: Path) -> list[Marked]:
    """English rows whose class is clear. The set's "affected individuals" include the merely displaced."""
    examples = []
    for row in read_rows(folder / "crisislex_t26.jsonl"):
        text, kind = row["text"], row["orig_label"]
        if not is_english(text):
            continue
        if kind == "Affected individuals":
            if _HARM.search(text):
                examples.append(Marked(text, POSITIVE))
            elif _DISPLACED.search(text):
                examples.append(Marked(text, NEGATIVE))
        elif kind in ("Sympathy and support", "Donations and volunteering") or not _HARM.search(text):
            examples.append(Marked(text, NEGATIVE))
    return examples


def psytar(folder: Path) -> list[Marked]:
    """Sentences of drug reviews. Most leave the drug to the review's heading, so its name is put in."""
    examples = []
    for index, row in enumerate(read_rows(folder / "reactions_psytar.jsonl")):
        text, drug = row["text"].strip(), row["topic"].removesuffix("xr")
        harmed = row["label"] or row["withdrawal"]
        if not harmed and _EFFECTS.search(text):
            continue
        text = _THE_DRUG.sub(drug, text)
        if not _REVIEWED.search(text):
            text = _LEAD_INS[index % len(_LEAD_INS)].format(drug=drug, text=text)
        examples.append(Marked(text, POSITIVE if harmed else NEGATIVE))
    return examples


def background(folder: Path) -> list[str]:
    """Ordinary posts, with no labels. The second half is kept for measuring."""
    texts = [row["text"] for row in read_rows(folder / "background.jsonl")]
    return texts[: len(texts) // 2]


def is_english(text: str) -> bool:
    return len(_ENGLISH.findall(text)) > len(_FOREIGN.findall(text))


def read_rows(path: Path) -> Iterator[Any]:
    if not path.is_file():
        raise UserError(f"{path} is missing. docs/explanation/model-card.md says how to make it.")
    return map(json.loads, path.read_bytes().splitlines())
