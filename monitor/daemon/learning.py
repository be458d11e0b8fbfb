"""A detector that learns: it serves what the registry names, runs rounds, and chooses posts to review."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
import structlog

from monitor.daemon import learning_metrics as metrics
from monitor.daemon.aggregate import is_aggregate
from monitor.daemon.desk import Desk, open_desk
from monitor.daemon.topics import CANDIDATES, LABELS, MODELS
from monitor.detection.alert import timestamp
from monitor.detection.model import Model
from monitor.detection.task import find_task
from monitor.errors import UserError
from monitor.posts.post import Post
from monitor.retraining import pool
from monitor.retraining.lineage import baseline_of
from monitor.retraining.registry import Decision
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.detector import Detector
    from monitor.retraining.review import Offer
    from monitor.retraining.round import Finding
    from monitor.retraining.trainer import Trainer

log = structlog.get_logger()


class Learning:
    """The daemon and the commands share it. Every method blocks, and any thread may call it."""

    def __init__(self, desk: Desk, detector: "Detector", seed: int | None = None) -> None:
        self.desk = desk
        self._detector = detector
        self._settings = desk.settings.retraining
        self._trainers: dict[str, Trainer] = {}
        self._stamps: dict[str, object] = {}
        self._swapping = threading.Lock()
        self._random = np.random.default_rng(seed)

    def serve(self, task: str) -> None:
        """Swaps to the version that the registry names. If that is refused, the next in line serves."""
        registry = self.desk.registry
        with self._swapping:
            if (stamp := registry.stamp(task)) == self._stamps.get(task, set()):
                return
            self._stamps[task] = stamp
            for place, version in enumerate(registry.line(task)):
                try:
                    self._activate(task, version)
                except UserError as error:
                    refuse(task, error)
                    continue
                # A command with other settings may have chosen a model for the daemon's next start.
                if registry.store.active_version(task) != version and (
                    self.desk.settings.broker or not place
                ):
                    registry.store.activate(task, version)
                break

    def retrain(self, task: str, more: Sequence[Post] = ()) -> Decision:
        """One gated round on the pool, after `more` posts. The decision is logged, counted and kept."""
        from monitor.retraining.round import Finding

        self.serve(task)
        desk, replaces = self.desk, self.desk.registry.line(task)[0]
        counts = desk.counts(task)
        posts = [*more, *desk.mirror.pool(task)]
        finding = Finding("held", why) if (why := desk.held(task)) else self._round(task, posts)
        if finding.model and desk.registry.line(task)[0] == replaces and not desk.held(task):
            desk.release(finding.model, replaces)
            self.serve(task)
        elif finding.model:
            finding = Finding("held", "Someone chose another model during the round.", None, finding.facts)
        decision: Decision = {
            "task": task,
            "at": timestamp(),
            "promoted": finding.model is not None,
            "outcome": finding.outcome,
            "reason": finding.reason,
            "model": self._detector.models[task].name,
            "labels": counts["labels"],
            "pool": min(len(posts), self._settings.pool_size),
            "pseudo_labels": 0,
            "exam": None,
            "f1": {},
            "precision": {},
            "alert_rate": {},
            **finding.facts,
        }
        log.info("gate decision", **{name: value for name, value in decision.items() if name != "at"})
        metrics.DECISIONS.labels(task, finding.outcome).inc()
        desk.record(decision)
        return decision

    def next_posts(
        self, task: str, count: int = 10, skip: Collection[str] = (), posts: Sequence[Post] | None = None
    ) -> "list[Offer]":
        """Of the pool, or else of the given posts, leaving out the ids in `skip`."""
        from monitor.retraining.review import next_posts

        among = [
            post for post in (self.desk.mirror.pool(task) if posts is None else posts) if post.id not in skip
        ]
        if not among:
            return []
        serving, lessons = self._detector.models[task], self.desk.mirror.labels(task)
        return next_posts(self._trainer(serving), serving, lessons, among, count, self._random)

    def sample(self, task: str, messages: Iterable[object]) -> list[Post]:
        """What the pool would keep of a file's messages."""
        trainer = self._trainer(self._detector.models[task])
        posts = (each for each in messages if isinstance(each, Post) and trainer.has_keyword(each.text))
        allowed = (post for post in posts if not is_aggregate(trainer.task, post, self.desk.settings))
        return pool.sample(allowed, self._settings.pool_size)

    def _round(self, task: str, posts: Sequence[Post]) -> "Finding":
        from monitor.retraining.round import run_round

        serving = self._detector.models[task]
        baseline = (
            self._load(task, version) if (version := baseline_of(serving)) != serving.version else serving
        )
        lessons = self.desk.mirror.labels(task)
        return run_round(self._trainer(serving), serving, baseline, lessons, posts, self._settings)

    def _activate(self, task: str, version: int) -> None:
        serving = self._detector.models.get(task)
        if serving and version == serving.version == 0:
            return
        model = self._load(task, version)
        if not (serving and (model.version, model.card) == (serving.version, serving.card)):
            self._detector.activate(model)
            log.info("serving a model", model=model.name)

    def _load(self, task: str, version: int) -> Model:
        return self.desk.registry.store.load(task, version) if version else self._detector.starter(task)

    def _trainer(self, serving: Model) -> "Trainer":
        from monitor.retraining.trainer import Trainer

        trainer = self._trainers.get(serving.task)
        if not (trainer and trainer.suits(serving)):
            trainer = self._trainers[serving.task] = Trainer(self._detector, serving)
        return trainer


def refuse(task: str, error: UserError) -> None:
    metrics.REFUSED.labels(task).inc()
    log.error("a model was refused, and the old one keeps serving", task=task, cause=str(error))


@contextmanager
def open_learning(settings: Settings, task: str) -> Iterator[Learning]:
    """For a command on one task, given by name or YAML file. Raises UserError."""
    from monitor.detector import Detector

    definition = find_task(task, settings.tasks)
    with open_desk(settings, [definition], MODELS, LABELS, CANDIDATES) as desk:
        if settings.broker:
            desk.registry.store.activate(definition.name, desk.registry.line(definition.name)[0])
        in_folder = settings.model_copy(update={"state": desk.mirror.state.path.parent})
        yield Learning(desk, Detector.from_settings(in_folder, [task]))
