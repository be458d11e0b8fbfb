"""The terms under which a post is counted."""

from collections.abc import Iterable, Mapping

from monitor.concepts.keywords import PolyglotFinder
from monitor.concepts.lexicon import load_lexicon, syndromes_of, word_classes
from monitor.detection.task import Task, languages_of

# The terms of the hazard list that name no hazard. They are often the evidence of a casualty report, and
# would split one earthquake's reports five ways.
HARMS = frozenset({"casualties", "disaster", "evacuation", "injuries", "missing people", "rescue"})


class Terms:
    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self._finders = {
            name: PolyglotFinder({language: task.keywords_in(language) for language in languages_of([task])})
            for name, task in tasks.items()
            if watches_hazards(task)
        }
        symptoms = set(load_lexicon("symptoms"))
        self._with_syndromes = {
            (name, concept)
            for name, task in tasks.items()
            for concept, keywords in task.keywords.items()
            if symptoms <= set(keywords)
        }

    def of(self, task: str, text: str, evidence: Iterable[tuple[str, str | None]]) -> list[str]:
        """Given concepts and terms: the terms of the first concept that has any, then their syndromes.

        A harm gives way to a hazard: those of the evidence, else the first that the text names.
        """
        named = [(concept, term) for concept, term in evidence if term]
        terms = [term for concept, term in named if concept == named[0][0]]
        if task in self._finders and terms:
            hazards = [term for term in terms if term not in HARMS]
            terms = hazards or self._first_hazard(task, text) or terms[:1]
        if named and (task, named[0][0]) in self._with_syndromes:
            terms += [syndrome for term in terms for syndrome in syndromes_of(term)]
        return list(dict.fromkeys(terms))

    def has_hazards(self, task: str) -> bool:
        return task in self._finders

    def _first_hazard(self, task: str, text: str) -> list[str]:
        """Of the language in which the text has most keywords."""
        named = (each.term for each in max(self._finders[task].find(text).values(), key=len, default=[]))
        return [term for term in named if term and term not in HARMS][:1]


def watches_hazards(task: Task) -> bool:
    """Such a task counts the posts that only mention a hazard too."""
    return any(keyword.term in HARMS for keywords in task.keywords.values() for keyword in keywords)


def overlapping(term: str) -> set[str]:
    """The other terms that rise with it: a symptom's syndromes, or a syndrome's symptoms and theirs."""
    symptoms = {term, *word_classes("syndromes").get(term, ())}
    return symptoms.union(*map(syndromes_of, symptoms)) - {term}
