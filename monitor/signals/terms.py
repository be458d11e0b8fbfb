"""The term under which a post is counted."""

from collections.abc import Iterable, Mapping

from monitor.concepts.keywords import KeywordFinder
from monitor.detection.task import Task

# The terms of the hazard list that name no hazard. They are often the evidence of a casualty report, and
# would split one earthquake's reports five ways.
HARMS = frozenset({"casualties", "disaster", "evacuation", "injuries", "missing people", "rescue"})


class Terms:
    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self._finders = {
            name: KeywordFinder(task.keywords)
            for name, task in tasks.items()
            if any(keyword.term in HARMS for keywords in task.keywords.values() for keyword in keywords)
        }

    def of(self, task: str, text: str, evidence: Iterable[str | None]) -> str | None:
        """The evidence's first term. If that is only a harm, the first hazard that the text names."""
        term = next(filter(None, evidence), None)
        if term in HARMS and task in self._finders:
            named = (mention.term for mention in self._finders[task].find(text))
            return next((each for each in named if each not in HARMS), term)
        return term
