"""Finding people by a language's people.txt alone, with no rule of grammar."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from monitor.concepts.folding import MARKS, bare, fold
from monitor.concepts.lexicon import word_classes
from monitor.concepts.markup import MARKUP
from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.notation import expand, parse
from monitor.concepts.spelling import spellings
from monitor.language_folders import read_entries

_WORD = rf"\w[\w{MARKS}]*+"
_TOKEN = re.compile(rf"{MARKUP.pattern}|(?P<word>{_WORD})(?P<elided>['’ʼ´`](?=(?P<next>{_WORD})))?")
_NAME = re.compile(rf"(?P<dot>\.)? (?P<name>{_WORD})")
_MID_SENTENCE = re.compile(r"[\w,] ")
# Without its accent a word this short is another word: "él" and "el".
_SHORT = 2
_LONGEST_ABBREVIATION = 4


def listed_people(text: str, language: str) -> list[Mention]:
    """Handles, and in a shipped language its pronouns, first-person verbs, person words and names."""
    return [Mention(PERSON, start, end) for start, end in _spans(text, language)]


def _spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    people, titles = _words(language, "pronoun", "first person", "person"), _words(language, "title")
    covered = 0
    for token in _TOKEN.finditer(text):
        if token["handle"]:
            yield token.span()
        elif token["word"] and people and token.start() >= covered:
            word = unicodedata.normalize("NFC", fold(token["word"]))
            elided = (f"{word}'", f"{word}'{fold(token['next'])}") if token["elided"] else ()
            if word in titles and (end := _name_end(text, token)):
                covered = end
                yield token.start(), end
            elif word in people or not people.isdisjoint(elided):
                yield token.span("word")
            elif token["word"].istitle() and word in word_classes("names")["name"]:
                # First names are much alike everywhere, but a first word may be an ordinary one.
                end = _name_end(text, token)
                if end or (token.start() > 1 and _MID_SENTENCE.match(text, token.start() - 2)):
                    covered = end or token.end("word")
                    yield token.start(), covered


def _name_end(text: str, token: re.Match[str]) -> int:
    """Where the capitalised word after this title or first name ends, or 0 if none follows."""
    found = _NAME.match(text, token.end())
    if not found or (found["dot"] and len(token["word"]) > _LONGEST_ABBREVIATION):
        return 0
    return found.end() if found["name"].istitle() else 0


@cache
def _words(language: str, *classes: str) -> frozenset[str]:
    """The words of these classes, as they may be typed."""
    entries = read_entries("people", language)
    words: set[str] = set()
    for form in (parse(form) for name in classes for word in entries.get(name, ()) for form in expand(word)):
        typed = spellings(form.words, language, inflected=False)
        typed = [word for word in typed if len(word) >= len(form.words) or len(word) > _SHORT]
        words.update(typed, map(bare, typed) if len(form.words) > _SHORT and not form.exact else ())
    return frozenset(words)
