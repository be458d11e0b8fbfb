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

from monitor.concepts.lexicon import load_lexicon
from monitor.detection.task import DATA
from monitor.facts.places import well_known
from monitor.facts.spans import HARMS, TAGS
from monitor.facts.terms import is_symptom, reaction_keywords

_MARK = re.compile(r"\[([^|\]]+)\|(\w+)\]")
_SLOT = re.compile(r"(#\w*)?\{([\w ]+)\}")
_SPELLED = (
    "two,three,four,five,six,seven,eight,nine,ten,eleven,twelve,fourteen,fifteen,nineteen,twenty,thirty,"
    "twenty-five,forty two,sixty-one,a dozen,two dozen,a hundred,two hundred,three thousand"
)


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
    """Fills in the slots of our examples."""

    def __init__(self, random: Random) -> None:
        self._random = random
        places = [(place, size) for place, size in well_known(3.8) if place.name.isascii()]
        towns = [(place, size) for place, size in places if place.level == "town"]
        english = [each for each in towns if each[0].country in ("US", "GB", "CA", "AU", "NZ", "IE", "IN")]
        self._names = {
            "town": [place.name for place, _ in towns + english * 3],
            "city": [place.name for place, size in towns if size >= 6],
            "region": [place.name for place, size in places if place.level == "region" and size >= 6.3],
            "country": [place.name for place, _ in places if place.level == "country"],
            "state code": sorted(
                {place.region[3:] for place, _ in towns if place.region and place.country == "US"}
            ),
        }
        symptoms = [each.term for each in load_lexicon("symptoms") if is_symptom(each.term)]
        reactions = symptoms + [each.term for each in reaction_keywords()]
        diseases = [each.term for each in load_lexicon("diseases") if not is_symptom(each.term)]
        self._terms = {
            "symptom": symptoms,
            "reaction": reactions,
            "complaint": reactions,
            "illness": diseases,
        }

    def examples(self, name: str, versions: int) -> Iterator[tuple[str, list[Mark]]]:
        for line in (
            (DATA / "languages" / "en" / "facts" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        ):
            if not line.startswith("//"):
                yield from (parse(_SLOT.sub(self._fill, line)) for _ in range(versions))

    def _fill(self, slot: re.Match[str]) -> str:
        hashtag, name = slot[1] or "", slot[2]
        if name == "number" or name in HARMS:
            return self._count() if name == "number" else f"[{self._count()}|{name}]"
        if name in self._terms:
            term = self._random.choice(self._terms[name])
            return f"[{term}|{name}]" if name in TAGS else term
        kind = self._random.choice(("town", "city", "region", "country")) if name == "place" else name
        place = self._random.choice(self._names[kind])
        return f"{hashtag}[{re.sub(r'[^A-Za-z]', '', place) if hashtag else place}|place]"

    def _count(self) -> str:
        if self._random.random() < 0.2:
            return self._random.choice(_SPELLED.split(","))
        count = int(10 ** self._random.uniform(0.3, 4))
        count = round(count, -2) if count > 100 and self._random.random() < 0.4 else count
        return self._random.choice((f"{count:,}", str(count)))
