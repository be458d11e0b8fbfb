"""What a name may mean, before its context is weighed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase

from monitor.facts.places.gazetteer import Candidate, gazetteer
from monitor.facts.places.peoples import is_demonym
from monitor.facts.places.spelling import key

Candidates = tuple[Candidate, ...]

_LONGEST_NAME = 100
_MOST_WORDS = 8
# What a name loses by being only a part of its span. A small town then needs its context to vouch for it.
_NAMED_INSIDE = 2
_WORD = re.compile(r"[^\s,#@()/:;_–—-]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)")
_POSSESSIVE = re.compile(r"['’]s?$", re.IGNORECASE)
# These are abbreviations only in capitals.
_WORDS = re.compile(
    "a[cdlmnst]|b[aey]|c[eo]|d[aeo]|es|go|h[aei]|i[dfnst]|la|m[aeisy]|n[eo]|o[hknr]|pa|s[eo]|to|u[ps]|and|are|can"
)
# Words around a name that leave the place about the same.
_PADDING = re.compile(
    r"(?:(?:north|south)?(?:east|west)?(?:ern)?|[nsew]|[ns][ew]|central|mid|upper|lower|upstate|downtown|greater"
    r"|metro|rural|coast(?:al)?|the|of|in|near|de|city|town|village|state|province|prefecture|region|area|district"
    r"|county|co|parish|township|twp|islands?|valley|suburbs?|cent(?:er|re)|cbd|international|airport)"
)
_AROUND_A_HASHTAG = re.compile(
    r"(?:pray(?:ers|ing)?(?:for|4)|help|save|standwith|fuerza|sismo|terremoto)?(.+?)"
    r"(?:(?:earth)?quake|eq|flood(?:s|ing)?|(?:wild|bush)?fires?|storms?|rains?|tornado|strong|relief|wx)*\d*"
)
# A street or a building is often named after a place that it is not in.
_NAMESAKE = re.compile(
    r"st(?:reet)?|r(?:oa)?d|ave(?:nue)?|lane|drive|blvd|boulevard|highway|hwy|route|way|bridge|tunnel|square|park"
    r"|river|creek|lake|sea|ocean|gulf|embassy|consulate|hotel|church|school|mall|house|hall|new"
)


@lru_cache(maxsize=4096)
def meanings(name: str) -> Candidates:
    """The places that a name means as it stands, or else the places that it holds the name of."""
    if len(name) > _LONGEST_NAME:
        return ()
    if found := exactly(name) or exactly(_POSSESSIVE.sub("", name)):
        return found
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", _POSSESSIVE.sub("", name)))
    return padded(words) or _in_hashtag(words) or _misspelt(name) or _named_inside(words)


@lru_cache(maxsize=4096)
def exactly(name: str) -> Candidates:
    """The bearers of this very name or abbreviation, heaviest first."""
    spelling = key(name)
    found = gazetteer().candidates(spelling)
    capitals = name.isupper() or "." in name.rstrip(".")
    if len(spelling) <= 4 and spelling.isascii() and (capitals or not is_word(name)):
        found += _lighter(gazetteer().candidates(spelling.upper()), 0 if capitals or "#" in name else 1.5)
    return tuple(sorted(found, key=lambda candidate: -candidate.weight))


def padded(words: list[str]) -> Candidates:
    """The bearers of a name such as "downtown Denver", "Denver Colorado" or "Denver metro area, CO"."""
    for core in _cores(words):
        if found := exactly(" ".join(core)) or _with_its_area(core):
            return _lighter(found, 0.5 * (core != words))
    return ()


def held_by(candidates: Candidates, holders: Candidates) -> tuple[Candidates, Candidates]:
    """The candidates that lie in one of the holders, and those holders."""
    pairs = [
        (inner, outer)
        for outer in holders
        if outer.place and outer.place.level != "town"
        for inner in candidates
        if inner.place and outer.place.holds(inner.place)
    ]
    return _certain(inner for inner, _ in pairs), _certain(outer for _, outer in pairs)


def is_word(name: str) -> bool:
    """Whether an abbreviation is also an everyday word."""
    return bool(_WORDS.fullmatch(key(name)))


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def _cores(words: list[str]) -> Iterator[list[str]]:
    """The words with ever more padding taken from their ends."""
    padding = [bool(_PADDING.fullmatch(key(word))) for word in words]
    if all(padding) or len(words) > _MOST_WORDS:
        return
    cuts = [(a, b) for a in range(padding.index(False) + 1) for b in range(padding[::-1].index(False) + 1)]
    for start, end in sorted(cuts, key=sum):
        yield words[start : len(words) - end]


def _with_its_area(words: list[str]) -> Candidates:
    for at in range(max(1, len(words) - 4), len(words)):
        holders = exactly(" ".join(words[at:]).upper())
        if holders and (found := held_by(_town_part(tuple(words[:at])), holders)[0]):
            return found
    return ()


@lru_cache(maxsize=256)
def _town_part(words: tuple[str, ...]) -> Candidates:
    return padded(list(words))


def _in_hashtag(words: list[str]) -> Candidates:
    match = _AROUND_A_HASHTAG.fullmatch(whole := key("".join(words)))
    name = match[1] if match else whole
    # As in #austintx.
    return (name != whole and exactly(f"#{name}")) or _with_its_area([name[:-2], name[-2:]])


def _misspelt(name: str) -> Candidates:
    """A well-known name with one letter added, left out or swapped."""
    if not 7 <= len(typed := key(name)) <= 15 or is_demonym(name):
        return ()
    cuts = [(typed[:at], typed[at:]) for at in range(1, len(typed) + 1)]
    near = [head + tail[1:] for head, tail in cuts] + [head + tail[1::-1] + tail[2:] for head, tail in cuts]
    near += [head + letter + tail for head, tail in cuts for letter in ascii_lowercase]
    best = max(near, key=gazetteer().weight)
    return _lighter(exactly(best), 2) if gazetteer().weight(best) >= 6 else ()


def _named_inside(words: list[str]) -> Candidates:
    """The longest known name among the words, as in "Orlando Regional Hospital"."""
    if any(_NAMESAKE.fullmatch(key(word)) for word in words):
        return ()
    for length in range(min(len(words) - 1, 4), 0, -1):
        runs = [words[at : at + length] for at in range(len(words) - length + 1)]
        found = [exactly(" ".join(run)) for run in runs if not _PADDING.fullmatch(key(" ".join(run)))]
        if known := [each for each in found if each and each[0].place and each[0].weight >= 4.2]:
            return _lighter(max(known, key=lambda each: each[0].weight), _NAMED_INSIDE)
    return ()


def _lighter(candidates: Iterable[Candidate], by: float) -> Candidates:
    return tuple(Candidate(place, weight - by) for place, weight in candidates)


def _certain(candidates: Iterable[Candidate]) -> Candidates:
    """Heavy enough that not even a hamlet is doubted."""
    return _lighter(sorted(set(candidates), key=lambda each: (-each.weight, repr(each.place))), -4)
