"""The terms behind what a user types, in any of the languages that the tasks watch."""

from collections.abc import Collection, Mapping

from monitor.concepts.keywords import PolyglotFinder, Sets
from monitor.concepts.mention import Mention
from monitor.detection.task import Task, languages_of
from monitor.language_folders import BASE_LANGUAGE


class Synonyms:
    """Knows the tasks' keywords, and further sets by language. English is known whatever they watch."""

    def __init__(self, tasks: Collection[Task], further: Mapping[str, Sets] | None = None) -> None:
        further = further or {}
        sets = {
            language: dict(further.get(language, {})) for language in (BASE_LANGUAGE, *languages_of(tasks))
        }
        for task in tasks:
            for language in (BASE_LANGUAGE, *languages_of([task])):
                sets[language] |= {
                    task.sets[name]: words for name, words in task.keywords_in(language).items()
                }
        self._finder = PolyglotFinder(sets)

    def find(self, text: str) -> list[Mention]:
        """The mentions in every language, the English ones first."""
        return [mention for found in self._finder.find(text).values() for mention in found]

    def terms(self, typed: str) -> list[str]:
        """The terms of which all of it is a form."""
        whole = (each for each in self.find(typed) if each.end - each.start == len(typed))
        return list(dict.fromkeys(each.term for each in whole if each.term))
