"""The parts of a post that are not prose: links, handles, HTML entities and hashtags.

Every repeat in these patterns is bounded or cannot backtrack, so a scan takes linear time.
"""

import re
from collections.abc import Iterator

_PATH = r"[^\s<>\"“”\u3000-\u9fff]*[^\s<>\"“”\u3000-\u9fff.,;:!?)]"
_HOST = r"(?:[A-Za-z0-9-]{1,63}+\.){1,5}"
_ENDING = r"(?:com|org|net|gov|edu|social|io|co\.uk)\b"

LINK = (
    rf"(?i:https?://)(?:{_PATH})?"
    r"|(?<![\w.-])(?=[A-Za-z0-9-]++\.\S)"  # The look ahead only saves time: most words end here.
    rf"(?:(?i:www\.){_PATH}|{_HOST}(?:{_ENDING}(?:/{_PATH})?|[a-z]{{2}}/{_PATH}))"
)
# @name on X, @name@host on Mastodon, @name.host on Bluesky.
HANDLE = (
    r"(?:(?<![A-Za-z0-9])|(?<=\b[Rr][Tt]))@"
    rf"(?:{_HOST}{_ENDING}|[A-Za-z0-9_]++(?:@{_HOST}[A-Za-z]++)?)"
)
ENTITY = r"&(?:amp;){0,3}(?:[A-Za-z]{2,8}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
HASHTAG = r"(?<!&)[#＃]\w++"

MARKUP = re.compile(rf"(?P<link>{LINK})|(?P<handle>{HANDLE})|(?P<entity>{ENTITY})|(?P<hashtag>{HASHTAG})")
# Each kind holds one of these signs, and no space.
_SIGN = re.compile(r"[@&#＃:.]\S++")


def find_markup(text: str) -> Iterator[re.Match[str]]:
    """As `MARKUP.finditer`, but several times as fast, since it passes over the words that hold no sign."""
    done = 0
    for sign in _SIGN.finditer(text):
        start, done = max(done, text.rfind(" ", done, sign.start())), sign.end()
        yield from MARKUP.finditer(text, start, done)


def is_hump(text: str, at: int) -> bool:
    """Whether letter case starts a new word at this offset, as in Nepal|Quake and UK|Floods."""
    if not 0 < at < len(text) or not text[at].isupper():
        return False
    if text[at - 1].islower():
        return True
    following = text[at + 1 : at + 3]
    plural = following[:1] == "s" and not following[1:].islower()  # SSRIs
    return text[at - 1].isupper() and following[:1].islower() and not plural
