"""The language that a post's mark stands for."""

import re
from functools import lru_cache

from monitor.posts import local_words
from monitor.posts.fields import optional

# X's codes for posts of only links, hashtags, mentions or emoji, and those for "undetermined" or "several".
NO_LANGUAGE = frozenset({"und", "unk", "mul", "zxx", "art", "qam", "qct", "qht", "qme", "qst"})
# X still marks Hebrew and Indonesian with their withdrawn codes.
_USUAL_CODES = {"iw": "he", "in": "id"}
# Phones know Filipino and Norwegian by other codes than X and the language detector do.
_USUAL_CODES |= {"fil": "tl", "nb": "no"}
_USUAL_CODES |= {"eng": "en", "spa": "es", "fra": "fr", "fre": "fr", "deu": "de", "ger": "de", "por": "pt"}
# Media monitors write the name.
_NAMES = {
    "arabic": "ar",
    "bengali": "bn",
    "chinese": "zh",
    "czech": "cs",
    "danish": "da",
    "dutch": "nl",
    "english": "en",
    "finnish": "fi",
    "french": "fr",
    "german": "de",
    "greek": "el",
    "hebrew": "he",
    "hindi": "hi",
    "indonesian": "id",
    "italian": "it",
    "japanese": "ja",
    "korean": "ko",
    "malay": "ms",
    "norwegian": "no",
    "persian": "fa",
    "polish": "pl",
    "portuguese": "pt",
    "romanian": "ro",
    "russian": "ru",
    "spanish": "es",
    "swahili": "sw",
    "swedish": "sv",
    "tagalog": "tl",
    "thai": "th",
    "turkish": "tr",
    "ukrainian": "uk",
    "urdu": "ur",
    "vietnamese": "vi",
} | local_words.LANGUAGES
_TAG = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")


@lru_cache(maxsize=256)
def language_of(tag: str | None) -> str | None:
    """`en` for en, EN-us, en_GB and eng. None for what is no tag, such as "English", or names no language."""
    found = _TAG.fullmatch((tag or "").strip().lower())
    if not found or found[1] in NO_LANGUAGE:
        return None
    return _USUAL_CODES.get(found[1], found[1])


def tag_among(marks: object) -> str | None:
    """The tag in a mark, a language's name or a list. Of several, English, which the built-in tasks read."""
    listed = marks if isinstance(marks, list) else [marks]
    tags = [_NAMES.get(mark.partition(" ")[0].lower(), mark) for mark in filter(None, map(optional, listed))]
    tags = [tag for tag in tags if language_of(tag)]
    return next((tag for tag in tags if language_of(tag) == "en"), tags[0] if tags else None)
