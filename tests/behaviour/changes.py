"""Changes to a post that must not change its answer. One that does not apply returns the post as it was."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from random import Random
from string import ascii_letters

# Unicode's unbroken alphabets, A to Z and then a to z: bold, bold script, sans-serif italic, monospace.
_ALPHABETS = (0x1D400, 0x1D4D0, 0x1D608, 0x1D670)


def swap(text: str, words: Sequence[str], random: Random) -> str:
    """Puts another of the words in the place of one."""
    return _replace_one(text, words, lambda old: random.choice([word for word in words if word != old]))


def misspell(text: str, words: Sequence[str], random: Random) -> str:
    """Turns round two neighbouring letters in one of the words."""

    def slip(word: str) -> str:
        at = random.randrange(1, len(word) - 1)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]

    return _replace_one(text, words, slip)


def append(text: str, words: Sequence[str], random: Random) -> str:
    return f"{text} {random.choice(words)}"


def case(text: str, words: Sequence[str], random: Random) -> str:
    return random.choice([text.upper(), text.lower(), re.sub(r"(?<!\S)\w", lambda it: it[0].upper(), text)])


def style(text: str, words: Sequence[str], random: Random) -> str:
    first = random.choice(_ALPHABETS)
    return text.translate({ord(letter): first + at for at, letter in enumerate(sorted(ascii_letters))})


def unaccent(text: str, words: Sequence[str], random: Random) -> str:
    """As typed on an English keyboard. A word such as `ä=ae` says what is typed for a letter."""
    typed = text.translate(str.maketrans(dict(word.split("=") for word in words)))
    return "".join(each for each in unicodedata.normalize("NFD", typed) if not unicodedata.combining(each))


def _replace_one(text: str, words: Sequence[str], replacement: Callable[[str], str]) -> str:
    return re.sub(rf"\b({'|'.join(words)})\b", lambda found: replacement(found[0]), text, count=1)


CHANGES = {change.__name__: change for change in (swap, misspell, append, case, style, unaccent)}
