"""The detector: a batch of texts in, a batch of results out. It knows nothing of streams."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import structlog

from monitor.detection.accepted import with_accepted
from monitor.detection.batch import Serving, judge_batch
from monitor.detection.enriching import Enricher
from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detection.result import Result
from monitor.detection.store import ModelStore
from monitor.detection.targets import Aim, aim
from monitor.detection.task import Task, check_names, configured_tasks, find_task, load_tasks
from monitor.errors import UserError
from monitor.learning.scoring import Committee
from monitor.settings import Settings, load_settings
from monitor.training.starter import load_starter

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer


class Detector:
    """Judges texts for one or more tasks. Users may rely on `load`, `detect` and `classify`.

    >>> detector = Detector.load(["phm"])
    >>> [result.positive for result in detector.classify(["I've got the flu", "Flu shots, $10"], "phm")]
    [True, False]
    """

    def __init__(self, tasks: Sequence[Task], featurizer: "Featurizer | None", settings: Settings) -> None:
        """Serves a task only once a model of it is activated. `featurizer` has the configured encoder."""
        self._as_written = tasks
        self.tasks = {task.name: task for task in tasks}
        self.featurizer = featurizer
        self._settings = settings
        self._reader = featurizer.reader if featurizer else Reader(tasks, {})
        self._serving: Mapping[str, Serving] = {}
        self._enricher: Enricher | None = None

    @classmethod
    def load(
        cls,
        tasks: Iterable[str | Path] | str | Path | None = None,
        *,
        state: str | Path | None = None,
        config: str | Path | None = None,
    ) -> Self:
        """Tasks by name or YAML path, with the settings and trained models that the commands would use.

        Raises UserError for a wrong task or setting, or a model that cannot be loaded.
        """
        if not structlog.is_configured():  # Left alone, it would log into the caller's standard output.
            structlog.configure(logger_factory=lambda *_: structlog.PrintLogger(sys.stderr))
        settings = load_settings(Path(config) if config else None, state=Path(state) if state else None)
        names = [tasks] if isinstance(tasks, str | Path) else tasks or ()
        return cls.from_settings(settings, [str(name) for name in names])

    @classmethod
    def from_settings(cls, settings: Settings, only: Sequence[str] = ()) -> Self:
        """With each task's active model. `only` names other tasks than the configured ones."""
        detector = cls.without_models(settings, only)
        store = ModelStore(settings.state)
        for name in detector.tasks:
            version = store.active_version(name)
            detector.activate(store.load(name, version) if version else detector.starter(name))
        return detector

    @classmethod
    def without_models(cls, settings: Settings, only: Sequence[str] = ()) -> Self:
        tasks = [find_task(name, settings) for name in only] or load_tasks(configured_tasks(settings))
        known = {task.name for task in (*tasks, *load_tasks(settings.tasks))}
        for key in ("thresholds", "target_precision", "target_recall"):
            check_names(key, getattr(settings, key), known)
        featurizer = None
        if any(task.method == "co-decomp" for task in tasks):
            from monitor.detection.featurizer import Featurizer

            featurizer = Featurizer.load(settings.encoder, tasks, fast=settings.fast)
        detector = cls(tasks, featurizer, settings)
        detector.accept_keywords()
        detector._read_facts()
        return detector

    def for_tasks(self, tasks: Sequence[Task]) -> Self:
        """Another with the same models, for some of the tasks with other keywords. It reads no facts."""
        other = type(self)(tasks, self.featurizer and self.featurizer.for_tasks(tasks), self._settings)
        for name, model in self.models.items():
            if name in other.tasks:
                other.activate(model)
        return other

    def accept_keywords(self) -> None:
        """From the next batch on, each task has the keywords that the state folder adds to its own."""
        tasks = [with_accepted(task, ModelStore(self._settings.state)) for task in self._as_written]
        if tasks != list(self.tasks.values()):
            other = self.for_tasks(tasks)
            self.featurizer, self._reader, self._serving = other.featurizer, other._reader, other._serving
            self.tasks.update(other.tasks)
            if self._enricher:
                self._read_facts()

    @property
    def models(self) -> Mapping[str, Model]:
        return {name: serving.model for name, serving in self._serving.items()}

    def starter(self, task: str, *, featurizer: "Featurizer | None" = None) -> Model:
        """On the configured encoder, or this one. Raises UserError if it has neither starter nor examples."""
        if model := load_starter(self.tasks[task], featurizer or self.featurizer, self._settings.state):
            return model
        raise UserError(
            f"The task {task} has no model yet. Add `examples` or a `starter` to its YAML, or run "
            "`monitor train` on it, with --labels or --unlabeled, and the same --state or --broker."
        )

    def aim(self, model: Model) -> Aim:
        return aim(model, self._settings)

    def threshold(self, model: Model) -> float:
        return self.aim(model).threshold

    def activate(self, model: Model) -> None:
        """Serves it from the next batch on. Raises UserError, and changes nothing, if it does not fit."""
        task = self._task(model.task)
        if problem := self._mismatch(task, model):
            raise UserError(f"The model {model.name} {problem}. Train it again, or use another --state.")
        try:
            serving = Serving.open(task, model, self.threshold(model), self._reader, self.featurizer)
        except UserError as error:
            raise UserError(f"The model {model.name} was trained on another encoder. {error}") from error
        self._serving = {**self._serving, task.name: serving}
        if warning := self.aim(model).warning:
            structlog.get_logger().warning(warning)

    def advice(self) -> Iterator[str]:
        """What keeps a task from being as accurate as this release allows."""
        for name, serving in self._serving.items():
            model = serving.model
            if model.teacher and not (serving.teacher or self._settings.fast):
                yield (
                    f"{model.name} judges without its teacher, as {model.teacher.encoder.model} could not be "
                    "loaded. Run this again with a network, or set `fast`."
                )
            if lack := self._lack(serving):
                yield (
                    f"{model.name} {lack}, and training it again will pay: run "
                    f"`monitor label {name} --export labels.jsonl`, then `monitor train {name} --labels "
                    f"labels.jsonl`. If it has no labels, run `monitor models rollback {name} 0` and "
                    f"`monitor models resume {name}`."
                )

    def check(self) -> None:
        """Raises the error of the configured encoder, or of a teacher, if it does not run."""
        for featurizer in (self.featurizer, *(serving.teacher for serving in self._serving.values())):
            if featurizer:
                featurizer.encoder.check()

    def has_keyword(self, text: str) -> bool:
        return bool(self._reader.keywords(text))

    def gpu_memory(self) -> int:
        return self.featurizer.encoder.gpu_memory() if self.featurizer else 0

    def detect(self, texts: Iterable[str]) -> list[list[Result]]:
        """For each text, a result for every task whose keyword it holds, or whose first stage it passes.

        Where a task cannot judge a text, that result has `error` set, and no other is affected. If the
        encoder itself is broken, its exception is raised.
        """
        return self._judge(texts, list(self._serving.values()))

    def classify(self, texts: Iterable[str], task: str) -> list[Result]:
        """One result for every text; its score is 0 where no keyword of the task occurs."""
        serving = self._serving[self._task(task).name]
        return [found[0] if found else serving.blank() for found in self._judge(texts, [serving])]

    def classify_all(self, texts: Iterable[str], task: str) -> list[Result]:
        """As `classify`, but it also judges the texts that keywords or the first stage would leave out."""
        serving = self._serving[self._task(task).name]._replace(everything=True)
        return [found[0] if found else serving.blank() for found in self._judge(texts, [serving])]

    def _read_facts(self) -> None:
        if self.featurizer:
            self._enricher = Enricher.open(self.featurizer, self._settings, self.tasks)

    def _judge(self, texts: Iterable[str], servings: Sequence[Serving]) -> list[list[Result]]:
        """After a failure, the shared encoders show whether the fault is the machine's."""
        found = (self._enricher.judge if self._enricher else judge_batch)(_as_list(texts), servings)
        if any(result.error for results in found for result in results):
            self.check()
        return found

    def _lack(self, serving: Serving) -> str | None:
        """What a user's model on the configured weights lacks of today's starter."""
        own, current = serving.model.encoder, self.featurizer and self.featurizer.encoder.spec
        on_starter = serving.task.starter and serving.model.card.get("builds_on_starter", True)
        if not (on_starter and own and current and own.fingerprint == current.fingerprint):
            return None
        if own.adapters != current.adapters:
            return "builds on an earlier starter"
        if serving.model.teacher or self._settings.fast or not self.starter(serving.task.name).teacher:
            return None
        return "was trained without the teacher"

    def _task(self, name: str) -> Task:
        if name not in self.tasks:
            raise UserError(f"The task {name!r} is not loaded. Those loaded are {', '.join(self.tasks)}.")
        return self.tasks[name]

    def _mismatch(self, task: Task, model: Model) -> str | None:
        if model.classes != task.classes:
            return f"has the classes {', '.join(model.classes)}, unlike its task"
        if isinstance(model.judge, Committee) != (task.method == "co-decomp"):
            return f"was not trained by its task's method, {task.method}"
        if isinstance(model.judge, Committee) and set(model.judge.classifiers) != set(task.views):
            return "has other concepts than its task"
        return None


def _as_list(texts: Iterable[str]) -> list[str]:
    """A string would give its letters, and a table or a mapping the names of its columns."""
    listed = list(texts)
    is_flat = not isinstance(texts, str | Mapping) and getattr(texts, "ndim", 1) == 1
    if not is_flat or not all(isinstance(text, str) for text in listed):
        raise TypeError('texts must be a list of strings, or one column of a table: table["text"].fillna("")')
    return listed
