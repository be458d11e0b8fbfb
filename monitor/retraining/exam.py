"""The posts that models are compared on, and each model's answers to them, given without having seen them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.learning.bags import Floats, Ints, Mask
from monitor.learning.comparison import rarer_side
from monitor.learning.scoring import decide
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by
from monitor.settings import Settings
from monitor.training.course import FOLDS
from monitor.training.examples import Example
from monitor.training.parts import Part
from monitor.training.starter import multilingual_starter

# With this many positive and as many negative fair labels, those that a model chose are left out.
ENOUGH_FAIR = 20
# Every model of an exam judges these, and more would cost minutes and settle little.
MOST_LABELS, MOST_TRAFFIC = 1500, 400
CHUNK = 128
UNKNOWN = -1


class Paper(NamedTuple):
    """A model's classes for the exam's labels, examples and traffic.

    For a label that it was trained on, the class is that of a twin trained without it, or else UNKNOWN.
    Such a label's score is NaN, unless the twin's is at hand.
    """

    labels: Ints
    examples: Ints
    traffic: Ints
    label_scores: Floats
    traffic_scores: Floats
    threshold: float


class Exam:
    """For one part of a model, in that part's languages.

    Only people's labels are in it. `examples` are the starter's, and `traffic` is unlabelled.
    """

    def __init__(
        self,
        settings: Settings,
        task: Task,
        lessons: Sequence[Lesson],
        traffic: Sequence[Post] = (),
        examples: Sequence[Example] = (),
        part: Part = Part.ENGLISH,
    ) -> None:
        self._settings = settings
        self.task, self.negative, self.lessons = task, len(task.classes) - 1, lessons
        self._part = part
        self.digests = [lesson.digest for lesson in lessons]
        self.folds = [lesson.fold(FOLDS) for lesson in lessons]
        self.classes = np.array([task.classes.index(lesson.label.label) for lesson in lessons], int)
        self.fair = np.array([lesson.fair for lesson in lessons], bool)
        # A correction was chosen because a model got it wrong, so it says nothing of that model's rival.
        self.unbiased = np.array([lesson.origin != "correction" for lesson in lessons], bool)
        self.checked = np.array([lesson.checked for lesson in lessons], bool)
        self.example_classes = np.array([example.label for example in examples], int)
        self.languages = np.array([lesson.label.post.lang for lesson in lessons], object)
        self.example_languages = np.array([example.language for example in examples], object)
        self._examples = [Post("", example.text, lang=example.language) for example in examples]
        self._traffic = list(traffic[:: max(1, len(traffic) // MOST_TRAFFIC)][:MOST_TRAFFIC])
        self._set = np.zeros(len(lessons), bool)
        # By fold, as with many labels only the first has a twin.
        self._set[np.argsort(self.folds, kind="stable")[:MOST_LABELS]] = True

    def sit(self, model: Model, held_out: Floats | None = None, *, traffic: bool = True) -> Paper:
        """`held_out` has a new part's twins' probabilities. Raises UserError if the part cannot judge."""
        threshold = self._settings.thresholds.get(self.task.name, model.threshold)
        seen = seen_by(model)
        kept = [seen.answers.get(digest) for digest in self.digests]
        classes = np.array([UNKNOWN if each is None else each for each in kept], int)
        scores = np.full(len(classes), np.nan)
        unseen = self._set & np.array([digest not in seen.answers for digest in self.digests], bool)
        if held_out is not None:
            scores, unseen = 1 - held_out[:, -1], np.zeros_like(unseen)
            classes = np.where(np.isnan(scores), UNKNOWN, decide(np.nan_to_num(held_out), threshold))

        posts = [lesson.label.post for lesson, asked in zip(self.lessons, unseen, strict=True) if asked]
        given, scored = self._judge(model, [*posts, *self._examples, *(self._traffic if traffic else ())])
        labels, examples = len(posts), len(posts) + len(self._examples)
        classes[unseen], scores[unseen] = given[:labels], scored[:labels]
        classes[np.isin(self.digests, seen.tuned_on)] = UNKNOWN
        return Paper(classes, given[labels:examples], given[examples:], scores, scored[examples:], threshold)

    def part_of(self, model: Model) -> Model:
        """What judges the exam's languages while this model serves."""
        part = self._part.of(self.task, model)
        if not part and self.task.starter and (shared := detector_for(self._settings, self.task).featurizer):
            part = multilingual_starter(self.task, shared, self._settings.state)
        return part or model

    def answered(self, *papers: Paper) -> Mask:
        return np.asarray(np.all([paper.labels != UNKNOWN for paper in papers], axis=0), bool)

    def telling(self, *papers: Paper) -> Mask:
        """The labels on which these can be compared: the fair ones, if there are enough."""
        answered = self.answered(*papers)
        enough = self.rarer_side(answered & self.fair) >= ENOUGH_FAIR
        telling: Mask = answered & (self.fair if enough else self.unbiased)
        return telling

    def rarer_side(self, chosen: Mask) -> int:
        return rarer_side(self.classes[chosen], self.negative)

    def _judge(self, model: Model, posts: Sequence[Post]) -> tuple[Ints, Floats]:
        """As the daemon would. Only this part's encoders are loaded, and they are freed afterwards."""
        results = []
        if posts:
            detector = detector_for(self._settings, self.task)
            detector.activate(replace(model, multilingual=model))
            for first in range(0, len(posts), CHUNK):
                texts, tags = zip(
                    *((post.text, post.lang) for post in posts[first : first + CHUNK]), strict=True
                )
                results += detector.classify(texts, self.task.name, tags)
        if results and all(result.error for result in results):
            raise UserError(f"{model.name} cannot judge posts ({results[0].error}). Run `monitor doctor`.")
        classes = [self.task.classes.index(result.label) for result in results]
        return np.array(classes, int), np.array([result.score for result in results], float)


def detector_for(settings: Settings, task: Task) -> Detector:
    """On the configured encoder, with no model yet. It reads no facts."""
    # A target moves with every model's labels, so models are compared at their own thresholds.
    settings = settings.model_copy(update={"target_precision": {}, "target_recall": {}})
    if task.method != "co-decomp":
        return Detector([task], None, settings)
    from monitor.detection.featurizer import Featurizer

    return Detector([task], Featurizer.load(settings.encoder, [task], fast=settings.fast), settings)
