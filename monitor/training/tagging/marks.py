"""Posts with their facts marked, and the notation in which ours are written.

`[Oak Avenue|place]` marks a span with a tag. `{town}`, `{city}`, `{region}`, `{country}`, `{state code}` and
`{place}` stand for a marked place from the gazetteer; `{dead}`, `{injured}` and `{missing}` for a marked
count; `{symptom}` and `{reaction}` for a marked term. `{number}`, `{complaint}` and `{illness}` stand for a
count, a term and a disease that are no fact.
"""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from monitor.concepts.keywords import Keyword
from monitor.concepts.lexicon import load_lexicon
from monitor.concepts.notation import plain_forms
from monitor.facts.fact import HARMS
from monitor.facts.places import well_known
from monitor.facts.spans import TAGS
from monitor.facts.terms import is_symptom, reaction_keywords
from monitor.language_folders import BASE_LANGUAGE, language_folder
from monitor.training.tagging.recipe import recipe_of

_MARK = re.compile(r"\[([^|\]]+)\|(\w+)\]")
_SLOT = re.compile(r"(#\w*)?\{([\w ]+)\}")


class Mark(NamedTuple):
    start: int
    end: int
    tag: str


class Marked(NamedTuple):
    """The words outside `marks` lack the tags in `complete`, but for the stretches that are `unsure`."""

    text: str
    marks: Sequence[Mark]
    complete: frozenset[str]
    unsure: Sequence[Mark] = ()
    language: str = BASE_LANGUAGE


def parse(line: str) -> tuple[str, list[Mark]]:
    """
    >>> parse("[Two|dead] killed")
    ('Two killed', [Mark(start=0, end=3, tag='dead')])
    """
    text, marks, done = "", [], 0
    for found in _MARK.finditer(line):
        text += line[done : found.start()]
        marks.append(Mark(len(text), len(text) + len(found[1]), found[2]))
        text, done = text + found[1], found.end()
    return text + line[done:], marks


class Writer:
    """Fills in the slots of a language's examples."""

    def __init__(self, random: Random, language: str) -> None:
        self._random, self._language = random, language
        self._recipe = recipe = recipe_of(language)
        home = recipe.home.listed
        places = [each for each in well_known(3.8) if each[0].name.isascii() or each[0].country in home]
        near = [each for each in places if each[0].country in home]
        places += near * max(3, len(places) // len(near))
        towns = [(place, size) for place, size in places if place.level == "town"]
        self._names = {
            "town": [place.name for place, _ in towns],
            "city": [place.name for place, size in towns if size >= 6] + [*recipe.city.listed] * 20,
            "region": [place.name for place, size in places if place.level == "region" and size >= 6.3],
            "country": recipe.country.listed
            or [place.name for place, _ in places if place.level == "country"],
            "state code": sorted(
                {
                    place.region[3:]
                    for place, _ in towns
                    if place.region and place.country in recipe.states_of.listed
                }
            ),
        }
        symptoms = [_name(each) for each in load_lexicon("symptoms", language) if is_symptom(each.term)]
        reactions = symptoms + [
            _name(each) for each in reaction_keywords(language) if each.forms or not each.complete
        ]
        diseases = [_name(each) for each in load_lexicon("diseases", language) if not is_symptom(each.term)]
        self._terms = {
            "symptom": symptoms,
            "reaction": reactions,
            "complaint": reactions,
            "illness": diseases,
        }

    def examples(self, name: str, versions: int) -> Iterator[tuple[str, list[Mark]]]:
        path = language_folder(self._language) / "facts" / f"{name}.txt"
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("//"):
                yield from (parse(_SLOT.sub(self._fill, line)) for _ in range(versions))

    def _fill(self, slot: re.Match[str]) -> str:
        hashtag, name = slot[1] or "", slot[2]
        if name == "number" or name in HARMS:
            return self._count() if name == "number" else f"[{self._count()}|{name}]"
        if name in self._terms:
            term = self._random.choice(self._terms[name])
            term = term.title() if "capitalised" in self._recipe.nouns and " " not in term else term
            return f"[{term}|{name}]" if name in TAGS else term
        kind = self._random.choice(("town", "city", "region", "country")) if name == "place" else name
        place = self._random.choice(self._names[kind])
        return f"{hashtag}[{''.join(filter(str.isalpha, place)) if hashtag else place}|place]"

    def _count(self) -> str:
        if self._random.random() < 0.2:
            return self._random.choice(self._recipe.count.listed)
        count = int(10 ** self._random.uniform(0.3, 4))
        count = round(count, -2) if count > 100 and self._random.random() < 0.4 else count
        sign = self._random.choice(self._recipe.group_sign.listed).strip('"')
        return self._random.choice((f"{count:,}".replace(",", sign), str(count)))


def _name(keyword: Keyword) -> str:
    """The plainest wording, which a list gives first."""
    return plain_forms(keyword.forms[0])[0] if keyword.complete else keyword.term
