"""Runs a task's rounds, and chooses the posts that a person is asked to label."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import structlog

from monitor.detection.alert import timestamp
from monitor.detection.task import find_task
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.kafka.topics import CANDIDATES, LABELS, MODELS
from monitor.posts.post import Post
from monitor.privacy.aggregate import is_aggregate
from monitor.retraining import metrics, sieve
from monitor.retraining.apart import Progress
from monitor.retraining.gatekeeping import Finding
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import baseline_of, signature
from monitor.retraining.registry import Decision
from monitor.retraining.round import Round
from monitor.retraining.serving import ServedModels
from monitor.retraining.shares import share_out
from monitor.retraining.stores import Stores, open_stores
from monitor.retraining.timetable import Timetable
from monitor.settings import Settings
from monitor.training.languages import LanguageFinder

if TYPE_CHECKING:
    from monitor.retraining.review import Offer
    from monitor.retraining.trainer import Trainer

log = structlog.get_logger()

Runner = Callable[[Round, Progress], Finding]
_UNLOGGED = ("at", "signature", "assessment", "parts")


class Learner:
    """The daemon and the commands share it. Every method blocks, and any thread may call it."""

    def __init__(self, stores: Stores, detector: Detector, seed: int | None = None) -> None:
        self.stores = stores
        self.detector = detector
        self.serving = ServedModels(stores, detector)
        self.rounds = Timetable(stores, detector)
        self._settings = stores.settings.retraining
        self._trainers: dict[str, Trainer] = {}
        self._random = np.random.default_rng(seed)

    def retrain(self, task: str, more: Sequence[Post] = (), run: Runner = Round.run) -> Decision:
        """One gated round on the pool, after `more` posts. The decision is logged, counted and kept."""
        with self.stores.checkpoints.lock:
            return self._retrain(task, more, run)

    def _retrain(self, task: str, more: Sequence[Post], run: Runner) -> Decision:
        self.serving.update()
        versions, replaces = self.stores.versions, self.stores.registry.line(task)[0]
        lessons = self.stores.labels.of(task)
        posts = self._posts(task, lessons, more)
        finding = (
            Finding("held", why) if (why := versions.held(task)) else self._round(task, lessons, posts, run)
        )
        if finding.model and versions.registry.line(task)[0] == replaces and not versions.held(task):
            versions.release(finding.model, replaces)
            self.serving.update()
        elif finding.model:
            finding = Finding("held", "Someone chose another model during the round.", None, finding.facts)
        decision: Decision = {
            "task": task,
            "at": timestamp(),
            "promoted": finding.model is not None,
            "outcome": finding.outcome,
            "reason": finding.reason,
            "model": self.detector.models[task].name,
            "labels": len(lessons),
            "signature": signature(lessons),
            "pool": len(posts),
            "pseudo_labels": 0,
            "exam": None,
            "f1": {},
            "precision": {},
            "alert_rate": {},
            **finding.facts,
        }
        log.info("gate decision", **{name: decision[name] for name in decision if name not in _UNLOGGED})
        metrics.DECISIONS.labels(task, finding.outcome).inc()
        versions.record(decision)
        return decision

    def next_posts(
        self, task: str, count: int = 10, skip: Collection[str] = (), posts: Sequence[Post] | None = None
    ) -> "list[Offer]":
        """Of the pool, or else of the given posts, leaving out the ids in `skip`."""
        from monitor.retraining.review import next_posts

        posts = self.stores.pool.of(task) if posts is None else posts
        if not (among := [post for post in posts if post.id not in skip]):
            return []
        trainer, lessons = self._trainer(task), self.stores.labels.of(task)
        return next_posts(trainer, lessons, among, count, self._random)

    def sample(self, task: str, messages: Iterable[object]) -> list[Post]:
        """What the pool would keep of a file's messages."""
        definition = self.detector.tasks[task]
        posts = LanguageFinder(definition).reaching(messages)
        allowed = (post for post in posts if not is_aggregate(definition, post, self.stores.settings))
        return sieve.sample(allowed, self._settings.pool_size)

    def _posts(self, task: str, lessons: Sequence[Lesson], more: Sequence[Post]) -> list[Post]:
        """Those of an unfinished round, or else the newest. Aggregate mode may have come after them."""
        definition, settings = self.detector.tasks[task], self.stores.settings
        posts = [*more, *reversed(self.stores.pool.of(task))]
        posts = [post for post in posts if not is_aggregate(definition, post, settings)]
        fresh = sieve.sift(posts, self._settings.pool_size, [lesson.label.post.text for lesson in lessons])
        left = self.stores.checkpoints.resumable(task, lessons, fresh if more else posts)
        return fresh if more or left is None else left

    def _round(self, task: str, lessons: Sequence[Lesson], posts: Sequence[Post], run: Runner) -> Finding:
        stores, definition, serving = self.stores, self.detector.tasks[task], self.detector.models[task]
        version = baseline_of(serving)
        baseline = serving if version == serving.version else self.serving.load(task, version)
        shares = share_out(definition, serving.encoder, lessons, posts)
        round_ = Round(stores.settings, definition, serving, baseline, lessons, shares)
        if finding := round_.pointless():
            stores.checkpoints.erase(task)
            return finding
        with (
            self.rounds.showing(task) as progress,
            stores.checkpoints.of_round(task, lessons, posts) as folder,
        ):
            try:
                stores.outside.ask(definition, round_.posts_used(), progress)
            except UserError as error:
                log.warning(f"The round goes on with the answers so far. {error}", task=task)
            answers = stores.outside.answers(definition, posts)
            return run(replace(round_, answers=answers, checkpoints=folder), progress)

    def _trainer(self, task: str) -> "Trainer":
        from monitor.retraining.trainer import Trainer

        trainer = self._trainers.get(task)
        if not (trainer and trainer.is_current):
            trainer = self._trainers[task] = Trainer(self.detector, task)
        return trainer


@contextmanager
def open_learner(settings: Settings, task: str, *, idle: bool = False) -> Iterator[Learner]:
    """For a command on one task, given by name or YAML file; `idle` as for a Detector. Raises UserError."""
    definition = find_task(task, settings)
    with open_stores(settings, [definition], MODELS, LABELS, CANDIDATES) as stores:
        if settings.broker:
            stores.registry.store.activate(definition.name, stores.registry.line(definition.name)[0])
        in_folder = settings.model_copy(update={"state": stores.folder})
        yield Learner(stores, Detector.from_settings(in_folder, [task], idle=idle))
