"""What is said of a new model, and kept on its card: whether it is better, and what it can promise."""

from typing import Any

import numpy as np

from monitor.detection.model import Model
from monitor.detection.targets import REACH
from monitor.learning.comparison import FEWEST, LEAST_GAP, Comparison, Marks, compare, marks
from monitor.learning.gate import CANDIDATE, SERVING
from monitor.learning.reach import reach
from monitor.retraining.exam import UNKNOWN, Exam, Paper
from monitor.retraining.lineage import Seen, seen_by, signature, with_lineage

# What a task's first model is compared with.
NO_MODEL = "alerting on every post that it judges"


def assessed(exam: Exam, model: Model, paper: Paper, rival: tuple[str, Paper] | None) -> Model:
    """The model with its twins' answers, its `assessment` against the named rival, and its reach."""
    answers = [None if answer == UNKNOWN else answer for answer in paper.labels.tolist()]
    seen = Seen(
        signature(exam.lessons), dict(zip(exam.digests, answers, strict=True)), seen_by(model).tuned_on
    )
    facts: dict[str, Any] = {"assessment": _assessment(exam, paper, rival)}
    tested = ~np.isnan(paper.label_scores) & exam.unbiased
    if tested.any():
        positive = exam.classes[tested] != exam.negative
        facts[REACH] = reach(paper.label_scores[tested], positive, paper.traffic_scores)._asdict()
    return with_lineage(model, seen, **facts)


def _assessment(exam: Exam, paper: Paper, rival: tuple[str, Paper] | None) -> dict[str, Any]:
    name, other = rival or (NO_MODEL, _alerting_on_all(exam, paper))
    asked = exam.telling(paper, other)
    truth, own, theirs = exam.classes[asked], paper.labels[asked], other.labels[asked]
    comparison = compare(truth, own, theirs, exam.negative)
    both = {CANDIDATE: own, SERVING: theirs} if exam.rarer_side(asked) >= FEWEST else {}
    figures = {which: marks(truth, given, exam.negative) for which, given in both.items()}
    posts, positives = len(truth), int(np.sum(truth != exam.negative))
    on = f"{posts:,} labelled post{'s' * (posts != 1)} that neither had seen"
    if not figures:
        on += f", {positives:,} of them positive" if posts else ""
        on += "" if exam.unbiased.all() else ", leaving corrections aside"
    elif exam.fair[asked].mean() < 0.5:
        on += ", most of them chosen for being hard"
    return {
        "verdict": comparison.verdict,
        "sentence": _sentence(comparison, name, figures, on),
        "against": rival and name,
        "posts": posts,
        "positives": positives,
        "more_labels": comparison.more,
        **{mark: {which: getattr(each, mark) for which, each in figures.items()} for mark in Marks._fields},
    }


def _sentence(comparison: Comparison, rival: str, figures: dict[str, Marks], on: str) -> str:
    unsure = f"It is too close to tell whether the new model is better than {rival}"
    more = f"about {comparison.more:,} more labels"
    if not figures:
        return f"{unsure} on {on}; {more} would give a first answer."
    own, other = figures[CANDIDATE].f1, figures[SERVING].f1
    shown = f"F1 {own:.2f} against {other:.2f} on {on}"
    if comparison.verdict != "too_close":
        return f"The new model is {comparison.verdict} than {rival}: {shown}."
    gap = "that size" if abs(own - other) > LEAST_GAP else LEAST_GAP
    return f"{unsure}: {shown}" + (f"; {more} would settle a gap of {gap}." if comparison.more else ".")


def _alerting_on_all(exam: Exam, paper: Paper) -> Paper:
    commonest = np.bincount(exam.classes, minlength=exam.negative + 1)[:-1].argmax()
    return paper._replace(labels=np.where(paper.label_scores > 0, commonest, exam.negative))
