"""Co-Decomp as methods: ours, trained and applied by the daemon's own code, and the paper's."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

import numpy as np
import structlog
from pydantic import Field, NonNegativeInt

from monitor.detection.batch import Serving, judge_batch
from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.reading import Readers
from monitor.detection.targets import REACH, aim
from monitor.errors import UserError
from monitor.evaluation.method import Method, Prediction, Predictor, Training
from monitor.evaluation.parts import by_part
from monitor.evaluation.workbench import Workbench
from monitor.learning.bags import Floats
from monitor.learning.co_decomp import UNLABELED, CoDecomp
from monitor.learning.reach import reach
from monitor.posts.labels import Label
from monitor.settings import Settings
from monitor.training.examples import own_examples, shipped_examples
from monitor.training.fitting import as_model, learner, train, train_class_embeddings, tune_adapter
from monitor.training.languages import LanguageFinder
from monitor.training.learn import learn
from monitor.training.parts import Part
from monitor.training.starter import load_starter, multilingual_starter

PAPER_C = 1.0


def default(
    bench: Workbench,
    /,
    *,
    encoder: str = "",
    fine_tune: bool = False,
    rounds: NonNegativeInt = 0,
    target_precision: Annotated[float, Field(gt=0, lt=1)] | None = None,
) -> Method:
    """What `monitor train` makes, with the remaining posts as `--unlabeled`. With 0 labels, the starter.

    The settings `thresholds` and `target_precision` are not read. The option of that name chooses the
    threshold, as the setting does.
    """
    return by_part(bench, encoder, partial(_ours, bench, encoder, True, fine_tune, rounds, target_precision))


def no_starter(
    bench: Workbench, /, *, encoder: str = "", fine_tune: bool = False, rounds: NonNegativeInt = 0
) -> Method:
    """What `monitor train --no-starter` makes: Co-Decomp with no outside data."""
    return by_part(bench, encoder, partial(_ours, bench, encoder, False, fine_tune, rounds, None))


def paper(
    bench: Workbench,
    /,
    *,
    encoder: str = "",
    fine_tune: bool = False,
    rounds: NonNegativeInt = 25,
    view: str = "",
) -> Method:
    """The paper's Co-Decomp: a classifier for each concept, their bare product, co-training, and no starter.

    `view` measures one classifier alone. The paper also used an adapted BERT-base, and fine-tuned it.
    """
    return by_part(bench, encoder, partial(_paper, bench, encoder, fine_tune, rounds, view))


def _paper(bench: Workbench, encoder: str, fine_tune: bool, rounds: int, view: str, part: Part) -> Method:
    task, shared, teaches = bench.task, bench.featurizer(encoder, part=part), _teaching(bench)
    if view and view not in task.views:
        raise UserError(f"{task.name} has no view {view!r}. Give one of: {', '.join(task.views)}.")
    views = [view] if view else list(task.sets)

    def co_train(featurizer: Featurizer, training: Training, rounds: int) -> CoDecomp:
        pool = training.unlabeled if rounds else []
        texts, marks = training.texts + pool, training.people + [None] * len(pool)
        bags = featurizer.bags(task, texts, marks, bench.read_as(texts)).only(*views)
        estimator = learner(task).set_params(C=PAPER_C, rounds=rounds, calibrated=False)
        if training.earlier:
            estimator.set_params(prior=co_train(featurizer, training.earlier, 0).committee_)
        return estimator.fit(bags, np.r_[training.labels, [UNLABELED] * len(pool)].astype(int))  # type: ignore[no-any-return]

    def fit(training: Training) -> Predictor:
        featurizer: Featurizer = shared
        if training.earlier and not teaches(training.earlier, True):
            raise UserError(
                f"The out-of-domain file has a class with no keyword of {task.name} in it. "
                "Give another file, or add keywords to the task."
            )
        if not teaches(training, True):
            return _nothing(training)
        if fine_tune:
            bags = shared.bags(task, training.texts, languages=bench.read_as(training.texts))
            start = as_model(task, shared, co_train(shared, training, 0), bags, training.labels)
            posts = list(map(bench.post, training.texts))
            featurizer = shared.like(
                shared.encoder.spec, tune_adapter(task, shared, posts, training.labels, start)
            )
        fitted = co_train(featurizer, training, rounds)

        def predict(texts: Sequence[str]) -> Prediction:
            bags = featurizer.bags(task, texts, languages=bench.read_as(texts))
            scores = 1 - fitted.predict_proba(bags)[:, -1].astype(np.float64)
            return Prediction(scores, np.asarray(fitted.predict(bags)))

        return predict

    identity = _identity("paper", task, shared.identity, fine_tune, rounds, views)
    return Method(identity, fit, learns_in_stages=True)


def _ours(
    bench: Workbench,
    encoder: str,
    starter: bool,
    fine_tune: bool,
    rounds: int,
    precision: float | None,
    part: Part,
) -> Method:
    task, teaches = bench.task, _teaching(bench)
    if task.method == "class-embeddings":
        if encoder or fine_tune or rounds or precision:
            raise UserError(f"{task.name} uses class-embeddings, so this method takes no options.")
        return _without_encoder(bench, starter, part)
    shared = bench.featurizer(encoder, starter=starter, part=part)
    load = multilingual_starter if part is Part.MULTILINGUAL else load_starter
    start = load(task, shared, bench.folder) if starter else None
    settings = Settings(state=bench.folder, encoder=bench.settings, fast=bench.fast)
    options: dict[str, Any] = {"starter": starter, "fine_tune": fine_tune, "rounds": rounds}

    def labels_of(training: Training) -> list[Label]:
        rows = zip(training.texts, training.labels, training.people, strict=True)
        return [Label(bench.post(text), task.classes[label], person) for text, label, person in rows]

    def fit(training: Training) -> Predictor:
        model, labels, held_out = start, labels_of(training), None
        pool = list(map(bench.post, training.unlabeled))
        if training.earlier:  # In two stages, which only the classifiers can go through.
            model = train(task, shared, labels_of(training.earlier), (), start).model
        if teaches(training, model is None):
            if training.earlier:
                model = train(task, shared, labels, pool, model, fine_tune=fine_tune, rounds=rounds).model
            else:
                model, held_out = learn(settings, task, labels, pool, part=part, featurizer=shared, **options)
        if model is None:
            return _nothing(training)
        if precision:
            model = _aimed(model, settings, precision, training, held_out)
        return _served(bench, model, shared)

    weights = start and [start.threshold, start.judge, *([start.teacher] if shared.teacher_of(start) else [])]
    identity = _identity("taught" if starter else "ours", task, shared.identity, fine_tune, rounds, weights)
    return Method(f"{identity}{precision or ''}", fit, needs_labels=start is None, learns_in_stages=True)


def _aimed(
    model: Model, settings: Settings, precision: float, training: Training, held_out: Floats | None
) -> Model:
    """With the threshold that the setting `target_precision` would give it."""
    if held_out is not None and (tested := ~np.isnan(held_out[:, -1])).any():
        positive = training.labels[tested] != training.classes - 1
        promised = reach(1 - held_out[tested, -1], positive, np.zeros(0))._asdict()
        model = replace(model, card={**model.card, REACH: promised})
    wanted = settings.model_copy(update={"target_precision": {model.task: precision}})
    return replace(model, threshold=aim(model, wanted).threshold)


def _without_encoder(bench: Workbench, starter: bool, part: Part) -> Method:
    task, teaches = bench.task, _teaching(bench)
    examples = [*own_examples(task), *shipped_examples(task, part.languages(task))] if starter else []

    def fit(training: Training) -> Predictor:
        if not examples and not teaches(training, True):
            return _nothing(training)
        texts = training.texts + [example.text for example in examples]
        labels = np.array([*training.labels, *(example.label for example in examples)])
        languages = bench.read_as(training.texts) + [example.language for example in examples]
        return _served(bench, train_class_embeddings(task, texts, labels, languages), None)

    return Method(_identity("ours", task, examples), fit, needs_labels=not examples)


def _served(bench: Workbench, model: Model, featurizer: Featurizer | None) -> Predictor:
    task, readers = bench.task, Readers([bench.task])

    def predict(texts: Sequence[str]) -> Prediction:
        languages, judged = bench.read_as(texts), {}
        for language in set(languages):
            own = [text for text, spoken in zip(texts, languages, strict=True) if spoken == language]
            serving = Serving.open(task, model, model.threshold, readers({}, language), featurizer)
            for text, found in zip(own, judge_batch(own, [serving]), strict=True):
                judged[text] = found[0] if found else serving.blank()
        results = [judged[text] for text in texts]
        if error := next((result.error for result in results if result.error), None):
            raise UserError(
                f"A post could not be judged ({error}). Check --cache and the encoder's settings."
            )
        labels = [task.classes.index(result.label) for result in results]
        return Prediction(np.array([result.score for result in results]), np.array(labels, int))

    return predict


def _teaching(bench: Workbench) -> Callable[[Training, bool], bool]:
    """Only posts with a keyword can be learned from, and a small draw may have none in some class."""
    reaches = LanguageFinder(bench.task).reaches

    def teaches(training: Training, every_class: bool) -> bool:
        labelled = zip(training.texts, training.labels, strict=True)
        taught = {label for text, label in labelled if reaches(text, bench.languages.get(text))}
        return len(taught) == training.classes if every_class else bool(taught)

    return teaches


def _nothing(training: Training) -> Predictor:
    structlog.get_logger().warning("A draw has a class with no keyword in it. Its trial finds nothing.")
    return lambda texts: Prediction(np.zeros(len(texts)), np.full(len(texts), training.classes - 1))


def _identity(*parts: object) -> str:
    with np.printoptions(threshold=2**31):
        return hashlib.sha256(repr((version("codecomp-monitor"), parts)).encode(errors="replace")).hexdigest()
