"""One task's model applied to posts that hold its keywords."""

from collections.abc import Mapping, Sequence

import numpy as np

from monitor.concepts.mention import Mention
from monitor.detection.features import Encoded, gather, instances
from monitor.detection.model import Model
from monitor.detection.result import Evidence, Result
from monitor.detection.task import Task
from monitor.learning.bags import Floats
from monitor.learning.scoring import Committee, decide, probabilities

DIGITS = 4


def judge(
    task: Task, model: Model, threshold: float, texts: Sequence[str], posts: Sequence[Encoded]
) -> list[Result]:
    """Each post must hold a keyword of the task. Raises ArithmeticError for a score that is not a number."""
    if isinstance(model.judge, Committee):
        chances, scores, mentions = _by_views(task, model.judge, posts)
    else:
        chances = model.judge.predict_proba(texts)
        scores, mentions = (
            {},
            {concept: [_first(task, concept, post) for post in posts] for concept in task.sets},
        )
    if not np.isfinite(chances).all():
        raise ArithmeticError("a score is not a number")
    totals, classes = _positive(chances), decide(chances, threshold).tolist()
    return [
        Result(
            task.name,
            task.classes[classes[index]],
            totals[index],
            classes[index] < len(task.classes) - 1,
            model.name,
            tuple(
                _evidence(concept, text, mention, scores.get(concept, totals)[index])
                for concept in task.sets
                if (mention := mentions[concept][index])
            ),
            {view: values[index] for view, values in scores.items()},
        )
        for index, text in enumerate(texts)
    ]


def _by_views(
    task: Task, committee: Committee, posts: Sequence[Encoded]
) -> tuple[Floats, Mapping[str, list[float]], Mapping[str, list[Mention | None]]]:
    """The classes' probabilities, each view's own score, and the mention that each view went by."""
    bags, mentions = gather(task, posts, posts[0].matrices[0].shape[1])
    votes = committee.votes(bags)
    return (
        probabilities(committee.combine(votes)),
        {view: _positive(probabilities(vote.log_odds)) for view, vote in votes.items()},
        {view: [mentions[view][row] for row in vote.rows] for view, vote in votes.items()},
    )


def _first(task: Task, concept: str, post: Encoded) -> Mention | None:
    """A method that reads the post as a whole has no best mention."""
    return next((found.mention for found in instances(task, concept, post.passages) if found.mention), None)


def _positive(chances: Floats) -> list[float]:
    return (1 - chances[:, -1]).round(DIGITS).tolist()  # type: ignore[no-any-return]


def _evidence(concept: str, text: str, mention: Mention, score: float) -> Evidence:
    start, end = mention.start, mention.end
    return Evidence(concept, text[start:end], start, end, score, mention.term, bool(mention.implied))
