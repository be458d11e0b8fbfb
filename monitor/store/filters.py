"""Which alerts are wanted, and the SQL that finds them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from monitor.concepts.keywords import Sets
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.detection.synonyms import Synonyms
from monitor.detection.task import Task, languages_of
from monitor.facts.places.areas import areas_named
from monitor.facts.terms import reaction_keywords
from monitor.language_folders import BASE_LANGUAGE
from monitor.store.keys import STEM, signature, tag, words_in
from monitor.store.triage import Status

OPEN = "status IN ('new', 'escalated')"


@dataclass(frozen=True)
class Filter:
    """All that is given must hold. Case, accents and punctuation do not matter.

    `term` and `reaction` may be brands or synonyms. `place` is a name or an ISO code. `text` needs every
    word, in any order. `start` and `end` (exclusive) bound the post's own Unix time. An alert is "open"
    while it is new or escalated. `stories` has ids of `Story`. `language` is a bare code, such as "es".
    """

    task: str | None = None
    term: str | None = None
    text: str | None = None
    start: float | None = None
    end: float | None = None
    ids: Sequence[str] | None = None
    place: str | None = None
    reaction: str | None = None
    serious: bool = False
    status: Literal[Status, "open"] | None = None
    stories: Sequence[str] | None = None
    language: str | None = None


class Where(NamedTuple):
    """A condition on the table `listings`."""

    sql: str
    values: list[object]


@dataclass(frozen=True)
class _Way:
    """One way to meet a part of a filter: by holding all of these words and tags."""

    words: Sequence[str] = ()
    tags: Sequence[str] = ()


class Translator:
    """Knows the synonyms of the built-in lists, and of `tasks`, in English and in their languages."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._tasks = list(tasks)

    def where(self, only: Filter) -> Where:
        # A + keeps SQLite from an index that would leave it a million rows to sort.
        plain: dict[str, object] = {
            "+task = ?": only.task or None,
            "language = ?": only.language or None,
            "posted_at >= ?": only.start,
            "posted_at < ?": only.end,
            "+serious = ?": only.serious or None,
            "+status = ?": None if only.status == "open" else only.status,
            "story IN (SELECT value FROM json_each(?))": _listed(only.stories),
            "cursor IN (SELECT cursor FROM alerts WHERE id IN (SELECT value FROM json_each(?)))": _listed(
                only.ids
            ),
        }
        parts = [Where(sql, [value]) for sql, value in plain.items() if value is not None]
        if only.status == "open":
            parts.append(Where(f"+{OPEN}", []))
        if needs := list(self._needs(only)):
            parts += [_joined("OR", map(_may_hold, ways)) for ways in needs]
            exact = _joined("AND", (_joined("OR", map(_holds, ways)) for ways in needs))
            sql = f"(SELECT {exact.sql} FROM alerts WHERE alerts.cursor = listings.cursor)"
            parts.append(Where(sql, exact.values))
        return _joined("AND", parts)

    def _needs(self, only: Filter) -> Iterator[list[_Way]]:
        if only.term:
            yield _tagged("term", [only.term, *self._meanings(only.term)])
        if only.reaction:
            yield _tagged("reaction", [only.reaction, *self._meanings(only.reaction)])
        for place in filter(words_in, (only.place or "").split(",")):  # Such as "Paris, Texas".
            yield _tagged("place", [place, *areas_named(place)])
        text = rest = only.text or ""
        for start, end in {(each.start, each.end) for each in self._synonyms.find(text)} if text else ():
            typed = text[start:end]
            terms = self._meanings(typed)
            yield [_Way(words_in(typed)), *_tagged("term", terms), *_tagged("reaction", terms)]
            rest = rest[:start] + " " * len(typed) + rest[end:]
        if words := words_in(rest):
            yield [_Way(words)]

    def _meanings(self, typed: str) -> list[str]:
        """The terms of which all of it is a form."""
        found, words = self._synonyms.find(typed), words_in(typed)
        return [each.term for each in found if each.term and words_in(typed[each.start : each.end]) == words]

    @cached_property
    def _synonyms(self) -> Synonyms:
        languages = {BASE_LANGUAGE, *languages_of(self._tasks)}
        return Synonyms(self._tasks, {language: _built_in(language) for language in languages})


def _built_in(language: str) -> Sets:
    return {name: load_lexicon(name, language) for name in BUILT_IN} | {
        "reactions": reaction_keywords(language)
    }


def _listed(values: Sequence[str] | None) -> str | None:
    return None if values is None else json.dumps(list(values))


def _tagged(kind: str, names: Iterable[str]) -> list[_Way]:
    return [_Way(tags=[each]) for each in sorted({tag(kind, name) for name in names})]


def _may_hold(way: _Way) -> Where:
    masks = enumerate(signature(way.words, way.tags))
    return _joined("AND", (Where(f"b{column} & {mask} = {mask}", []) for column, mask in masks if mask))


def _holds(way: _Way) -> Where:
    words = (f" {word}" if len(word) >= STEM else f" {word} " for word in way.words)
    tests = [Where("instr(folded_text, ?)", [word]) for word in words]
    return _joined("AND", tests + [Where("instr(terms, ?)", [f"\n{each}\n"]) for each in way.tags])


def _joined(operator: str, parts: Iterable[Where]) -> Where:
    listed = list(parts)
    sql = f" {operator} ".join(part.sql for part in listed) or "TRUE"
    return Where(f"({sql})", [value for part in listed for value in part.values])
