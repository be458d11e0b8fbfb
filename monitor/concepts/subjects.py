"""The five rules that supply a sentence's missing subject (Karisani et al., section 4.4)."""

import re
from collections.abc import Iterator

from monitor.concepts.lexicon import word_classes
from monitor.concepts.markup import ENTITY, HANDLE, LINK
from monitor.concepts.mention import PERSON, Mention

# What may stand before a sentence's first word.
_LEAD = re.compile(rf"(?:{LINK}|{HANDLE}|{ENTITY}|#\w++|[RM]T\b|rt\b|[^\w@#&]++)*+")
# A link is passed over, as its punctuation ends nothing.
_END = re.compile(r"://\w(?:\S*\w)?|(?P<end>[!?…\n]++|\.{2,}+|\.(?!\w)|\bRT(?= ?@))")
_WORD = re.compile(r"([^\W\d_]++(?:['’-][^\W\d_]++)?+)(?![\w:])[ \t]*+")
_MOST_ADVERBS = 2


def implied_subjects(text: str) -> Iterator[Mention]:
    """An empty mention at the start of each sentence that leaves out "I"."""
    start = 0
    for found in _END.finditer(text):
        if found["end"]:
            yield from _subject(text, start, found.start(), is_question="?" in found["end"])
            start = found.end()
    yield from _subject(text, start, len(text), is_question=False)


def _subject(text: str, start: int, end: int, is_question: bool) -> Iterator[Mention]:
    lead = _LEAD.match(text, start, end)
    start = at = lead.end() if lead else start
    words: list[str] = []
    while len(words) < _MOST_ADVERBS + 2 and (word := _WORD.match(text, at, end)):
        words.append(word[1].lower().replace("’", "'"))
        at = word.end()
    if words and not (is_question and words[0] in word_classes("openers")["auxiliary"]):
        implied = _missing_words(words)
        if implied:
            yield Mention(PERSON, start, start, implied=implied)


def _missing_words(words: list[str]) -> str:
    """What a sentence with these first words leaves out, or ""."""
    known = word_classes("openers")
    skipped = 0
    while skipped < min(_MOST_ADVERBS, len(words) - 1) and words[skipped] in known["adverb"]:
        skipped += 1
    word, following = (*words[skipped:], "")[:2]
    is_compound = "-" in word and not word.startswith("re-")  # Plant-based
    if (
        is_compound
        or word in known["other"]
        or (word in known["auxiliary"] and following in known["subject"])
    ):
        return ""
    if word == "is":
        return "" if skipped else "i am"
    if word in known["participle"]:
        return "i have"
    if word in known["adjective"] or word.endswith(("ful", "less", "ous", "ish")):
        # Before a noun ("Bad flood in town") an adjective describes that noun.
        predicate = not following or following in known["linking"] or following in known["adverb"]
        return "i am" if predicate else ""
    if word in known["past"] or (len(word) > 3 and word.endswith("ed") and not word.endswith("eed")):
        return "i"
    if word in known["continuous"] or (len(word) > 4 and word.endswith(("ing", "in'"))):
        return "" if following in known["auxiliary"] else "i am"
    return ""
