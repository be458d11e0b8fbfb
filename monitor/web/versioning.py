"""The page's models: a task's versions and rounds, and which serves. It blocks, and raises UserError."""

from typing import Annotated, Any, Literal

from pydantic import Field

from monitor.retraining.learner import Learner
from monitor.web import asks

Json = dict[str, Any]


class Change(asks.OneTask):
    action: Literal["rollback", "pin", "resume"]
    version: Annotated[int, Field(ge=0, lt=10**9)] | None = None


class Versioning:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._detector = learner.detector
        self._stores = learner.stores

    def models(self, ask: asks.OneTask) -> Json:
        task = ask.served(self._detector).name
        serving, problem = self._detector.models[task], self._learner.serving.problems.get(task)
        threshold, warning = self._detector.aim(serving)
        return {
            **self._stores.registry.describe(task, serving.version if problem else None),
            **self._stores.counts(task),
            "problem": problem,
            "held": bool(self._stores.versions.held(task)),
            "rounds": self._learner.rounds.status(task),
            "decisions": self._stores.registry.decisions(task),
            "threshold": threshold,
            "warning": warning,
        }

    def change(self, ask: Change) -> Json:
        task = ask.among(self._detector.tasks).name
        if ask.action == "resume":
            self._stores.versions.resume(task)
        elif ask.action == "pin":
            self._stores.versions.pin(task, ask.version)
        else:
            self._stores.versions.rollback(task, ask.version)
        return self.models(ask)
