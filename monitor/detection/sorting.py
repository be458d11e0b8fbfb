"""Which texts hold a keyword in any watched language, and which language each of those is in."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from monitor.concepts.identifying import identify
from monitor.concepts.keywords import PolyglotFinder
from monitor.concepts.mention import Mention
from monitor.detection.reading import keyword_sets
from monitor.detection.task import ANY_OTHER, Task, languages_of
from monitor.language_folders import BASE_LANGUAGE


class Sorter:
    """Looks for each task's words in that task's languages, in one pass over a text.

    A `hint` is the language of a post's tag. A language that is found may be one that no task watches. But
    nobody knows the language of a task file's words unless it or the setting says, so a post that holds one
    is read as English rather than skipped, unless it is tagged as another language.
    """

    def __init__(self, tasks: Collection[Task]) -> None:
        languages = languages_of(tasks)
        self._watched = _named(languages)
        self._unstated = {
            task.sets[concept]
            for task in tasks
            if task.follows_setting and not task.multilingual
            for concept in task.keywords.keys() - task.lists.keys()
        }
        self._finder = PolyglotFinder(
            {each: keyword_sets((task for task in tasks if task.covers(each)), each) for each in languages}
        )

    def has_keyword(self, text: str) -> bool:
        return bool(self._finder.find(text))

    def sort(self, text: str, hint: str | None = None) -> str | None:
        """The language of a text that holds a keyword. No time is spent on that of any other."""
        holding = self._finder.find(text)
        return self._identify(text, hint, holding) if holding else None

    def language(self, text: str, hint: str | None = None) -> str:
        """That of any text."""
        return self._identify(text, hint, self._finder.find(text))

    def keywords(self, text: str, hint: str | None = None) -> list[Mention]:
        """Those of the text's own language."""
        holding = self._finder.find(text)
        return holding.get(self._identify(text, hint, holding)) or holding.get(ANY_OTHER, [])

    def _identify(self, text: str, hint: str | None, holding: Mapping[str, Sequence[Mention]]) -> str:
        found = identify(text, hint, self._watched, _named(holding) or self._watched)
        unstated = any(each.concept in self._unstated for each in holding.get(BASE_LANGUAGE, ()))
        may_be_english = unstated and hint in (None, BASE_LANGUAGE)
        return BASE_LANGUAGE if may_be_english and found not in self._watched else found


def _named(languages: Iterable[str]) -> tuple[str, ...]:
    return tuple(language for language in languages if language != ANY_OTHER)
