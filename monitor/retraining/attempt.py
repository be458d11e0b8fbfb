"""A round's work on one part of a model: a candidate from that part's languages, put before the gate."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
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
from monitor.retraining.lineage import Seen, seen_by, signature, with_lineage, with_outside_teacher
from monitor.retraining.shares import Share
from monitor.settings import Settings
from monitor.training.examples import Example, shipped_examples
from monitor.training.parts import Part

MOST_EXAMPLES = 300
# The training's budget of work is made for a round of this length, and shrinks with a shorter one.
USUAL_MINUTES = 15
# The share of that budget for a second candidate, from the labels alone.
SECOND_TRY = 0.25
# With no new labels, a new version has to judge at least this share of the pool otherwise.
LEAST_CHANGE = 0.005


@dataclass(frozen=True)
class Attempt:
    """`serving` and `baseline` are whole models. The model of a finding is only the part."""

    settings: Settings
    task: Task
    serving: Model
    baseline: Model
    share: Share
    answers: Mapping[str, int]
    checkpoints: Path | None

    @property
    def has_new_labels(self) -> bool:
        return bool(self.share.lessons) and signature(self.share.lessons) != self._seen.labels

    @property
    def uses_pool(self) -> bool:
        return not self._why_no_pool

    def pointless(self) -> Finding | None:
        """Why it need not start, if that is plain."""
        if not (self.has_new_labels or self.uses_pool):
            return Finding("nothing_to_learn", f"There are no new labels, and {self._why_no_pool}.")
        negative = np.array([label.label == self.task.classes[-1] for label in self.share.labels], int)
        if rarer_side(negative, 1) < FEWEST and not self._examples:
            return Finding("no_exam", TOO_FEW)
        return None

    def run(self, progress: Progress, budget: float) -> Finding:
        """With this share of the round's work.

        A candidate starts afresh, never from the serving model, so no pseudo-label outlives its round.
        """
        progress("examining the serving model", 0)
        share = self.share
        exam = Exam(self.settings, self.task, share.lessons, share.posts, self._examples, share.part)
        rivals = dict.fromkeys((SERVING, BASELINE), exam.sit(serving := exam.part_of(self.serving)))
        if self.baseline.version != self.serving.version:
            rivals[BASELINE] = exam.sit(exam.part_of(self.baseline), traffic=False)
        if doubt := swapped(exam, serving, self.baseline.name, rivals[BASELINE]):
            return doubt
        finding = self._try(exam, rivals, progress, budget) if self.uses_pool else None
        if finding and (finding.model or not self.has_new_labels):
            return finding
        # What the pool spoils must not cost the labels their effect.
        alone = replace(self, share=replace(share, posts=()), answers={})
        return alone._try(exam, rivals, progress, budget * (SECOND_TRY if finding else 1))

    @property
    def _like(self) -> Model | None:
        return self.share.part.of(self.task, self.serving)

    @property
    def _seen(self) -> Seen:
        return seen_by(self._like) if self._like else Seen()

    @property
    def _why_no_pool(self) -> str | None:
        own = self.settings.retraining
        if self.task.method != "co-decomp":
            return f"{self.task.method} learns from labels alone"
        has_no_teacher = self.share.part is Part.MULTILINGUAL and self.task.starter
        if has_no_teacher and not (own.outside_teacher.url or self.has_new_labels):
            return "only an outside teacher can label the pool in other languages than English"
        if len(self.share.posts) < own.min_pool:
            return f"the pool has {len(self.share.posts)} different posts of the {own.min_pool} needed"
        return None

    @cached_property
    def _examples(self) -> list[Example]:
        """The starter's in this part's languages, which no model is trained on."""
        shipped = shipped_examples(self.task, self.share.part.languages(self.task))
        held = [example for example in shipped if example.held_out]
        return [held[at] for at in np.random.default_rng(0).permutation(len(held))[:MOST_EXAMPLES]]

    def _try(self, exam: Exam, rivals: dict[str, Paper], progress: Progress, budget: float) -> Finding:
        from monitor.training.learn import ROUND_SECONDS, learn

        share = self.share
        try:
            learned = learn(
                self.settings,
                self.task,
                share.labels,
                share.posts,
                part=share.part,
                borrowed=share.borrowed,
                like=self._like,
                answers=self.answers,
                folds=exam.folds,
                seconds=budget * ROUND_SECONDS * min(1, self.settings.retraining.max_minutes / USUAL_MINUTES),
                progress=progress,
                checkpoints=self.checkpoints,
            )
        except UserError as error:
            return Finding("no_exam", str(error))
        progress("examining the candidate", 0)
        model = with_lineage(learned.model, self._seen, made_by="round", baseline=self.baseline.version)
        model = with_outside_teacher(model, self.settings, self.answers, share.posts)
        paper = exam.sit(model, learned.held_out)
        if not self.has_new_labels and np.mean(paper.traffic != rivals[SERVING].traffic) < LEAST_CHANGE:
            return Finding("no_change", "The candidate judges the pool as the serving model does.")
        model = assessed(exam, model, paper, (self.serving.name, rivals[SERVING]))
        return gate(exam, model, {CANDIDATE: paper, **rivals})
