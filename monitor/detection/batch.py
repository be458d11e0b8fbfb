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
    from monitor.encoder.top import Top

log = structlog.get_logger()
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Read = list[Passage] | Exception
# A passage, known by its text's place in the batch and by what an encoder reads of it.
Key = tuple[int, str, tuple[tuple[int, int], ...]]
# Passages encoded at once, which bounds the memory of their token states.
AT_ONCE = 1024


class Serving(NamedTuple):
    """A model at work on posts in one language.

    Class embeddings have no `featurizer`, and `teacher` is None unless one is to be asked. With `everything`,
    it judges every post, whatever its keywords and the first stage say.
    """

    task: Task
    model: Model
    threshold: float
    reader: Reader
    language: str
    featurizer: "Featurizer | None" = None
    teacher: "Featurizer | None" = None
    top: "Top | None" = None
    teachers_top: "Top | None" = None
    everything: bool = False

    @classmethod
    def open(
        cls, task: Task, model: Model, threshold: float, reader: Reader, shared: "Featurizer | None"
    ) -> Self:
        """In the reader's language, on the model's encoders. Raises UserError if its own is not to be had."""
        language = reader.language
        if not (shared and model.encoder):
            return cls(task, model, threshold, reader, language)
        own = shared.like(model.encoder, model.adapter)
        teacher = shared.teacher_of(model)
        teachers_top = teacher.top(model.teacher.top) if teacher and model.teacher else None
        reader, top = own.reader_of(language), own.top(model.top)
        return cls(task, model, threshold, reader, language, own, teacher, top, teachers_top)

    def passages(self, text: str, with_keywords: Sequence[Passage]) -> list[Passage]:
        """Those that it judges: none if the text does not reach the task."""
        if own := for_task(self.task, with_keywords):
            return own
        reaches = self.everything or (not self.task.keywords and self.model.admits(text))
        return self.reader.whole(text) if reaches and text.strip() else []

    def blank(self, error: str | None = None, language: str | None = None) -> Result:
        task = self.task
        return Result(
            task.name, task.classes[-1], 0.0, False, self.model.name, error=error, language=language
        )


def judge_batch(
    texts: Sequence[str], servings: Sequence[Serving], tokens: "TokenVectors | None" = None
) -> list[list[Result]]:
    """For each text, a result for every task that it reaches.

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


class _Need(NamedTuple):
    """A passage to encode, and the tuned tops that read it."""

    key: Key
    passage: Passage
    tops: "list[Top]"


def _passed_on(serving: Serving, judged: Mapping[int, Verdict]) -> _Job:
    if not serving.teacher:
        return _Job(serving, {})
    doubts = {at: each.doubt for at, each in judged.items() if each.doubt is not None}
    reader = serving.teacher.reader_of(serving.reader.language)
    return _Job(serving._replace(reader=reader, featurizer=serving.teacher, top=serving.teachers_top), doubts)


class _Batch:
    """Each reader reads a text once, and each encoder encodes a passage once, for all tasks.

    A tuned model then runs only its own top layers.
    """

    def __init__(self, texts: Sequence[str], tokens: "TokenVectors | None") -> None:
        self._texts = texts
        self._tokens = tokens
        self._read: dict[Reader, list[Read]] = {}
        self._matrices: dict[tuple[Encoder | Top, Key], Floats | Exception] = {}

    def judge(self, jobs: Sequence[_Job]) -> list[dict[int, Verdict]]:
        """For each job, what it found, by the place of the text."""
        wanted = [(job, self._passages(job)) for job in jobs]
        needed: dict[Encoder, tuple[Featurizer, dict[Key, _Need]]] = {}
        for job, posts in wanted:
            if featurizer := job.serving.featurizer:
                _, needs = needed.setdefault(featurizer.encoder, (featurizer, {}))
                for at, post in posts.items():
                    for passage in post if isinstance(post, list) else ():
                        need = needs.setdefault(_key(at, passage), _Need(_key(at, passage), passage, []))
                        need.tops.extend(filter(None, [job.serving.top]))
        for featurizer, needs in needed.values():
            listed = list(needs.values())
            for first in range(0, len(listed), AT_ONCE):
                self._encode(featurizer, listed[first : first + AT_ONCE])
        return [self._results(job, posts) for job, posts in wanted]

    def _passages(self, job: _Job) -> dict[int, Read]:
        serving, reader = job.serving, job.serving.reader
        if reader not in self._read:
            self._read[reader] = isolating(lambda texts: list(map(reader.read, texts)), self._texts)
        read = self._read[reader]
        places = [at for at in job.places if read[at] or serving.everything or not serving.task.keywords]
        posts = isolating(
            lambda places: [serving.passages(self._texts[at], _whole(read[at])) for at in places], places
        )
        return {at: post for at, post in zip(places, posts, strict=True) if post}

    def _encode(self, featurizer: "Featurizer", needs: Sequence[_Need]) -> None:
        tops = {top for need in needs for top in need.tops}
        encoded = isolating(partial(self._states, featurizer, bool(tops)), [need.passage for need in needs])
        found = list(zip(needs, encoded, strict=True))
        for need, states in found:
            self._matrices[featurizer.encoder, need.key] = states[0] if isinstance(states, tuple) else states
        for top in tops:
            own = [
                (need, states[1]) for need, states in found if top in need.tops and isinstance(states, tuple)
            ]
            tuned = isolating(partial(_tuned, featurizer, top), own)
            self._matrices.update(zip(((top, need.key) for need, _ in own), tuned, strict=True))

    def _states(
        self, featurizer: "Featurizer", for_tops: bool, passages: Sequence[Passage]
    ) -> Sequence[tuple[Floats, ...]]:
        """For each passage its matrix and, for tops, the states that they start from."""
        if self._tokens and self._tokens.encoder is featurizer.encoder:
            return self._tokens.encode(passages, for_tops=for_tops)
        return featurizer.states(passages) if for_tops else [(each,) for each in featurizer.vectors(passages)]

    def _results(self, job: _Job, posts: Mapping[int, Read]) -> dict[int, Verdict]:
        serving = job.serving
        judged = isolating(partial(self._judge, job), list(posts.items()))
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

        def matrices(source: "Encoder | Top | None", at: int, post: Read) -> list[Floats]:
            return [_whole(self._matrices[source, _key(at, each)]) for each in _whole(post) if source]

        encoded = [
            Encoded(_whole(post), matrices(encoder, at, post), matrices(serving.top, at, post))
            for at, post in posts
        ]
        texts, doubts = [self._texts[at] for at, _ in posts], [job.places[at] for at, _ in posts]
        students = None if doubts[0] is None else np.array(doubts)
        return judge(
            serving.task, serving.model, serving.threshold, texts, encoded, students, serving.language
        )


def _key(at: int, passage: Passage) -> Key:
    return at, passage.text, passage.spans


def _tuned(featurizer: "Featurizer", top: "Top", needs: Sequence[tuple[_Need, Floats]]) -> Sequence[Floats]:
    tokens = featurizer.encoder.tokenizer([need.passage for need, _ in needs])
    return top.encode(tokens, [below for _, below in needs])


def isolating(
    step: Callable[[Sequence[Item]], Sequence[Outcome]], items: Sequence[Item]
) -> list[Outcome | Exception]:
    try:
        return list(step(items)) if items else []
    except Exception as error:
        if len(items) == 1:
            return [error.with_traceback(None)]  # Its frames would keep their tensors alive.
    half = len(items) // 2
    return isolating(step, items[:half]) + isolating(step, items[half:])


def _whole(outcome: Outcome | Exception) -> Outcome:
    """What an earlier step made, or else its failure."""
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
