"""A batch of texts through the models that serve: read, encode, judge, and ask the teacher if in doubt.

A step that fails is tried on halves of its posts, until the post to blame stands alone. So a post fails
no other post, and a model no other task.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np
import structlog

from monitor.concepts.passages import Passage
from monitor.detection.features import Encoded
from monitor.detection.judging import Verdict, judge
from monitor.detection.model import Model
from monitor.detection.reading import Reader, for_task
from monitor.detection.result import Result
from monitor.detection.task import Task
from monitor.learning.bags import Floats

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer
    from monitor.encoder.encoder import Encoder
    from monitor.encoder.token_vectors import TokenVectors

log = structlog.get_logger()
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Read = list[Passage] | Exception


class Serving(NamedTuple):
    """A model at work. Class embeddings have no `featurizer`; `teacher` is None unless one is to be asked."""

    task: Task
    model: Model
    threshold: float
    reader: Reader
    featurizer: "Featurizer | None" = None
    teacher: "Featurizer | None" = None

    @classmethod
    def open(
        cls, task: Task, model: Model, threshold: float, reader: Reader, shared: "Featurizer | None"
    ) -> Self:
        """With the encoders that the model names. Raises UserError if its own is not to be had."""
        if not (shared and model.encoder):
            return cls(task, model, threshold, reader)
        own = shared.like(model.encoder, model.adapter)
        return cls(task, model, threshold, own.reader, own, shared.teacher_of(model))

    def blank(self, error: str | None = None) -> Result:
        return Result(self.task.name, self.task.classes[-1], 0.0, False, self.model.name, error=error)


def judge_batch(
    texts: Sequence[str], servings: Sequence[Serving], tokens: "TokenVectors | None" = None
) -> list[list[Result]]:
    """For each text, a result for every task whose keyword it holds.

    What goes through the encoder of `tokens` is kept there, for the tagger of facts.
    """
    batch = _Batch(texts, tokens)
    by_students = batch.judge([_Job(serving, dict.fromkeys(range(len(texts)))) for serving in servings])
    by_teachers = batch.judge(list(map(_passed_on, servings, by_students)))
    found = [first | second for first, second in zip(by_students, by_teachers, strict=True)]
    return [[judged[at].result for judged in found if at in judged] for at in range(len(texts))]


class _Job(NamedTuple):
    """The places of the texts to judge. For a teacher, each has its student's log-odds."""

    serving: Serving
    places: Mapping[int, Floats | None]


def _passed_on(serving: Serving, judged: Mapping[int, Verdict]) -> _Job:
    if not serving.teacher:
        return _Job(serving, {})
    doubts = {at: each.doubt for at, each in judged.items() if each.doubt is not None}
    return _Job(serving._replace(reader=serving.teacher.reader, featurizer=serving.teacher), doubts)


class _Batch:
    """Each reader reads a text once, and each encoder encodes a passage once, for all tasks."""

    def __init__(self, texts: Sequence[str], tokens: "TokenVectors | None") -> None:
        self._texts = texts
        self._tokens = tokens
        self._read: dict[Reader, list[Read]] = {}
        self._matrices: dict[tuple[Encoder, int], Floats | Exception] = {}

    def judge(self, jobs: Sequence[_Job]) -> list[dict[int, Verdict]]:
        """For each job, what it found, by the place of the text."""
        wanted = [(job, self._passages(job)) for job in jobs]
        needed: dict[Encoder, tuple[Featurizer, list[Passage]]] = {}
        for job, posts in wanted:
            if featurizer := job.serving.featurizer:
                _, passages = needed.setdefault(featurizer.encoder, (featurizer, []))
                passages += [each for post in posts.values() if isinstance(post, list) for each in post]
        for featurizer, passages in needed.values():
            self._encode(featurizer, passages)
        return [self._results(job, posts) for job, posts in wanted]

    def _passages(self, job: _Job) -> dict[int, Read]:
        task, reader = job.serving.task, job.serving.reader
        if reader not in self._read:
            self._read[reader] = _isolating(lambda texts: list(map(reader.read, texts)), self._texts)
        posts = ((at, post) for at in job.places if (post := self._read[reader][at]))
        return {
            at: own for at, post in posts if (own := for_task(task, post) if isinstance(post, list) else post)
        }

    def _encode(self, featurizer: "Featurizer", passages: Sequence[Passage]) -> None:
        keyed = {(featurizer.encoder, id(passage)): passage for passage in passages}
        tokens = self._tokens
        vectors = tokens.encode if tokens and tokens.encoder is featurizer.encoder else featurizer.vectors
        self._matrices.update(zip(keyed, _isolating(vectors, list(keyed.values())), strict=True))

    def _results(self, job: _Job, posts: Mapping[int, Read]) -> dict[int, Verdict]:
        serving = job.serving
        judged = _isolating(partial(self._judge, job), list(posts.items()))
        if errors := [type(each).__name__ for each in judged if isinstance(each, Exception)]:
            log.warning(
                "a post could not be judged", task=serving.task.name, error=errors[0], posts=len(errors)
            )
        return {
            at: Verdict(serving.blank(type(each).__name__)) if isinstance(each, Exception) else each
            for at, each in zip(posts, judged, strict=True)
        }

    def _judge(self, job: _Job, posts: Sequence[tuple[int, Read]]) -> list[Verdict]:
        serving = job.serving
        encoder = serving.featurizer.encoder if serving.featurizer else None
        encoded = [
            Encoded(own, [_whole(self._matrices[encoder, id(each)]) for each in own] if encoder else [])
            for own in (_whole(post) for _, post in posts)
        ]
        texts, doubts = [self._texts[at] for at, _ in posts], [job.places[at] for at, _ in posts]
        students = None if doubts[0] is None else np.array(doubts)
        return judge(serving.task, serving.model, serving.threshold, texts, encoded, students)


def _isolating(
    step: Callable[[Sequence[Item]], Sequence[Outcome]], items: Sequence[Item]
) -> list[Outcome | Exception]:
    try:
        return list(step(items)) if items else []
    except Exception as error:
        if len(items) == 1:
            return [error.with_traceback(None)]  # Its frames would keep their tensors alive.
    half = len(items) // 2
    return _isolating(step, items[:half]) + _isolating(step, items[half:])


def _whole(outcome: Outcome | Exception) -> Outcome:
    """What an earlier step made, or else its failure."""
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
