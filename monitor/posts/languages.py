"""The language that a post's mark stands for."""

import re

# X's codes for posts of only links, hashtags, mentions or emoji, and for "undetermined".
NO_LANGUAGE = frozenset({"und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"})
# X still marks Hebrew and Indonesian with their withdrawn codes.
_USUAL_CODES = {"eng": "en", "iw": "he", "in": "id"}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")


def language_of(tag: str | None) -> str | None:
    """`en` for en, EN-us, en_GB and eng. None for what is no tag, such as "English", or names no language."""
    found = _TAG.fullmatch((tag or "").strip().lower())
    if not found or found[1] in NO_LANGUAGE:
        return None
    return _USUAL_CODES.get(found[1], found[1])
