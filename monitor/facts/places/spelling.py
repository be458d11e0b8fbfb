"""One key for all the ways in which people type a name."""

import re
import unicodedata
from importlib.resources import files

DATA = files("monitor") / "data" / "places"

_NOT_LETTERS = re.compile(r"[\W_ʻʼʾʿ]+")
# Unicode does not take these apart into a letter and an accent.
_WHOLE_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "ə": "e", "æ": "ae", "œ": "oe", "þ": "th"}
)


def key(name: str) -> str:
    """The name without case, accents, spaces or punctuation, much as in a hashtag.

    >>> key("São José"), key("#SaoJose")
    ('saojose', 'saojose')
    """
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).casefold().translate(_WHOLE_LETTERS)
    return _NOT_LETTERS.sub("", name).lower()


def read_list(file: str) -> list[tuple[str, list[str]]]:
    """The lines `head: one, two` of a list in the data folder."""
    lines = (DATA / file).read_text(encoding="utf-8").splitlines()
    pairs = [line.split(": ") for line in lines if line and not line.startswith("#")]
    return [(head, items.split(", ")) for head, items in pairs]
