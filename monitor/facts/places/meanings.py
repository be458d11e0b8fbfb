"""What a name may mean, before its context is weighed."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase

from monitor.facts.grammar import Grammar
from monitor.facts.places.gazetteer import Candidate, gazetteer
from monitor.facts.places.names import bearers
from monitor.facts.places.peoples import is_demonym
from monitor.facts.places.spelling import key

Candidates = tuple[Candidate, ...]

_LONGEST_NAME = 100
_MOST_WORDS = 8
# What a name loses by being only a part of its span. A small town then needs its context to vouch for it.
_NAMED_INSIDE = 2
_WORD = re.compile(r"[^\s,#@()/:;_–—-]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[^\W\d])(?=\d)")
_ELIDED = re.compile(r"^[a-z]+['’](?=[^\W\da-z])")


@lru_cache(maxsize=4096)
def meanings(name: str, grammar: Grammar) -> Candidates:
    """The places that a name means as it stands, or else the places that it holds the name of."""
    if len(name) > _LONGEST_NAME:
        return ()
    stem = re.sub(f"{grammar.possessive.pattern}$", "", _ELIDED.sub("", name), flags=re.IGNORECASE)
    if found := exactly(name, grammar) or exactly(stem, grammar):
        return found
    words = _WORD.findall(_CAMEL_HUMP.sub(" ", stem))
    found = padded(words, grammar) or _in_hashtag(words, grammar)
    return found or _misspelt(name, grammar) or _named_inside(words, grammar)


@lru_cache(maxsize=4096)
def exactly(name: str, grammar: Grammar) -> Candidates:
    """The bearers of this very name or abbreviation, heaviest first."""
    spelling = key(name)
    found = bearers(spelling, grammar)
    capitals = name.isupper() or "." in name.rstrip(".")
    if len(spelling) <= 4 and spelling.isascii() and (capitals or spelling not in grammar.no_abbreviation):
        found += _lighter(bearers(spelling.upper(), grammar), 0 if capitals or "#" in name else 1.5)
    return tuple(sorted(found, key=lambda candidate: -candidate.weight))


def padded(words: list[str], grammar: Grammar) -> Candidates:
    """The bearers of a name such as "downtown Denver", "Denver Colorado" or "Denver metro area, CO"."""
    for core in _cores(words, grammar):
        if found := exactly(" ".join(core), grammar) or _with_its_area(core, grammar):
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


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def _cores(words: list[str], grammar: Grammar) -> Iterator[list[str]]:
    """The words with ever more padding taken from their ends."""
    padding = [key(word) in grammar.padding for word in words]
    if all(padding) or len(words) > _MOST_WORDS:
        return
    cuts = [(a, b) for a in range(padding.index(False) + 1) for b in range(padding[::-1].index(False) + 1)]
    for start, end in sorted(cuts, key=sum):
        core = words[start : len(words) - end]
        if not end or key(core[-1]) not in grammar.name_opener:
            yield core


def _with_its_area(words: list[str], grammar: Grammar) -> Candidates:
    for at in range(max(1, len(words) - 4), len(words)):
        holders = exactly(" ".join(words[at:]).upper(), grammar)
        if holders and (found := held_by(_town_part(tuple(words[:at]), grammar), holders)[0]):
            return found
    return ()


@lru_cache(maxsize=256)
def _town_part(words: tuple[str, ...], grammar: Grammar) -> Candidates:
    return () if key(words[-1]) in grammar.name_opener else padded(list(words), grammar)


def _in_hashtag(words: list[str], grammar: Grammar) -> Candidates:
    start = f"{grammar.appeal.pattern}|{grammar.tag_start.pattern}"
    end = f"{grammar.motto.pattern}|{grammar.tag_end.pattern}"
    match = re.fullmatch(rf"(?:{start})?(?P<name>.+?)(?:{end})*\d*", whole := key("".join(words)))
    name = match["name"] if match else whole
    if name in grammar.name_opener:
        return ()
    # As in #austintx.
    return (name != whole and exactly(f"#{name}", grammar)) or _with_its_area([name[:-2], name[-2:]], grammar)


def _misspelt(name: str, grammar: Grammar) -> Candidates:
    """A well-known name with one letter added, left out or swapped."""
    if not 7 <= len(typed := key(name)) <= 15 or is_demonym(name, grammar):
        return ()
    cuts = [(typed[:at], typed[at:]) for at in range(1, len(typed) + 1)]
    near = [head + tail[1:] for head, tail in cuts] + [head + tail[1::-1] + tail[2:] for head, tail in cuts]
    near += [head + letter + tail for head, tail in cuts for letter in ascii_lowercase]
    best = max(near, key=gazetteer().weight)
    return _lighter(exactly(best, grammar), 2) if gazetteer().weight(best) >= 6 else ()


def _named_inside(words: list[str], grammar: Grammar) -> Candidates:
    """The longest known name among the words, as in "Orlando Regional Hospital". "San X" stays whole."""
    keys = list(map(key, words))
    if any(each in grammar.namesake for each in keys):
        return ()
    cuts = {0, *(at + 1 for at, each in enumerate(keys) if each not in grammar.name_opener)}
    for length in range(min(len(words) - 1, 4), 0, -1):
        runs = [" ".join(words[at : at + length]) for at in sorted(cuts) if at + length in cuts]
        names = [run for run in runs if key(run) not in grammar.padding and key(run) not in grammar.ordinary]
        found = [exactly(name, grammar) for name in names]
        if known := [each for each in found if each and each[0].place and each[0].weight >= 4.2]:
            return _lighter(max(known, key=lambda each: each[0].weight), _NAMED_INSIDE)
    return ()


def _lighter(candidates: Iterable[Candidate], by: float) -> Candidates:
    return tuple(Candidate(place, weight - by) for place, weight in candidates)


def _certain(candidates: Iterable[Candidate]) -> Candidates:
    """Heavy enough that not even a hamlet is doubted."""
    return _lighter(sorted(set(candidates), key=lambda each: (-each.weight, repr(each.place))), -4)
