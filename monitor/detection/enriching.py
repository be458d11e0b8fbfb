"""Judging texts and giving the results their facts, from one encoding."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

import structlog

from monitor.detection.batch import Serving, isolating, judge_batch
from monitor.detection.parts import in_parts
from monitor.detection.placing import Placer
from monitor.detection.result import Result
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.facts.fact import Fact, Kind
from monitor.facts.vocabulary import read_vocabulary
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.detection.extraction import Extractor
    from monitor.detection.featurizer import Featurizer
    from monitor.encoder.token_vectors import TokenVectors

log = structlog.get_logger()

# A long list of towns must not make an alert too large for the broker.
MOST_FACTS = 100


class Enricher:
    def __init__(self, extractor: "Extractor", settings: Settings, tasks: Mapping[str, Task]) -> None:
        self._extractor = extractor
        self._without_tagger: set[str] = set()
        self._placer = Placer(settings.places, tasks)
        self._kinds = {
            name: kinds_for(task, settings.privacy.aggregate_tasks) for name, task in tasks.items()
        }

    @classmethod
    def open(cls, featurizer: "Featurizer", settings: Settings, tasks: Mapping[str, Task]) -> Self | None:
        """None, with a warning, if the tagger's encoder cannot be had. Raises UserError for a bad setting."""
        from monitor.detection.extraction import Extractor

        vocabulary = read_vocabulary(settings.facts.reaction_terms)
        try:
            extractor = Extractor(featurizer, tasks.values(), vocabulary)
        except UserError as error:
            log.warning(f"Alerts will have no facts. {error}")
            return None
        return cls(extractor, settings, tasks)

    def judge(self, texts: Sequence[str], servings: Sequence[Serving], language: str) -> list[list[Result]]:
        """As `judge_batch`, for texts in one language. A post keeps its results if its facts fail."""
        return [results for part in in_parts(texts) for results in self._judge(part, servings, language)]

    def warm_up(self, text: str, language: str) -> None:
        """Loads the tagger, words and places that this language's first alert would wait for."""
        if tokens := self._tokens(language):
            self._extractor([text], tokens, language)

    def _tokens(self, language: str) -> "TokenVectors | None":
        """None, with one warning, if the language's tagger cannot have its encoder."""
        try:
            return None if language in self._without_tagger else self._extractor.token_vectors(language)
        except UserError as error:
            self._without_tagger.add(language)
            log.warning(f"Alerts in the language {language} will have no facts. {error}")
            return None

    def _judge(self, texts: Sequence[str], servings: Sequence[Serving], language: str) -> list[list[Result]]:
        if not (tokens := self._tokens(language)):
            return judge_batch(texts, servings)
        found = judge_batch(texts, servings, tokens)

        def enriched(places: Sequence[int]) -> list[list[Result]]:
            facts = self._extractor([texts[at] for at in places], tokens, language)
            return [self._with(own, texts[at], found[at]) for at, own in zip(places, facts, strict=True)]

        wanted = [at for at, results in enumerate(found) if any(map(self._placer.has_facts, results))]
        for at, results in zip(wanted, isolating(enriched, wanted), strict=True):
            if isinstance(results, Exception):
                log.warning("a post's facts could not be read", error=type(results).__name__)
            else:
                found[at] = results
        return found

    def _with(self, facts: Sequence[Fact], text: str, results: Sequence[Result]) -> list[Result]:
        stated = []
        for result in results:
            kinds = self._kinds[result.task] if self._placer.has_facts(result) else ()
            own = tuple(fact for fact in facts if fact.kind in kinds)
            stated.append(replace(result, facts=own[:MOST_FACTS]))
        return self._placer.by_text(text, stated)


def kinds_for(task: Task, aggregate_tasks: Collection[str]) -> set[Kind]:
    """The kinds of fact that a task's results carry.

    One task's alert must not tell what aggregate mode hides of another. So only a health task speaks of
    health, and it leaves out the reactions if `adr` is hidden, and the symptoms if `symptoms` is.
    """
    kinds: set[Kind] = {"place", "toll"}
    hidden = () if task.is_aggregate_among(aggregate_tasks) else aggregate_tasks
    if task.health and "adr" not in hidden:
        kinds.add("reaction")
    if task.health and "symptoms" not in hidden and "phm" not in hidden:
        kinds.add("symptom")
    return kinds
