"""The folders in monitor/data/languages, one for each shipped language, and the lists in them."""

from functools import cache
from importlib.resources import files
from pathlib import Path

# The language whose words name the canonical terms, and whose drug names serve in every other.
BASE_LANGUAGE = "en"

_ROOT = Path(str(files("monitor"))) / "data" / "languages"


def language_folder(language: str = BASE_LANGUAGE) -> Path:
    """Where a language's words and examples are. It exists only for a shipped language."""
    return _ROOT / language


@cache
def shipped_languages() -> tuple[str, ...]:
    """The languages that have a folder, the base language first."""
    others = (folder.name for folder in _ROOT.iterdir() if folder.is_dir() and folder.name != BASE_LANGUAGE)
    return (BASE_LANGUAGE, *sorted(others))


def shipped_or_base(language: str | None) -> str:
    """The language whose lists serve for a post in this one."""
    return language if language and language in shipped_languages() else BASE_LANGUAGE


def read_entries(name: str, language: str) -> dict[str, tuple[str, ...]]:
    """A list's words by head; none if the language has no such list.

    A line is `head`, `head: word, word` or a # comment, and a head may recur.
    """
    path = language_folder(language) / f"{name}.txt"
    entries: dict[str, tuple[str, ...]] = {}
    for line in path.read_text(encoding="utf-8").splitlines() if path.is_file() else ():
        if line and not line.startswith("#"):
            head, _, words = line.partition(": ")
            entries[head] = entries.get(head, ()) + (tuple(words.split(", ")) if words else ())
    return entries
