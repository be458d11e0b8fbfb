"""Finding the people a post mentions, by the weak rules of Karisani et al., section 4.4."""

import re
from collections.abc import Iterator
from functools import cache

from monitor.concepts.lexicon import word_classes
from monitor.concepts.markup import MARKUP
from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.subjects import implied_subjects

# A word stops before the ending of a contraction or possessive: I|'m, mom|'s, but O'Neil.
_TOKEN = re.compile(
    rf"{MARKUP.pattern}|(?P<word>(?:[OD]['’](?=[A-Z])|[Yy]['’](?=all))?\w++)(?:['’ʼ´`][A-Za-z]{{1,2}}\b)?"
)
_LONGEST_NAME = 3


def find_people(text: str) -> list[Mention]:
    """Pronouns but "it", handles, names, person words and implied subjects, in text order.

    >>> [(mention.start, mention.end, mention.implied) for mention in find_people("Got flu from my son")]
    [(0, 0, 'i'), (13, 15, ''), (16, 19, '')]
    """
    named = [Mention(PERSON, start, end) for start, end in _spans(text)]
    starts = {mention.start for mention in named}
    implied = [mention for mention in implied_subjects(text) if mention.start not in starts]
    return sorted(named + implied, key=lambda mention: mention.start)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    known = word_classes("people")
    tokens = list(_TOKEN.finditer(text))
    covered = 0
    for index, token in enumerate(tokens):
        word = token["word"]
        if token.start() < covered:
            continue
        if token["handle"]:
            yield token.span()
        elif word:
            lower = word.lower().replace("’", "'")
            if lower in known["pronoun"]:
                if _is_pronoun(text, token):
                    yield token.span("word")
            elif lower in known["contraction"]:
                if word not in ("IM", "IMA") or text.isupper():
                    yield token.span("word")
            elif word[0].isupper() and (end := _name_end(text, tokens[index : index + _LONGEST_NAME])):
                covered = end
                yield token.start(), end
            elif lower in _person_words():
                yield token.span("word")


def _is_pronoun(text: str, token: re.Match[str]) -> bool:
    """False for look-alikes: the US, U.S., i.e., I-95."""
    start, end = token.span("word")
    if token["word"] == "US":
        return text[max(start - 4, 0) : start].isupper() and text[start - 4 : start] != "THE "
    after = text[end : end + 3]
    return end - start > 1 or not re.match(r"\.[A-Za-z]\b|-\w", after)


def _name_end(text: str, tokens: list[re.Match[str]]) -> int:
    """Where the name that starts with the first of these tokens ends, or 0 if it starts none."""
    first = tokens[0]["word"].lower()
    names = word_classes("names")
    is_title = first in word_classes("people")["title"]
    if not is_title and first not in names["name"] and first not in names["ambiguous"]:
        return 0
    end = alone = tokens[0].end("word")
    for token in tokens[1:]:
        word, gap = token["word"], text[end : token.start()]
        if not word or not (
            gap in (" ", "-") or (gap == ". " and end == alone and is_title and len(first) < 5)
        ):
            break
        if not word[0].isupper() or word.isupper() != tokens[0]["word"].isupper() or len(word) < 2:
            break
        if word.lower() in names["place"]:
            return 0
        if word.lower() in names["common"]:
            break
        end = token.end("word")
    return end if end > alone or (first in names["name"] and not is_title) else 0


@cache
def _person_words() -> frozenset[str]:
    known = word_classes("people")
    plurals = {
        word[:-1] + "ies" if re.search(r"[^aeiou]y$", word) else word + ("es" if word[-1] in "sxh" else "s")
        for word in known["person"]
    }
    return known["person"] | known["group"] | plurals
