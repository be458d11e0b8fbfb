"""The posts that models are compared on, and each model's answers to them, given without having seen them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.learning.bags import Floats, Ints, Mask
from monitor.learning.comparison import rarer_side
from monitor.learning.scoring import decide
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by
from monitor.settings import Settings
from monitor.training.examples import Example

FOLDS = 5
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
    """Only people's labels are in it. `examples` are the starter's, and `traffic` is unlabelled."""

    def __init__(
        self,
        settings: Settings,
        task: Task,
        lessons: Sequence[Lesson],
        traffic: Sequence[str],
        examples: Sequence[Example] = (),
    ) -> None:
        # A target moves with every model's labels, so models are compared at their own thresholds.
        self._settings = settings.model_copy(update={"target_precision": {}, "target_recall": {}})
        self.task, self.negative, self.lessons = task, len(task.classes) - 1, lessons
        self.digests = [lesson.digest for lesson in lessons]
        self.folds = [lesson.fold(FOLDS) for lesson in lessons]
        self.classes = np.array([task.classes.index(lesson.label.label) for lesson in lessons], int)
        self.fair = np.array([lesson.fair for lesson in lessons], bool)
        # A correction was chosen because a model got it wrong, so it says nothing of that model's rival.
        self.unbiased = np.array([lesson.origin != "correction" for lesson in lessons], bool)
        self.checked = np.array([lesson.checked for lesson in lessons], bool)
        self.example_classes = np.array([example.label for example in examples], int)
        self._examples = [example.text for example in examples]
        self._traffic = list(traffic[:: max(1, len(traffic) // MOST_TRAFFIC)][:MOST_TRAFFIC])
        self._set = np.zeros(len(lessons), bool)
        # By fold, as with many labels only the first has a twin.
        self._set[np.argsort(self.folds, kind="stable")[:MOST_LABELS]] = True

    def sit(self, model: Model, held_out: Floats | None = None, *, traffic: bool = True) -> Paper:
        """`held_out` has a new model's twins' probabilities. Raises UserError if the model cannot judge."""
        threshold = self._settings.thresholds.get(self.task.name, model.threshold)
        seen = seen_by(model)
        kept = [seen.answers.get(digest) for digest in self.digests]
        classes = np.array([UNKNOWN if each is None else each for each in kept], int)
        scores = np.full(len(classes), np.nan)
        unseen = self._set & np.array([digest not in seen.answers for digest in self.digests], bool)
        if held_out is not None:
            scores, unseen = 1 - held_out[:, -1], np.zeros_like(unseen)
            classes = np.where(np.isnan(scores), UNKNOWN, decide(np.nan_to_num(held_out), threshold))

        texts = [lesson.label.post.text for lesson, asked in zip(self.lessons, unseen, strict=True) if asked]
        given, scored = self._judge(model, [*texts, *self._examples, *(self._traffic if traffic else ())])
        labels, examples = len(texts), len(texts) + len(self._examples)
        classes[unseen], scores[unseen] = given[:labels], scored[:labels]
        classes[np.isin(self.digests, seen.tuned_on)] = UNKNOWN
        return Paper(classes, given[labels:examples], given[examples:], scores, scored[examples:], threshold)

    def starter(self) -> Model:
        """Raises UserError if the task has none."""
        return self._detector().starter(self.task.name)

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

    def _judge(self, model: Model, texts: Sequence[str]) -> tuple[Ints, Floats]:
        """As the daemon would. The model's encoders are freed afterwards."""
        results = []
        if texts:
            detector = self._detector()
            detector.activate(model)
            for first in range(0, len(texts), CHUNK):
                results += detector.classify(texts[first : first + CHUNK], self.task.name)
        if results and all(result.error for result in results):
            raise UserError(f"{model.name} cannot judge posts ({results[0].error}). Run `monitor doctor`.")
        classes = [self.task.classes.index(result.label) for result in results]
        return np.array(classes, int), np.array([result.score for result in results], float)

    def _detector(self) -> Detector:
        if self.task.method != "co-decomp":
            return Detector([self.task], None, self._settings)
        from monitor.detection.featurizer import Featurizer

        featurizer = Featurizer.load(self._settings.encoder, [self.task], fast=self._settings.fast)
        return Detector([self.task], featurizer, self._settings)
