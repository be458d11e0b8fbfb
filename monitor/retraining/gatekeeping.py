"""What a round makes of an exam: whether its labels can be trusted, and whether its candidate may serve."""

from dataclasses import dataclass, field, replace

import numpy as np

from monitor.detection.model import Model
from monitor.learning.bags import Ints, Mask
from monitor.learning.comparison import FEWEST, Marks, compare, marks, rarer_side
from monitor.learning.gate import CANDIDATE, SERVING, Limits, look_swapped, objection
from monitor.retraining.exam import Exam, Paper
from monitor.retraining.lineage import seen_by

BASELINE = "baseline"
ON_LABELS = Limits(f1=0.02, precision=0.05, alert_rate=2)
# The starter was made for its examples, so a model that suits real posts better may lose a little on them.
ON_EXAMPLES = Limits(f1=0.03, precision=0.05, alert_rate=1.5)
# On those examples, true labels cost up to 0.10 of F1 (development folds), and random ones more.
MOST_LOST_ON_EXAMPLES = 0.15

TOO_FEW = "Too few labels to judge a candidate on. Add some with `monitor label`."
_REMEDY = (
    "Correct wrong ones in the page, or remove them with `monitor label --remove`; "
    "if all are right, use `monitor train`."
)


@dataclass(frozen=True)
class Finding:
    """`model` is the candidate if it is to be promoted, not yet numbered. `facts` are for the record."""

    outcome: str
    reason: str
    model: Model | None = None
    facts: dict[str, object] = field(default_factory=dict)

    @property
    def is_idle(self) -> bool:
        """Whether there was nothing to refuse."""
        return self.outcome in ("nothing_to_learn", "no_change")


def swapped(exam: Exam, serving: Model, name: str, baseline: Paper) -> Finding | None:
    """Wrong labels would pass an exam made of them, so a model that no round has swayed checks them first.

    The new ones are also checked by themselves, or many sound labels would hide them.
    """
    doubtable = exam.unbiased & ~exam.checked & (np.nan_to_num(baseline.label_scores) > 0)
    for these in (doubtable, doubtable & ~np.isin(exam.digests, list(seen_by(serving).answers))):
        if look_swapped(
            baseline.label_scores[these], exam.classes[these] != exam.negative, baseline.threshold
        ):
            against = np.sum(baseline.labels[these] != exam.classes[these])
            why = f"The labels may be swapped: {name} disagrees with {against} of {these.sum()}."
            return Finding("labels_in_doubt", f"{why} {_REMEDY}")
    return None


def gate(exam: Exam, candidate: Model, papers: dict[str, Paper]) -> Finding:
    """The candidate has been assessed. `papers` are its own, the serving model's and the baseline's."""
    asked, examples = _questions(exam, papers)
    truth, answers = _answers(exam, papers, asked, examples)
    if rarer_side(truth, exam.negative) < FEWEST:
        return Finding("no_exam", TOO_FEW)
    traffic = {name: papers[name].traffic for name in (CANDIDATE, SERVING)}
    figures = {name: marks(truth, given, exam.negative) for name, given in answers.items()}
    kind = " and ".join(name for name, used in (("labels", asked), ("examples", examples)) if used.any())
    record: dict[str, object] = {"exam": kind}
    record |= {mark: {name: getattr(each, mark) for name, each in figures.items()} for mark in Marks._fields}
    assessment = candidate.card["assessment"]
    facts = record | {
        "alert_rate": {
            name: round(float(np.mean(given != exam.negative)), 4)
            for name, given in traffic.items()
            if len(given)
        },
        "pseudo_labels": candidate.card.get("pseudo_labels", 0),
        "assessment": assessment,
    }

    limits = ON_EXAMPLES if examples.any() else ON_LABELS
    limits = limits._replace(representative=exam.rarer_side(asked & exam.fair) >= FEWEST)
    if assessment["verdict"] == "worse":
        return Finding("f1_fell", assessment["sentence"], None, facts)
    if refusal := objection(truth, answers, traffic, exam.negative, limits):
        where = " The gate goes by the starter's examples too." * bool(examples.any())
        return Finding(refusal.outcome, f"{assessment['sentence']}{where} {refusal.reason}", None, facts)
    if why := _lost_in_a_language(exam, papers):
        return Finding("f1_fell", f"{assessment['sentence']} {why}", None, facts)
    if why := _lost_on_examples(exam, papers):
        return Finding("labels_in_doubt", f"{why} {_REMEDY}", None, facts)
    promoted = replace(candidate, card={**candidate.card, "gate": record})
    return Finding("promoted", assessment["sentence"], promoted, facts)


def _questions(exam: Exam, papers: dict[str, Paper], language: str | None = None) -> tuple[Mask, Mask]:
    """Which labels and examples the gate goes by. Corrections and examples count only for want of others."""
    labels, examples = (
        spoken == language if language else np.ones(len(spoken), bool)
        for spoken in (exam.languages, exam.example_languages)
    )
    for asked in (labels & exam.telling(*papers.values()), labels & exam.answered(*papers.values())):
        if exam.rarer_side(asked) >= FEWEST:
            return asked, np.zeros_like(examples)
    return asked, examples


def _answers(
    exam: Exam, papers: dict[str, Paper], asked: Mask, examples: Mask
) -> tuple[Ints, dict[str, Ints]]:
    """The right ones, and each model's."""
    given = {name: np.append(each.labels[asked], each.examples[examples]) for name, each in papers.items()}
    return np.append(exam.classes[asked], exam.example_classes[examples]), given


def _lost_in_a_language(exam: Exam, papers: dict[str, Paper]) -> str | None:
    """One part judges many languages, and a gain in one must not hide a loss in another.

    Each has few posts, so only a loss that chance does not explain counts. On the starter's examples it must
    also be more than true labels cost there.
    """
    languages = sorted(filter(None, {*exam.languages, *exam.example_languages}))
    for language in languages if len(languages) > 1 else ():
        asked, examples = _questions(exam, papers, language)
        truth, answers = _answers(exam, papers, asked, examples)
        for rival in (SERVING, BASELINE):
            own, other = (marks(truth, answers[name], exam.negative).f1 for name in (CANDIDATE, rival))
            verdict = compare(truth, answers[CANDIDATE], answers[rival], exam.negative).verdict
            if verdict == "worse" and other - own > MOST_LOST_ON_EXAMPLES * examples.any():
                on = "the starter's examples" if examples.any() else "the labels"
                return f"But on {on} in {language}, F1 {own:.3f} is below the {rival} model's {other:.3f}."
    return None


def _lost_on_examples(exam: Exam, papers: dict[str, Paper]) -> str | None:
    """This catches labels given at random. Class embeddings may have been trained on the examples."""
    before, after = (
        marks(exam.example_classes, papers[name].examples, exam.negative).f1 for name in (BASELINE, CANDIDATE)
    )
    if exam.task.method == "co-decomp" and after < before - MOST_LOST_ON_EXAMPLES:
        return f"The labels would take F1 on the starter's examples from {before:.3f} to {after:.3f}."
    return None
