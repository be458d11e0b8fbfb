"""From a trained student and teacher to the files that ship: calibration, thresholds and model cards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save

from monitor.detection.details import Details
from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.store import write_whole
from monitor.detection.task import Task
from monitor.detection.teacher import Teacher
from monitor.encoder.adapter import Adapter, digest
from monitor.encoder.encoder import Encoder
from monitor.encoder.loading import load_pretrained
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.bags import Floats
from monitor.learning.calibration import calibrate, precision_curve
from monitor.learning.scoring import Committee, probabilities
from monitor.settings.encoder import EncoderSettings
from monitor.training.recipe import corpus
from monitor.training.recipe.heads import Heads

# By language.
Examples = Mapping[str, Sequence[corpus.Marked]]

TEACHER_WEIGHT = 0.5
# Log-odds added to `serious`, as few health reports are. Of the held-out examples that are serious, it then
# finds three in four, where it found two in three.
SERIOUS_LEAN = 1.0


class Choices(NamedTuple):
    """Chosen on development splits. The teacher is asked about the student's scores within `band`."""

    threshold: float
    band: tuple[float, float]
    multilingual_threshold: float


CHOICES = {
    "phm": Choices(0.45, (0.1, 0.9), 0.4),
    "symptoms": Choices(0.6, (0.2, 0.9), 0.45),
    "adr": Choices(0.55, (0.15, 0.9), 0.4),
    "intake": Choices(0.5, (0.25, 0.8), 0.5),
    "crisis": Choices(0.45, (0.1, 0.9), 0.5),
}
# The tasks share both encoders, so every starter has learnt from all of these.
CREDIT = (
    "illness: Karisani, Karisani and Xiong, Findings of EMNLP 2022 (MIT); "
    "CrisisLexT26: Olteanu, Vieweg and Castillo, CSCW 2015 (MIT); "
    "CrisisLexT6: Olteanu, Castillo, Diaz and Vieweg, ICWSM 2014 (MIT); "
    "PsyTAR: Zolnoori et al., 2019 (CC BY 4.0)"
)


class Trained(NamedTuple):
    settings: EncoderSettings
    adapter: Adapter
    heads: Heads


def package(tasks: Sequence[Task], student: Trained, teacher: Trained, output: Path) -> None:
    """Writes a model for each task, and the two adapters that they share."""
    small, large = (_shipping(each, tasks, output) for each in (student, teacher))
    for task in tasks:
        choices, examples = CHOICES[task.name], {BASE_LANGUAGE: corpus.written(task)}
        committee, own = _calibrated(task, small, student.heads, examples)
        teachers_committee, teachers = _calibrated(task, large, teacher.heads, examples)
        second = Teacher(
            large.encoder.spec,
            teachers_committee,
            leaning(task, teacher.heads.details_of(task)),
            choices.band,
            TEACHER_WEIGHT,
            picks_mentions=task.health,
        )
        served = np.where(second.is_asked(own)[:, None], second.blend(own, teachers), own)
        model = _model(task, small, student.heads, committee, choices.threshold, served, examples)
        model = replace(model, teacher=second, card={**model.card, "teacher": teacher.settings.model})
        write_whole(output / f"{task.name}.safetensors", model.to_bytes())


def package_multilingual(tasks: Sequence[Task], student: Trained, output: Path) -> None:
    """Writes a model for each task, with no teacher, and the adapter that they share."""
    featurizer = _shipping(student, tasks, output)
    for task in tasks:
        examples = {language: corpus.written(task, language) for language in corpus.other_languages()}
        committee, own = _calibrated(task, featurizer, student.heads, examples)
        threshold = CHOICES[task.name].multilingual_threshold
        model = _model(task, featurizer, student.heads, committee, threshold, own, examples)
        write_whole(output / f"{task.name}.safetensors", model.to_bytes())


def leaning(task: Task, details: Details, lean: float = SERIOUS_LEAN) -> Details:
    if not (task.health and details.serious):
        return details
    return replace(details, serious=replace(details.serious, bias=details.serious.bias + lean))


def _shipping(trained: Trained, tasks: Sequence[Task], output: Path) -> Featurizer:
    """Writes the adapter, and gives the encoder as users will have it."""
    write_whole(output / f"adapter-{digest(trained.adapter)}.safetensors", save(dict(trained.adapter)))
    return Featurizer(Encoder(load_pretrained(trained.settings), trained.settings, [trained.adapter]), tasks)


def _model(
    task: Task,
    featurizer: Featurizer,
    heads: Heads,
    committee: Committee,
    threshold: float,
    log_odds: Floats,
    examples: Examples,
) -> Model:
    """`log_odds` are those that it gives the held-out examples."""
    held = len(_held_out(examples))
    card = {
        "method": task.method,
        "trained_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "encoder": featurizer.encoder.spec.model,
        "description": task.description,
        "model_written_examples": sum(map(len, examples.values())) - held,
        "held_out_examples": held,
        "public_data": CREDIT,
    }
    return Model(
        task.name,
        0,
        task.classes,
        committee,
        featurizer.encoder.spec,
        threshold,
        tuple(precision_curve(1 - probabilities(log_odds)[:, -1]).round(4).tolist()),
        card,
        details=leaning(task, heads.details_of(task)),
    )


def _held_out(examples: Examples) -> list[tuple[str, corpus.Marked]]:
    return [(language, post) for language, posts in examples.items() for post in posts if post.held_out]


def _calibrated(
    task: Task, featurizer: Featurizer, heads: Heads, examples: Examples
) -> tuple[Committee, Floats]:
    """The task's committee, and its log-odds for the held-out examples that it was calibrated on."""
    languages, held = zip(*_held_out(examples), strict=True)
    bags = featurizer.bags(task, [example.text for example in held], languages=languages)
    classes = np.array([example.label for example in held])[bags.present]
    product = Committee(heads.classifiers(task), 1.0, np.zeros(len(task.classes) - 1))
    sums = product.combine(product.votes(bags))
    scale, shift = calibrate(sums, classes, 1 / len(task.views), product.shift)
    committee = Committee(product.classifiers, scale, shift)
    return committee, committee.combine(committee.votes(bags))
