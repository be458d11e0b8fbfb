"""Training and applying one task's models in the way that its serving model was made."""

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
from monitor.learning.gate import f1_and_precision
from monitor.learning.scoring import Committee, decide, probabilities
from monitor.learning.self_training import SelfTrainer
from monitor.retraining.vectors import Vectors
from monitor.training import fitting
from monitor.training.examples import Example, own_examples, shipped_examples

Shelf = Literal["pool", "labels", "examples"]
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
            self._shelves = {shelf: Vectors(self.task, own) for shelf in ("pool", "labels", "examples")}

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
        # The teacher is too slow for the pool and the examples, where the students alone are compared.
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
    def examples(self) -> list[Example]:
        """The starter's examples that no model is trained on."""
        return [each for each in shipped_examples(self.task) if each.held_out and self.has_keyword(each.text)]

    def f1_on_examples(self, model: Model) -> float:
        """At the model's own threshold, so that the figure outlasts a change of settings."""
        truth = np.array([example.label for example in self.examples], int)
        posts = self.read("examples", [example.text for example in self.examples])
        answers = decide(self.chances(model, posts), model.threshold)
        return float(f1_and_precision(truth, answers, self.negative, np.ones((1, len(truth))))[0][0])

    @cached_property
    def starter(self) -> Model | None:
        try:
            return self._detector.starter(self.task.name, featurizer=self._featurizer)
        except UserError:
            return None

    def comparable(self, baseline: Model) -> Model:
        """Version 0 names today's starter, which cannot read the vectors of an earlier encoder."""
        return baseline if _recipe(baseline)[2] == _recipe(self._like)[2] else self.starter or self._like

    def teach(self, posts: Posts, classes: Ints, name: object) -> Model:
        """From labels alone. Equal names promise equal labels. Raises UserError if they teach nothing."""
        if (model := self._taught.get(name)) is None:
            model = self._teach(posts, classes)
            self._taught = dict(list(self._taught.items())[-20:]) | {name: model}
        return model

    def adapt(self, taught: Model, pool: SelfTrainer, labels: int, drift: float) -> Model:
        """The model of that many labels, co-trained on the pool. Its card counts the pseudo-labels."""
        assert isinstance(taught.judge, Committee)
        committee, count = pool.adapt(taught.judge, taught.threshold, labels, drift)
        facts = {"pseudo_labels": count, "unlabeled": len(pool.pool), "base_rate_drift": round(drift, 3)}
        return replace(taught, judge=committee, card={**taught.card, **facts})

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

    def answers(self, model: Model, posts: Posts) -> Ints:
        """The classes that the daemon would give, the user's own threshold included."""
        return decide(self.chances(model, posts), self.threshold(model))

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
