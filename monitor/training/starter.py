"""The model that serves a task before anyone has given a label."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import structlog

from monitor.detection.model import Model
from monitor.detection.store import write_whole
from monitor.detection.task import STARTERS, Task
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
    examples = own_examples(task)
    if shipped is None:
        more = [example for example in shipped_examples(task) if not example.held_out]
        examples += sorted(more, key=lambda example: _digest(example.text))[
            : MOST_EXAMPLES if featurizer else None
        ]
    if not examples:
        return shipped
    encoders = [featurizer, featurizer.teacher_of(shipped)] if featurizer else []
    key = _digest(repr((task, examples, [each.encoder.identity for each in encoders if each])))
    kept = state and state / "starters" / f"{task.name}-{key}.safetensors"
    if kept and kept.is_file():
        return Model.from_bytes(kept.read_bytes())
    log.info("fitting a starter", task=task.name, examples=len(examples))
    model = _fit(task, featurizer, examples, shipped)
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

    texts, classes = [example.text for example in examples], np.array([example.label for example in examples])
    if featurizer is None:
        return train_class_embeddings(task, texts, classes)
    teacher = featurizer.teacher_of(prior)
    teachers = teacher.bags(task, texts) if teacher else None
    return fit(task, featurizer, featurizer.bags(task, texts), classes, prior, teachers)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
