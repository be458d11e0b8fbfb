"""The detector: a batch of texts in, a batch of results out. It knows nothing of streams."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import structlog

from monitor.detection.accepted import with_accepted
from monitor.detection.batch import Serving, judge_batch
from monitor.detection.enriching import Enricher
from monitor.detection.lanes import Lanes
from monitor.detection.model import Model
from monitor.detection.reading import Readers
from monitor.detection.result import Reading, Result
from monitor.detection.served import Served, read_batch
from monitor.detection.sorting import Sorter
from monitor.detection.store import ModelStore
from monitor.detection.targets import Aim, aim
from monitor.detection.task import Task, check_names, languages_of, load_tasks, running_tasks
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.scoring import Committee
from monitor.posts.languages import language_of
from monitor.settings import Settings, load_settings
from monitor.training.starter import load_starter, multilingual_starter, takes_multilingual

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer

Tags = Iterable[str | None] | None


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
        self._sorter = Sorter(tasks)
        self._readers = featurizer.readers if featurizer else Readers(tasks)
        self._served: Mapping[str, Served] = {}
        self._enricher: Enricher | None = None
        self._idle = False

    @classmethod
    def load(
        cls,
        tasks: Iterable[str | Path] | str | Path | None = None,
        *,
        state: str | Path | None = None,
        config: str | Path | None = None,
        languages: Iterable[str] | str | None = None,
    ) -> Self:
        """Tasks by name or YAML path, with the settings and trained models that the commands would use.

        `languages` outranks the setting of that name. Raises UserError for a wrong task or setting, or a
        model that cannot be loaded.
        """
        if not structlog.is_configured():  # Left alone, it would log into the caller's standard output.
            structlog.configure(logger_factory=lambda *_: structlog.PrintLogger(sys.stderr))
        settings = load_settings(
            Path(config) if config else None, state=Path(state) if state else None, languages=languages
        )
        names = [tasks] if isinstance(tasks, str | Path) else tasks or ()
        return cls.from_settings(settings, [str(name) for name in names])

    @classmethod
    def from_settings(cls, settings: Settings, only: Sequence[str] = (), *, idle: bool = False) -> Self:
        """With each task's active model. `only` names other tasks than the configured ones.

        One that is `idle` opens none of the models' encoders, and cannot judge. That leaves room to train.
        """
        detector = cls.without_models(settings, only)
        if idle:
            detector._idle, detector._enricher = True, None
        store = ModelStore(settings.state)
        for name in detector.tasks:
            version = store.active_version(name)
            detector.activate(store.load(name, version) if version else detector.starter(name))
        return detector

    @classmethod
    def without_models(cls, settings: Settings, only: Sequence[str] = ()) -> Self:
        tasks = running_tasks(settings, only)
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
            self.featurizer, self._readers = other.featurizer, other._readers
            self._sorter, self._served = other._sorter, other._served
            self.tasks.update(other.tasks)
            if self._enricher:
                self._read_facts()

    @property
    def models(self) -> Mapping[str, Model]:
        return {name: served.model for name, served in self._served.items()}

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

    def model_for(self, task: str, language: str | None) -> Model:
        """The one that judges the task's posts in this language: its model, a part of it, or a starter."""
        served = self._served[task]
        return (served.of(language or BASE_LANGUAGE) or served.first).model

    def activate(self, model: Model) -> None:
        """Serves it from the next batch on. Raises UserError, and changes nothing, if it does not fit.

        A model with no part for other languages leaves those to its task's starter, if there is one.
        """
        task, whole = self._task(model.task), model
        borrows = task.starter and not model.multilingual and takes_multilingual(task, model.encoder)
        if borrows and self.featurizer:
            part = multilingual_starter(task, self.featurizer, self._settings.state)
            whole = replace(model, multilingual=part)
        servings = {each: self._open(task, whole.part(each), each) for each in languages_of([task])}
        self._served = {**self._served, task.name: Served(model, servings)}
        warnings = {self.aim(each.model).warning: each.model is whole for each in servings.values()}
        for warning, of_whole in warnings.items():
            if warning:
                structlog.get_logger().warning(warning if of_whole else f"In other languages, {warning}")

    def advice(self) -> Iterator[str]:
        """What keeps a task from being as accurate as this release allows."""
        for serving in filter(None, (served.of(BASE_LANGUAGE) for served in self._served.values())):
            name, model = serving.task.name, serving.model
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
        """Raises the error of an encoder that the tasks share, if it does not run."""
        shared = [self.featurizer]
        for model, servings in self._served.values():
            shared += [each.teacher for each in servings.values()]
            shared += [each.featurizer for each in servings.values() if each.model is not model]
        for encoder in {featurizer.encoder for featurizer in shared if featurizer}:
            encoder.check()

    def warm_up(self) -> None:
        """Loads now what is otherwise loaded when a post first needs it."""
        text = "Flu in Lima"
        self.language(text)
        for language in languages_of(self.tasks.values()):
            if self._enricher:
                self._enricher.warm_up(text, language)

    def has_keyword(self, text: str) -> bool:
        return self._sorter.has_keyword(text)

    def language(self, text: str, tag: str | None = None) -> str:
        """The one that any text would be read in, which may be one that no task watches."""
        return self._sorter.language(text, language_of(tag))

    def gpu_memory(self) -> int:
        return self.featurizer.encoder.gpu_memory() if self.featurizer else 0

    def detect(self, texts: Iterable[str], tags: Tags = None) -> list[list[Result]]:
        """For each text, a result for every task whose keyword it holds, or whose first stage it passes.

        A task judges only texts in its languages. `tags` may give each text's language tag, or None, as a
        hint. Where a task cannot judge a text, that result has `error` set, and no other is affected. If
        the encoder itself is broken, its exception is raised.
        """
        return [reading.results for reading in self.read(texts, tags)]

    def classify(self, texts: Iterable[str], task: str, tags: Tags = None) -> list[Result]:
        """One result for every text; its score is 0 where the task has no keyword in the text's language."""
        return [reading.results[0] for reading in self.read(texts, tags, task)]

    def classify_all(self, texts: Iterable[str], task: str, tags: Tags = None) -> list[Result]:
        """As `classify`, but it also judges the texts that keywords or the first stage would leave out."""
        return [reading.results[0] for reading in self.read(texts, tags, task, everything=True)]

    def read(
        self, texts: Iterable[str], tags: Tags = None, task: str | None = None, *, everything: bool = False
    ) -> list[Reading]:
        """As `detect` or, with a task, as `classify`, and it tells which texts were skipped."""
        served = [self._served[self._task(task).name]] if task else list(self._served.values())
        judge = self._enricher.judge if self._enricher else _without_facts
        texts = _as_list(texts)
        lanes = Lanes.beside(self.featurizer.encoder) if self.featurizer else Lanes()
        hints = _as_hints(tags, len(texts))
        readings = read_batch(texts, hints, self._sorter, served, judge, lanes, everything)
        # After a failure, the shared encoders show whether the fault is the machine's.
        if any(result.error for reading in readings for result in reading.results):
            self.check()
        if not task:
            return readings
        blank = served[0].first.blank
        return [each._replace(results=each.results or [blank(language=each.language)]) for each in readings]

    def _open(self, task: Task, model: Model, language: str) -> Serving:
        if problem := self._mismatch(task, model):
            raise UserError(f"The model {model.name} {problem}. Train it again, or use another --state.")
        reader = self._readers(self.featurizer.encoder.masks if self.featurizer else {}, language)
        try:
            shared = None if self._idle else self.featurizer
            return Serving.open(task, model, self.threshold(model), reader, shared)
        except UserError as error:
            cause = "was trained on" if language == BASE_LANGUAGE else f"judges {language} with"
            raise UserError(f"The model {model.name} {cause} another encoder. {error}") from error

    def _read_facts(self) -> None:
        if self.featurizer:
            self._enricher = Enricher.open(self.featurizer, self._settings, self.tasks)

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


def _as_hints(tags: Tags, count: int) -> Sequence[str | None]:
    """The language of each tag. A table's column has NaN for a missing one."""
    listed = [None] * count if tags is None else [tag if isinstance(tag, str) else None for tag in tags]
    if isinstance(tags, str) or len(listed) != count:
        raise TypeError("tags must be a list with a language tag, or None, for each text")
    languages = {tag: language_of(tag) for tag in set(listed)}
    return [languages[tag] for tag in listed]


def _without_facts(texts: Sequence[str], servings: Sequence[Serving], language: str) -> list[list[Result]]:
    return judge_batch(texts, servings)
