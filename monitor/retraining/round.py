"""One round: a candidate from people's labels and the pool, put before the gate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.learning.comparison import FEWEST, rarer_side
from monitor.learning.gate import CANDIDATE, SERVING
from monitor.retraining.apart import Progress
from monitor.retraining.assessment import assessed
from monitor.retraining.exam import Exam, Paper
from monitor.retraining.gatekeeping import BASELINE, TOO_FEW, Finding, gate, swapped
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by, signature, with_lineage, with_outside_teacher
from monitor.settings import Settings
from monitor.training.examples import Example, shipped_examples

MOST_EXAMPLES = 300
# The training's budget of work is made for a round of this length, and shrinks with a shorter one.
USUAL_MINUTES = 15
# The share of that budget for a second candidate, from the labels alone.
SECOND_TRY = 0.25
# With no new labels, a new version has to judge at least this share of the pool otherwise.
LEAST_CHANGE = 0.005


@dataclass(frozen=True)
class Round:
    """All that a round needs, so that another process can run it.

    `baseline` is the last model that no round made. `answers` are an outside teacher's, for some of `pool`.
    """

    settings: Settings
    task: Task
    serving: Model
    baseline: Model
    lessons: Sequence[Lesson]
    pool: Sequence[str]
    answers: Mapping[str, int] = field(default_factory=dict)
    checkpoints: Path | None = None

    @property
    def has_new_labels(self) -> bool:
        return bool(self.lessons) and signature(self.lessons) != seen_by(self.serving).labels

    @property
    def uses_pool(self) -> bool:
        return self.task.method == "co-decomp" and len(self.pool) >= self.settings.retraining.min_pool

    def on_one_core(self) -> "Round":
        encoder = self.settings.encoder.model_copy(update={"threads": 1})
        return replace(self, settings=self.settings.model_copy(update={"encoder": encoder}))

    def pointless(self) -> Finding | None:
        """Why it need not start, if that is plain."""
        if not (self.has_new_labels or self.uses_pool):
            needed = self.settings.retraining.min_pool
            why = f"the pool has {len(self.pool)} different posts of the {needed} needed"
            why = why if self.task.method == "co-decomp" else f"{self.task.method} learns from labels alone"
            return Finding("nothing_to_learn", f"There are no new labels, and {why}.")
        negative = np.array([lesson.label.label == self.task.classes[-1] for lesson in self.lessons], int)
        if not self.task.starter and rarer_side(negative, 1) < FEWEST:
            return Finding("no_exam", TOO_FEW)
        return None

    def run(self, progress: Progress) -> Finding:
        """A candidate starts afresh, never from the serving model, so no pseudo-label outlives its round."""
        progress("examining the serving model", 0)
        exam = Exam(self.settings, self.task, self.lessons, self.pool, self._examples())
        rivals = dict.fromkeys((SERVING, BASELINE), exam.sit(self.serving))
        if self.baseline.version != self.serving.version:
            rivals[BASELINE] = exam.sit(self.baseline, traffic=False)
        if doubt := swapped(exam, self.serving, self.baseline.name, rivals[BASELINE]):
            return doubt
        finding = self._try(exam, rivals, progress) if self.uses_pool else None
        if finding and (finding.model or not self.has_new_labels):
            return finding
        # What the pool spoils must not cost the labels their effect.
        return replace(self, pool=(), answers={})._try(exam, rivals, progress, SECOND_TRY if finding else 1)

    def _examples(self) -> list[Example]:
        """The starter's, which no model is trained on."""
        held = [example for example in shipped_examples(self.task) if example.held_out]
        return [held[at] for at in np.random.default_rng(0).permutation(len(held))[:MOST_EXAMPLES]]

    def _try(self, exam: Exam, rivals: dict[str, Paper], progress: Progress, share: float = 1) -> Finding:
        from monitor.training.learn import ROUND_SECONDS, learn

        try:
            learned = learn(
                self.settings,
                self.task,
                [lesson.label for lesson in self.lessons],
                self.pool,
                like=self.serving,
                answers=self.answers,
                folds=exam.folds,
                seconds=share * ROUND_SECONDS * min(1, self.settings.retraining.max_minutes / USUAL_MINUTES),
                progress=progress,
                checkpoints=self.checkpoints,
            )
        except UserError as error:
            return Finding("no_exam", str(error))
        progress("examining the candidate", 0)
        model = with_lineage(
            learned.model, seen_by(self.serving), made_by="round", baseline=self.baseline.version
        )
        model = with_outside_teacher(model, self.settings, self.answers)
        paper = exam.sit(model, learned.held_out)
        if not self.has_new_labels and np.mean(paper.traffic != rivals[SERVING].traffic) < LEAST_CHANGE:
            return Finding("no_change", "The candidate judges the pool as the serving model does.")
        model = assessed(exam, model, paper, (self.serving.name, rivals[SERVING]))
        return gate(exam, model, {CANDIDATE: paper, **rivals})
