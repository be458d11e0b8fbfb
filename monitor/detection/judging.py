"""One task's model applied to the posts that reach it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from monitor.concepts.mention import Mention
from monitor.detection.details import Details, affirmed
from monitor.detection.features import Encoded, gather, instances
from monitor.detection.model import Model
from monitor.detection.result import Evidence, Result
from monitor.detection.task import Task
from monitor.learning.bags import Floats, Mask
from monitor.learning.scoring import Committee, Linear, decide, probabilities

DIGITS = 4
About = Literal["self", "other"]
_ABOUT: Mapping[bool | None, About] = {True: "self", False: "other"}


class Verdict(NamedTuple):
    """`doubt` holds the student's log-odds if the model's teacher should be asked."""

    result: Result
    doubt: Floats | None = None


class _Reasons(NamedTuple):
    """What a result says of one post beside its score. `mentions` has each concept's, with their scores."""

    mentions: Mapping[str, Sequence[tuple[Mention, float]]]
    views: Mapping[str, float]
    about: About | None = None
    serious: bool | None = None


def judge(
    task: Task,
    model: Model,
    threshold: float,
    texts: Sequence[str],
    posts: Sequence[Encoded],
    doubts: Floats | None = None,
    language: str | None = None,
) -> list[Verdict]:
    """By the student; or, given its `doubts` and posts from the teacher's encoder, by both.

    Each post must have a passage. Raises ArithmeticError for a score that is not a number.
    """
    asked: dict[int, Floats] = {}
    chances: Floats
    if not isinstance(model.judge, Committee):
        chances = model.judge.predict_proba(texts)
        reasons = [_first_mentions(task, *pair) for pair in zip(posts, _positive(chances), strict=True)]
    else:
        teacher = model.teacher if doubts is not None else None
        opinion = _Opinion(task, teacher.judge if teacher else model.judge, posts)
        log_odds = opinion.log_odds + (model.ngrams(texts) if model.ngrams and not teacher else 0)
        if teacher and doubts is not None:
            log_odds = teacher.blend(doubts, log_odds)
        elif model.teacher:
            rows = np.flatnonzero(model.teacher.is_asked(log_odds, opinion.several_terms()))
            asked = {row: log_odds[row] for row in rows.tolist()}
        chances = probabilities(log_odds)
        positive = decide(chances, threshold) < len(task.classes) - 1
        details = (teacher or model).details
        reasons = opinion.reasons(details, positive)
    if not np.isfinite(chances).all():
        raise ArithmeticError("a score is not a number")
    rows_of = zip(texts, decide(chances, threshold).tolist(), _positive(chances), reasons, strict=True)
    return [Verdict(_result(task, model, language, *row), asked.get(at)) for at, row in enumerate(rows_of)]


class _Opinion:
    """A committee's votes on some posts, and the mentions behind them.

    Labels do not teach the details, so those are read from the vectors that no label has tuned.
    """

    def __init__(self, task: Task, committee: Committee, posts: Sequence[Encoded]) -> None:
        self._task = task
        width = posts[0].matrices[0].shape[1]
        self._bags, self._mentions = gather(task, posts, width)
        tuned = [Encoded(post.passages, post.tuned) for post in posts if post.tuned]
        self._votes = committee.votes(gather(task, tuned, width)[0] if tuned else self._bags)
        self._scores = {view: _positive(probabilities(vote.log_odds)) for view, vote in self._votes.items()}
        self.log_odds = committee.combine(self._votes)

    def several_terms(self) -> Mask:
        terms = (
            {
                each.term
                for view in self._task.keywords
                for each in self._mentions[view][self._rows(view, at)]
                if each
            }
            for at in range(len(self._bags))
        )
        return np.array([len(found) > 1 for found in terms])

    def reasons(self, details: Details, positive: Mask) -> list[_Reasons]:
        """For each post. Only a positive one has the details."""
        best = np.mean([self._bags.views[view].vectors[vote.rows] for view, vote in self._votes.items()], 0)
        is_self, serious = (
            (each(best)[:, 0] > 0).tolist() if each else [None] * len(best)
            for each in (details.about, details.serious)
        )
        about = list(map(_ABOUT.get, is_self))
        return [
            self._reasons(at, details.mentions, about[at], serious[at]) if holds else self._reasons(at, {})
            for at, holds in enumerate(positive.tolist())
        ]

    def _reasons(
        self,
        at: int,
        classifiers: Mapping[str, Linear],
        about: About | None = None,
        serious: bool | None = None,
    ) -> _Reasons:
        views = {view: scores[at] for view, scores in self._scores.items()}
        mentions = {}
        for concept in self._task.sets:
            if classifier := classifiers.get(concept):
                rows = self._rows(concept, at)
                vectors = self._bags.views[concept].vectors[rows]
                mentions[concept] = affirmed(classifier, vectors, self._mentions[concept][rows])
            elif best := self._mentions[concept][self._votes[concept].rows[at]]:
                mentions[concept] = [(best, views[concept])]
        return _Reasons(mentions, views, about, serious)

    def _rows(self, view: str, at: int) -> slice:
        bag = self._bags.views[view]
        return slice(bag.starts[at], bag.starts[at] + bag.counts[at])


def _first_mentions(task: Task, post: Encoded, score: float) -> _Reasons:
    """A method that reads the post as a whole has no best mention."""
    named = {
        concept: [each.mention for each in instances(task, concept, post.passages) if each.mention]
        for concept in task.sets
    }
    found = {concept: [(mentions[0], score)] for concept, mentions in named.items() if mentions}
    return _Reasons(found, {})


def _positive(chances: Floats) -> list[float]:
    return (1 - chances[:, -1]).round(DIGITS).tolist()  # type: ignore[no-any-return]


def _result(
    task: Task, model: Model, language: str | None, text: str, label: int, score: float, reasons: _Reasons
) -> Result:
    evidence = tuple(
        Evidence(
            concept, text[at.start : at.end], at.start, at.end, round(own, DIGITS), at.term, bool(at.implied)
        )
        for concept, mentions in reasons.mentions.items()
        for at, own in mentions
    )
    positive = label < len(task.classes) - 1
    return Result(
        task.name,
        task.classes[label],
        score,
        positive,
        model.name,
        evidence,
        reasons.views,
        about=reasons.about,
        serious=reasons.serious,
        language=language,
    )
