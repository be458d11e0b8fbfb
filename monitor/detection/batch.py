"""A batch of texts through the models that serve: read, encode, judge.

A step that fails is tried on halves of its posts, until the post to blame stands alone. So a post fails
no other post, and a model no other task.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import structlog

from monitor.concepts.passages import Passage
from monitor.detection.features import Encoded
from monitor.detection.judging import judge
from monitor.detection.model import Model
from monitor.detection.reading import Reader, for_task
from monitor.detection.result import Result
from monitor.detection.task import Task
from monitor.learning.bags import Floats

if TYPE_CHECKING:
    from monitor.encoder.encoder import Encoder

log = structlog.get_logger()
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Serving(NamedTuple):
    """A model at work. Class embeddings have no encoder."""

    task: Task
    model: Model
    threshold: float
    reader: Reader
    encoder: "Encoder | None"

    def blank(self, error: str | None = None) -> Result:
        return Result(self.task.name, self.task.classes[-1], 0.0, False, self.model.name, error=error)


def judge_batch(texts: Sequence[str], servings: Sequence[Serving]) -> list[list[Result]]:
    """For each text, a result for every task whose keyword it holds."""
    batch = _Batch(texts)
    found = batch.judge([(serving, range(len(texts))) for serving in servings])
    return [[results[at] for results in found if at in results] for at in range(len(texts))]


class _Batch:
    """Each reader reads a text once, and each encoder encodes a passage once, for all tasks."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._read: dict[Reader, list[list[Passage] | Exception]] = {}
        self._matrices: dict[tuple[Encoder, int], Floats | Exception] = {}

    def judge(self, work: Sequence[tuple[Serving, Sequence[int]]]) -> list[dict[int, Result]]:
        """For each model, its results by the place of their text."""
        wanted = [(serving, self._passages(serving, places)) for serving, places in work]
        for encoder in {serving.encoder for serving, _ in wanted if serving.encoder}:
            posts = [post for serving, own in wanted if serving.encoder is encoder for post in own.values()]
            self._encode(encoder, [each for post in posts if isinstance(post, list) for each in post])
        return [self._results(serving, posts) for serving, posts in wanted]

    def _passages(self, serving: Serving, places: Sequence[int]) -> dict[int, list[Passage] | Exception]:
        reader = serving.reader
        if reader not in self._read:
            self._read[reader] = _isolating(lambda texts: list(map(reader.read, texts)), self._texts)
        read = self._read[reader]
        return {
            at: own
            for at in places
            if (post := read[at])
            and (own := for_task(serving.task, post) if isinstance(post, list) else post)
        }

    def _encode(self, encoder: "Encoder", passages: Sequence[Passage]) -> None:
        new = {(encoder, id(each)): each for each in passages if (encoder, id(each)) not in self._matrices}
        self._matrices.update(zip(new, _isolating(encoder.encode, list(new.values())), strict=True))

    def _results(self, serving: Serving, posts: Mapping[int, list[Passage] | Exception]) -> dict[int, Result]:
        judged = _isolating(partial(self._judge, serving), list(posts.items()))
        if errors := [type(each).__name__ for each in judged if isinstance(each, Exception)]:
            log.warning(
                "a post could not be judged", task=serving.task.name, error=errors[0], posts=len(errors)
            )
        return {
            at: serving.blank(type(each).__name__) if isinstance(each, Exception) else each
            for at, each in zip(posts, judged, strict=True)
        }

    def _judge(
        self, serving: Serving, posts: Sequence[tuple[int, list[Passage] | Exception]]
    ) -> list[Result]:
        encoder = serving.encoder
        encoded = [
            Encoded(own, [_whole(self._matrices[encoder, id(each)]) for each in own] if encoder else [])
            for own in (_whole(post) for _, post in posts)
        ]
        texts = [self._texts[at] for at, _ in posts]
        return judge(serving.task, serving.model, serving.threshold, texts, encoded)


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
