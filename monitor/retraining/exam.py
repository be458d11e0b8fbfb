"""The posts that the gate judges on, and each model's answers to them, given without having seen them."""

from collections.abc import Callable, Sequence

import numpy as np

from monitor.detection.model import Model
from monitor.learning.bags import Ints, Mask
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import Seen, seen_by, signature
from monitor.retraining.trainer import Trainer

FOLDS = 5
# With fewer positive or negative labels than this, the starter's held-out examples are added to the exam.
FEWEST = 5
# With this many of each among the fair labels, those that a model chose are left out of it.
ENOUGH_FAIR = 20


class Exam:
    """Cross-validation over the trusted labels, in folds that never change, so that answers can be kept."""

    def __init__(self, trainer: Trainer, lessons: Sequence[Lesson], serving: Model) -> None:
        self._trainer = trainer
        self.signature = signature(lessons)
        lessons = [lesson for lesson in lessons if trainer.has_keyword(lesson.label.post.text)]
        self._digests = [lesson.digest for lesson in lessons]
        self._folds = np.array([lesson.fold(FOLDS) for lesson in lessons], int)
        self._tuned_on = seen_by(serving).tuned_on
        labels = [lesson.label for lesson in lessons]
        self.posts = trainer.read(
            "labels", [each.post.text for each in labels], [each.person for each in labels]
        )
        self.classes = np.array([trainer.task.classes.index(each.label) for each in labels], int)
        self.everything = np.ones(len(lessons), bool)

        unseen = ~np.isin(self._digests, self._tuned_on)
        self.fair = np.array([lesson.fair for lesson in lessons], bool)
        fair = unseen & self.fair
        self._asked = fair if self._rarer_side(fair) >= ENOUGH_FAIR else unseen
        self.on_labels_alone = self._rarer_side(self._asked) >= FEWEST
        self.representative = self._rarer_side(fair) >= FEWEST
        examples = [] if self.on_labels_alone else trainer.examples
        read = trainer.read("examples", [each.text for each in trainer.examples])
        self._examples = read[np.arange(len(examples))]
        self.truth = np.array([*self.classes[self._asked], *(example.label for example in examples)], int)

    @property
    def kind(self) -> str | None:
        """What it is made of, or None if that is too little to judge on."""
        positives = np.sum(self.truth != self._trainer.negative)
        if min(positives, len(self.truth) - positives) < FEWEST:
            return None
        return (
            "labels" if self.on_labels_alone else "labels and examples" if self._asked.any() else "examples"
        )

    def teach(self, chosen: Mask) -> Model:
        """A model of the chosen labels alone. Raises UserError if they teach nothing."""
        name = self.signature, frozenset(np.array(self._digests)[chosen].tolist())
        return self._trainer.teach(self.posts[chosen], self.classes[chosen], name)

    def try_out(self, train: Callable[[Mask], Model]) -> tuple[Model, Seen]:
        """The model of all labels, and each label's class according to the model of the other folds."""
        answers = np.zeros(len(self.classes), int)
        for fold in np.unique(self._folds):
            held = self._folds == fold
            answers[held] = self._trainer.answers(train(~held), self.posts[held])
        seen = Seen(self.signature, dict(zip(self._digests, answers.tolist(), strict=True)), self._tuned_on)
        return train(self.everything), seen

    def answers(self, model: Model) -> Ints:
        """For a label that the model was trained on, the answer is that of its twin trained without it."""
        kept = seen_by(model).answers
        given = self._trainer.answers(model, self.posts)
        trained_on = np.array([digest in kept for digest in self._digests], bool)
        untried = trained_on.copy()
        for place, digest in enumerate(self._digests):
            if (answer := kept.get(digest)) is not None:
                given[place], untried[place] = answer, False
        for fold in np.unique(self._folds[untried & self._asked]):
            held = self._folds == fold
            twin = self.teach(trained_on & ~held)
            given[held & untried] = self._trainer.answers(twin, self.posts[held & untried])
        return np.append(given[self._asked], self._trainer.answers(model, self._examples))

    def _rarer_side(self, chosen: Mask) -> int:
        positives = int(np.sum(self.classes[chosen] != self._trainer.negative))
        return min(positives, int(chosen.sum()) - positives)
