"""Quick models of a task's labels, made as its serving model was, to choose the next posts to label."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from monitor.detection.features import Mark
from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detection.task import POST
from monitor.detector import Detector
from monitor.encoder.adapter import digest
from monitor.errors import UserError
from monitor.learning.bags import Bags, Floats, Ints
from monitor.learning.scoring import Committee, probabilities
from monitor.retraining.vectors import Vectors
from monitor.training import fitting
from monitor.training.examples import own_examples, shipped_examples

Shelf = Literal["pool", "labels"]
# Bags, or for class embeddings an array of texts. Both are indexed by post.
Posts = Any
# Labelled posts also have the views of the teacher's encoder, under this prefix.
TEACHERS = "teacher/"


class Trainer:
    """For models like `like`: on its encoder and fine-tuning, and on the starter only if it is."""

    def __init__(self, detector: Detector, like: Model) -> None:
        self.task = detector.tasks[like.task]
        self.negative = len(self.task.classes) - 1
        self._detector = detector
        self._like = like
        self._reader = Reader([self.task], {})
        self._shelves: dict[Shelf, Vectors] = {}
        self._taught: dict[object, Model] = {}
        self._featurizer = None
        if detector.featurizer and like.encoder:
            self._featurizer = detector.featurizer.like(like.encoder)
            own = self._featurizer.like(like.encoder, like.adapter)
            self._shelves = {shelf: Vectors(self.task, own) for shelf in ("pool", "labels")}

    @property
    def co_trains(self) -> bool:
        """Class embeddings have one view, so they learn from people's labels alone."""
        return self.task.method == "co-decomp"

    def suits(self, model: Model) -> bool:
        return _recipe(model) == _recipe(self._like)

    def has_keyword(self, text: str) -> bool:
        return bool(self._reader.keywords(text))

    def is_encoded(self, text: str) -> bool:
        return not self._shelves or self._shelves["pool"].knows(text)

    def read(self, shelf: Shelf, texts: Sequence[str], marks: Sequence[Mark] | None = None) -> Posts:
        """Encodes only the texts that were not on this shelf last time."""
        if not self._shelves:
            return np.array(texts, dtype=object)
        bags = self._shelves[shelf].bags(texts, marks)
        # The teacher is too slow for the pool, where the students alone are compared.
        if shelf != "labels" or not self._teachers_shelf:
            return bags
        more = self._teachers_shelf.bags(texts, marks).views
        return Bags({**bags.views, **{TEACHERS + name: view for name, view in more.items()}})

    @cached_property
    def _teachers_shelf(self) -> Vectors | None:
        teacher = self._featurizer and self._featurizer.teacher_of(
            self.starter if _recipe(self._like)[0] else None
        )
        return Vectors(self.task, teacher) if teacher else None

    def _teachers(self, posts: Bags, model: Model | None) -> Bags | None:
        """The posts as the model's teacher reads them, if they were read so."""
        if not (model and model.teacher and TEACHERS + POST in posts.views):
            return None
        return Bags({name: posts.views[TEACHERS + name] for name in self.task.views})

    @cached_property
    def starter(self) -> Model | None:
        try:
            return self._detector.starter(self.task.name, featurizer=self._featurizer)
        except UserError:
            return None

    def teach(self, posts: Posts, classes: Ints, name: object) -> Model:
        """From labels alone. Equal names promise equal labels. Raises UserError if they teach nothing."""
        if (model := self._taught.get(name)) is None:
            model = self._teach(posts, classes)
            self._taught = dict(list(self._taught.items())[-20:]) | {name: model}
        return model

    def chances(self, model: Model, posts: Posts) -> Floats:
        if not len(posts):
            return np.zeros((0, self.negative + 1))
        chances, teacher = model.judge.predict_proba(posts), model.teacher
        if teacher and isinstance(model.judge, Committee) and (teachers := self._teachers(posts, model)):
            own = model.judge.combine(model.judge.votes(posts))
            both = teacher.blend(own, teacher.judge.combine(teacher.judge.votes(teachers)))
            chances[posts.present] = probabilities(np.where(teacher.is_asked(own)[:, None], both, own))
        return chances

    def threshold(self, model: Model) -> float:
        return self._detector.threshold(model)

    def _teach(self, posts: Posts, classes: Ints) -> Model:
        on_starter = _recipe(self._like)[0]
        if not self.co_trains:
            more = [*own_examples(self.task), *shipped_examples(self.task)] if on_starter else []
            more = [each for each in more if not each.held_out or each in own_examples(self.task)]
            labels = np.array([*classes, *(each.label for each in more)], int)
            model = fitting.train_class_embeddings(self.task, [*posts, *(each.text for each in more)], labels)
            return replace(model, card={**model.card, "builds_on_starter": on_starter})
        prior = self.starter if on_starter else None
        if prior and not len(classes):
            return prior
        assert self._featurizer
        own = posts.only(*self.task.views)
        model = fitting.fit(self.task, self._featurizer, own, classes, prior, self._teachers(posts, prior))
        card = {**model.card, "fine_tuned": bool(self._like.adapter)}
        return replace(model, adapter=self._like.adapter, card=card)


def _recipe(model: Model) -> tuple[bool, str, str | None]:
    on_starter = not model.version or model.card.get("builds_on_starter", True)
    return bool(on_starter), digest(model.adapter), model.encoder.identity if model.encoder else None
