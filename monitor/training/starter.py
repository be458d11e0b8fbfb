"""The model that serves a task before anyone has given a label."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import structlog

from monitor.detection.model import Model
from monitor.detection.shipped import MULTILINGUAL_STARTERS, starters_encoder
from monitor.detection.store import write_whole
from monitor.detection.task import STARTERS, Task, languages_of
from monitor.encoder.spec import EncoderSpec
from monitor.language_folders import BASE_LANGUAGE
from monitor.training.examples import Example, own_examples, shipped_examples

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer

log = structlog.get_logger()

# Shipped examples to encode when the shipped weights do not fit the encoder: a minute or so on BERT-base.
MOST_EXAMPLES = 800


def load_starter(task: Task, featurizer: "Featurizer | None", state: Path | None = None) -> Model | None:
    """The shipped weights, nudged by the task's own examples; None for a task with nothing to start from.

    For another encoder or method, it is fitted on the shipped examples instead. What had to be fitted
    is kept under `state`. `featurizer` may be None for a task that needs no encoder.
    """
    featurizer = featurizer if task.method == "co-decomp" else None
    shipped = _shipped(task, featurizer.encoder.identity) if featurizer else None
    part = None
    if featurizer and takes_multilingual(task, featurizer.encoder.spec):
        part = multilingual_starter(task, featurizer, state)
    examples = [
        each for each in own_examples(task) if each.language == BASE_LANGUAGE or not (part and shipped)
    ]
    if shipped is None:
        # Class embeddings know only the words that they were fitted on.
        languages = {BASE_LANGUAGE, *(() if featurizer else languages_of([task]))}
        more = [each for each in shipped_examples(task, sorted(languages)) if not each.held_out]
        examples += sorted(more, key=_shuffled)[: MOST_EXAMPLES if featurizer else None]
    model = _fitted(task, featurizer, examples, shipped, state) if examples else shipped
    return model and replace(model, multilingual=part)


def takes_multilingual(task: Task, encoder: EncoderSpec | None) -> bool:
    """Whether a model on this encoder leaves the task's other languages to the multilingual student.

    Whoever gives a task file an encoder of their own has chosen it for the languages in that file.
    """
    if not (task.multilingual and encoder):
        return False
    return task.built_in or encoder.fingerprint == starters_encoder(STARTERS).fingerprint


def multilingual_starter(task: Task, featurizer: "Featurizer", state: Path | None = None) -> Model | None:
    """As `load_starter`, for posts that are not in English. With no shipped weights, every example counts."""
    shipped = _shipped(task, starters_encoder(MULTILINGUAL_STARTERS).identity)
    examples = [each for each in own_examples(task) if each.language != BASE_LANGUAGE or not shipped]
    return _fitted(task, featurizer.multilingual(), examples, shipped, state) if examples else shipped


def _fitted(
    task: Task,
    featurizer: "Featurizer | None",
    examples: Sequence[Example],
    prior: Model | None,
    state: Path | None,
) -> Model:
    encoders = [featurizer, featurizer.teacher_of(prior)] if featurizer else []
    key = _digest(repr((task, examples, [each.encoder.identity for each in encoders if each])))
    kept = state and state / "starters" / f"{task.name}-{key}.safetensors"
    if kept and kept.is_file():
        return Model.from_bytes(kept.read_bytes())
    log.info("fitting a starter", task=task.name, examples=len(examples))
    model = _fit(task, featurizer, examples, prior)
    if kept:
        write_whole(kept, model.to_bytes())
    return model


def _shipped(task: Task, identity: str) -> Model | None:
    """Earlier starters stay in the package, for the models that were trained on their encoder."""
    for file in STARTERS.rglob(f"{task.starter}.safetensors") if task.starter else ():
        model = Model.from_bytes(file.read_bytes())
        if model.encoder and model.encoder.identity == identity:
            return replace(model, task=task.name, classes=task.classes)
    return None


def _fit(
    task: Task, featurizer: "Featurizer | None", examples: Sequence[Example], prior: Model | None
) -> Model:
    from monitor.training.fitting import fit, train_class_embeddings

    texts, labels, languages = zip(*examples, strict=True)
    if featurizer is None:
        return train_class_embeddings(task, texts, np.array(labels), languages)
    teacher = featurizer.teacher_of(prior)
    teachers = teacher.bags(task, texts, languages=languages) if teacher else None
    bags = featurizer.bags(task, texts, languages=languages)
    return fit(task, featurizer, bags, np.array(labels), prior, teachers)


def _shuffled(example: Example) -> str:
    return _digest(example.text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
