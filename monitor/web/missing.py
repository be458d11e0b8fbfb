"""What a task misses, for the page, and the answers to its suggestions. It blocks, and raises UserError."""

from typing import Any

from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.detection.accepted import rulings
from monitor.misses.findings import Suggestion, add_up
from monitor.misses.ruling import rule
from monitor.misses.stored import StoredSurveys
from monitor.retraining.learner import Learner
from monitor.store.state import State
from monitor.web import asks

Json = dict[str, Any]


class Rule(asks.OneTask):
    """With neither true nor false for `accepted`, an earlier answer is taken back."""

    word: asks.Words
    concept: asks.Words | None = None
    accepted: bool | None = None


class Missing:
    def __init__(self, state: State, learner: Learner) -> None:
        self._settings = learner.stores.settings
        self._surveys = StoredSurveys(self._settings, state)
        self._learner = learner
        self._stores = learner.stores

    def findings(self, ask: asks.OneTask) -> Json:
        task = ask.served(self._learner.detector)
        surveys, ruled = self._surveys.of(task.name), rulings(self._stores.registry.store, task.name)
        findings = add_up(task, surveys, [ruling.word for ruling in ruled])
        return vars(findings) | {
            "suggestions": list(map(self._marked, findings.suggestions)),
            "since": surveys[0].at if surveys else None,
            "sampling": bool(self._settings.retraining.enabled and self._settings.misses.sample_per_minute),
            "rulings": ruled,
        }

    def rule(self, ask: Rule) -> Json:
        rule(self._stores, ask.served(self._learner.detector), ask.word, ask.accepted, ask.concept)
        self._learner.serving.update()
        return self.findings(ask)

    def _marked(self, suggestion: Suggestion) -> Json:
        def example(text: str) -> Json:
            language = self._learner.detector.language(text)
            finder = KeywordFinder({suggestion.concept: [Keyword(suggestion.word)]}, language)
            return {"text": text, "lang": language, "evidence": finder.find(text)}

        return vars(suggestion) | {"examples": list(map(example, suggestion.examples))}
