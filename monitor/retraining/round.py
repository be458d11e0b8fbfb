"""One round: a candidate from the trusted labels and the pool, put before the gate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from monitor.detection.alert import timestamp
from monitor.detection.model import Model
from monitor.detection.task import POST
from monitor.errors import UserError
from monitor.learning.bags import Mask
from monitor.learning.gate import CANDIDATE, SERVING, Limits, Objection, judge
from monitor.learning.scoring import Committee
from monitor.learning.self_training import SelfTrainer, base_rate_drift, distinct
from monitor.posts.post import Post
from monitor.retraining.exam import Exam
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by, with_lineage
from monitor.retraining.sieve import sift
from monitor.retraining.trainer import Posts, Trainer
from monitor.settings.retraining import RetrainingSettings

Outcome = (
    Literal["promoted", "no_change", "nothing_to_learn", "no_exam", "held", "labels_in_doubt"] | Objection
)

# More labels seldom harm, so a fall has to stand out from the exam's noise. Not so for pseudo-labels.
NEW_LABELS = Limits(f1=0.02, precision=0.05, alert_rate=2, noise=1)
PSEUDO_LABELS = Limits(f1=0.02, precision=0.04, alert_rate=1.5)
# The starter's examples are not the user's posts, and say less about them.
ON_EXAMPLES = Limits(f1=0.01, precision=0.02, alert_rate=1.3)
# On those examples, true labels cost up to 0.10 of F1 (development folds), and random or swapped ones more.
MOST_LOST_ON_EXAMPLES = 0.15
# A new version has to judge at least this share of the pool otherwise.
LEAST_CHANGE = 0.005


@dataclass(frozen=True)
class Finding:
    """`model` is the candidate if it is to be promoted, not yet numbered. `facts` are for the record."""

    outcome: Outcome
    reason: str
    model: Model | None = None
    facts: dict[str, object] = field(default_factory=dict)


def run_round(
    trainer: Trainer,
    serving: Model,
    baseline: Model,
    lessons: Sequence[Lesson],
    pool: Sequence[Post],
    settings: RetrainingSettings,
) -> Finding:
    """`baseline` is the last model trained without pseudo-labels.

    A candidate starts from the starter and the labels, never from the serving model, so no pseudo-label
    outlives its round.
    """
    exam = Exam(trainer, lessons, serving)
    new_labels = bool(len(exam.classes)) and exam.signature != seen_by(serving).labels
    unlabeled = sift(pool, settings.pool_size, [lesson.label.post.text for lesson in lessons])
    co_train = trainer.co_trains and len(unlabeled) >= settings.min_pool
    if not (new_labels or co_train):
        why = f"the pool has {len(unlabeled)} different posts of the {settings.min_pool} needed"
        why = why if trainer.co_trains else f"{trainer.task.method} learns from labels alone"
        return Finding("nothing_to_learn", f"There are no new labels, and {why}.")
    if not exam.kind:
        return Finding("no_exam", "Too few labels to judge a candidate on. Add some with `monitor label`.")
    traffic = trainer.read("pool", [post.text for post in unlabeled])
    if co_train:
        traffic = traffic[traffic.present]
        view = traffic.views[POST]
        traffic = traffic[distinct(view.vectors[view.starts])]
    contest = _Contest(trainer, exam, serving, trainer.comparable(baseline), traffic)
    try:
        finding = contest.co_trained(new_labels) if co_train else None
        return finding if finding and (finding.model or not new_labels) else contest.labels_alone()
    except UserError:
        return Finding("no_exam", "A class has too few labels to train on. Add some with `monitor label`.")


@dataclass
class _Contest:
    trainer: Trainer
    exam: Exam
    serving: Model
    baseline: Model
    traffic: Posts

    def labels_alone(self) -> Finding:
        return self._gate(with_lineage(*self.exam.try_out(self.exam.teach), pseudo_labels=0), NEW_LABELS, {})

    def co_trained(self, new_labels: bool) -> Finding:
        exam, trainer, pool = self.exam, self.trainer, SelfTrainer(self.traffic)

        def from_labels(chosen: Mask) -> Model:
            return exam.teach(chosen) if len(chosen) else self.baseline

        def train(chosen: Mask) -> Model:
            return trainer.adapt(from_labels(chosen), pool, int(chosen.sum()), drift)

        committee = from_labels(exam.everything).judge
        assert isinstance(committee, Committee)
        drift = base_rate_drift(committee, exam.posts[exam.fair], self.traffic) if exam.on_labels_alone else 0
        if not new_labels:
            after, before = (
                trainer.answers(each, self.traffic) for each in (train(exam.everything), self.serving)
            )
            if np.mean(after != before) < LEAST_CHANGE:
                return Finding("no_change", "The candidate judges the pool as the serving model does.")
        candidate = with_lineage(*exam.try_out(train), baseline=self.baseline.version)
        # What new labels gain must not hide what pseudo-labels lose.
        moved_on = len(exam.classes) and exam.signature != seen_by(self.baseline).labels
        plain = {"labels-only": with_lineage(*exam.try_out(exam.teach))} if moved_on else {}
        limits = PSEUDO_LABELS if exam.on_labels_alone else ON_EXAMPLES
        return self._gate(candidate, limits._replace(positive_weight=np.exp(drift)), plain)

    def _gate(self, candidate: Model, limits: Limits, more_rivals: dict[str, Model]) -> Finding:
        exam = self.exam
        models = {CANDIDATE: candidate, SERVING: self.serving, "baseline": self.baseline} | more_rivals
        verdict = judge(
            exam.truth,
            {name: exam.answers(model) for name, model in models.items()},
            {name: self.trainer.answers(models[name], self.traffic) for name in (CANDIDATE, SERVING)},
            self.trainer.negative,
            limits._replace(representative=exam.representative),
        )
        gate = {"exam": exam.kind, "f1": verdict.f1, "precision": verdict.precision}
        facts = gate | {"alert_rate": verdict.alert_rate, "pseudo_labels": candidate.card["pseudo_labels"]}
        if verdict.objection:
            return Finding(verdict.objection, verdict.reason, None, facts)
        about: dict[str, object] = {"made_by": "round", "trained_at": timestamp()[:19] + "Z", "gate": gate}
        # Wrong labels pass an exam that is made of them. Class embeddings may have seen the examples.
        if self.trainer.co_trains:
            anchor = self._anchor()
            about |= {"anchor_f1": anchor, "anchor_examples": len(self.trainer.examples)}
            if (f1 := self.trainer.f1_on_examples(candidate)) < anchor - MOST_LOST_ON_EXAMPLES:
                reason = (
                    f"The labels would take F1 on the starter's examples from {anchor:.3f} to {f1:.3f}. "
                    "Remove wrong ones with `monitor label --remove`; if all are right, use `monitor train`."
                )
                return Finding("labels_in_doubt", reason, None, facts)
        return Finding(
            "promoted", verdict.reason, with_lineage(candidate, seen_by(candidate), **about), facts
        )

    def _anchor(self) -> float:
        """F1 on the examples of the last model that no round made. Rounds hand it on, so it cannot slip.

        It is measured afresh when a release brings other examples.
        """
        if self.serving.card.get("anchor_examples") == len(self.trainer.examples):
            return float(self.serving.card["anchor_f1"])
        return round(self.trainer.f1_on_examples(self.serving), 4)
