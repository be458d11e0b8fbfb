"""What an alert can be found by: its words, and tags for its terms, reactions and place.

A search scans a signature of each alert's keys (a Bloom filter), and reads only the alerts that may match.
SQLite's full-text index would be simpler, but it keeps a deleted post's words until it is next merged.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.detection.alert import Alert, terms_of
from monitor.language_folders import shipped_or_base
from monitor.posts.languages import language_of

# Stored signatures depend on all of these.
_COLUMNS, _BITS, _BITS_A_KEY = 8, 63, 4
# A word this long also finds the words that begin with it.
STEM = 4

_ACCENT = re.compile("[\u0300-\u036f\ufe0f]")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+|[^\w\s.,;:!?'\"`‘’“”()\[\]/#@&*–—-]")


def words_in(text: str) -> list[str]:
    """Without case, accents or punctuation. An emoji is a word, as is a letter of a script without spaces."""
    return _TOKEN.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def tag(kind: str, name: str) -> str:
    return f"{kind}:{' '.join(words_in(name))}"


def tags_of(alert: Alert) -> set[str]:
    facts, place = alert.get("facts", ()), alert.get("place", {})
    reactions = [each for each in facts if each["kind"] == "reaction"]
    terms = terms_of(alert)
    if not _hazards().isdisjoint(terms):  # In "two killed in the quake", the evidence may be the harm alone.
        finder = _hazard_finder(shipped_or_base(language_of(alert["post"].get("lang"))))
        terms += [each.term for each in finder.find(alert["post"]["text"]) if each.term]
    terms += [each["text"] for each in alert["evidence"] if each.get("term")]
    terms += [each["drug"] for each in reactions if "drug" in each]
    return {
        *(tag("term", term) for term in terms),
        *(tag("reaction", each[name]) for each in reactions for name in ("term", "text") if name in each),
        *(tag("place", place[name]) for name in ("name", "region", "country") if name in place),
    }


def signature(words: Iterable[str], tags: Iterable[str]) -> list[int]:
    """One number for each of the columns b0 to b7."""
    bits = 0
    for word in words:
        bits |= _bits(word[:STEM]) | _bits(word[: STEM + 1]) | _bits(word[: STEM + 2])
    for each in tags:
        bits |= _bits(each)
    return [bits >> (_BITS * column) & (2**_BITS - 1) for column in range(_COLUMNS)]


@lru_cache(2**15)
def _bits(key: str) -> int:
    digest = hashlib.blake2b(key.encode(errors="replace"), digest_size=2 * _BITS_A_KEY).digest()
    places = {int.from_bytes(digest[at : at + 2]) % (_COLUMNS * _BITS) for at in range(0, len(digest), 2)}
    return sum(1 << place for place in places)


@cache
def _hazards() -> frozenset[str]:
    return frozenset(each.term for each in load_lexicon("hazards"))


@cache
def _hazard_finder(language: str) -> KeywordFinder:
    return KeywordFinder({"hazard": load_lexicon("hazards", language)}, language)
