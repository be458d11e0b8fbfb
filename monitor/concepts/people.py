"""Finding the people a post mentions, by the weak rules of Karisani et al., section 4.4."""

import re
from collections.abc import Iterator
from functools import cache, partial

from monitor.concepts.lettering import find_in_plain_letters
from monitor.concepts.lexicon import word_classes
from monitor.concepts.listed_people import listed_people
from monitor.concepts.markup import MARKUP
from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.subjects import implied_subjects
from monitor.language_folders import BASE_LANGUAGE

# A word stops before the ending of a contraction or possessive: I|'m, mom|'s, but O'Neil.
_TOKEN = re.compile(
    rf"{MARKUP.pattern}|(?P<word>(?:[OD]['’](?=[A-Z])|[Yy]['’](?=all))?\w++)(?:['’ʼ´`][A-Za-z]{{1,2}}\b)?"
)
_STRETCHED = re.compile(r"me{3,}|yo+u{2,}")
_LONGEST_NAME = 3
_LONGEST_ABBREVIATION = 4


def find_people(text: str, language: str = BASE_LANGUAGE) -> list[Mention]:
    """Pronouns but "it", handles, names, person words and implied subjects, in text order.

    Those rules are the base language's. Another has handles and the words of its people.txt.

    >>> [(mention.start, mention.end, mention.implied) for mention in find_people("Got flu from my son")]
    [(0, 0, 'i'), (13, 15, ''), (16, 19, '')]
    """
    find = _people if language == BASE_LANGUAGE else partial(listed_people, language=language)
    return find_in_plain_letters(text, find)


def _people(text: str) -> list[Mention]:
    named = [Mention(PERSON, start, end) for start, end in _spans(text)]
    starts = {mention.start for mention in named}
    implied = [mention for mention in implied_subjects(text) if mention.start not in starts]
    return sorted(named + implied, key=lambda mention: mention.start)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    known = word_classes("people")
    names = word_classes("names")["name"]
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
            elif word[0].isupper() and (end := _name_end(text, tokens, index)):
                covered = end
                yield token.start(), end
            elif lower in person_words() or word in names or _STRETCHED.fullmatch(lower):
                yield token.span("word")


def _is_pronoun(text: str, token: re.Match[str]) -> bool:
    """False for look-alikes: the US, U.S., i.e., I-95."""
    start, end = token.span("word")
    if token["word"] == "US":
        return text[max(start - 4, 0) : start].isupper() and text[start - 4 : start] != "THE "
    after = text[end : end + 3]
    return end - start > 1 or not re.match(r"\.[A-Za-z]\b|-\w", after)


def _name_end(text: str, tokens: list[re.Match[str]], index: int) -> int:
    """Where the name that starts with this capitalised token ends, or 0 if it starts none."""
    names = word_classes("names")
    first = tokens[index]
    lower = first["word"].lower()
    is_title = lower in word_classes("people")["title"]
    if not is_title and lower not in names["name"] and lower not in names["ambiguous"]:
        return 0
    before = tokens[index - 1]["word"] or "" if index else ""
    if before.lower() in names["prefix"]:
        return 0
    end = alone = first.end("word")
    for token in tokens[index + 1 : index + _LONGEST_NAME]:
        word, gap = token["word"] or "", text[end : token.start()]
        abbreviated = gap == ". " and end == alone and is_title and len(lower) <= _LONGEST_ABBREVIATION
        same_case = word[:1].isupper() and word.isupper() == first["word"].isupper() and len(word) > 1
        if not same_case or not (gap in (" ", "-") or abbreviated):
            break
        if word.lower() in names["place"]:
            return 0
        if word.lower() in names["common"]:
            break
        end = token.end("word")
    if end > alone or lower in names["name"]:
        return end
    mid_sentence = before.islower() and tokens[index - 1].end() + 1 == first.start()
    is_name = mid_sentence and first["word"].istitle() and not is_title and before not in names["preposition"]
    return end if is_name else 0


@cache
def person_words() -> frozenset[str]:
    """The words for kin, roles and groups, plurals included."""
    known = word_classes("people")
    plurals = {
        word[:-1] + "ies" if re.search(r"[^aeiou]y$", word) else word + ("es" if word[-1] in "sxh" else "s")
        for word in known["person"]
    }
    return known["person"] | known["group"] | plurals
