"""From a trained student and teacher to the files that ship: calibration, thresholds and model cards."""

from collections.abc import Sequence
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
from monitor.learning.bags import Floats
from monitor.learning.calibration import calibrate, precision_curve
from monitor.learning.scoring import Committee, probabilities
from monitor.settings.encoder import EncoderSettings
from monitor.training.recipe import corpus
from monitor.training.recipe.heads import Heads

TEACHER_WEIGHT = 0.5
# Log-odds added to `serious`, as few health reports are. Of the held-out examples that are serious, it then
# finds three in four, where it found two in three.
SERIOUS_LEAN = 1.0


class Choices(NamedTuple):
    """Chosen on development splits. The teacher is asked about the student's scores within `band`."""

    threshold: float
    band: tuple[float, float]


CHOICES = {
    "phm": Choices(0.45, (0.1, 0.9)),
    "symptoms": Choices(0.6, (0.2, 0.9)),
    "adr": Choices(0.55, (0.15, 0.9)),
    "intake": Choices(0.5, (0.25, 0.8)),
    "crisis": Choices(0.45, (0.1, 0.9)),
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
    small, large = (
        Featurizer(Encoder(load_pretrained(each.settings), each.settings, [each.adapter]), tasks)
        for each in (student, teacher)
    )
    for adapter in (student.adapter, teacher.adapter):
        write_whole(output / f"adapter-{digest(adapter)}.safetensors", save(dict(adapter)))
    for task in tasks:
        choices, examples = CHOICES[task.name], corpus.written(task)
        held = [example for example in examples if example.held_out]
        committee, own = _calibrated(task, small, student.heads, held)
        teachers_committee, teachers = _calibrated(task, large, teacher.heads, held)
        second = Teacher(
            large.encoder.spec,
            teachers_committee,
            _leaning(task, teacher.heads.details_of(task)),
            choices.band,
            TEACHER_WEIGHT,
            picks_mentions=task.health,
        )
        served = np.where(second.is_asked(own)[:, None], second.blend(own, teachers), own)
        card = {
            "method": task.method,
            "trained_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "encoder": student.settings.model,
            "teacher": teacher.settings.model,
            "description": task.description,
            "model_written_examples": len(examples) - len(held),
            "held_out_examples": len(held),
            "public_data": CREDIT,
        }
        model = Model(
            task.name,
            0,
            task.classes,
            committee,
            small.encoder.spec,
            choices.threshold,
            tuple(precision_curve(1 - probabilities(served)[:, -1]).round(4).tolist()),
            card,
            details=_leaning(task, student.heads.details_of(task)),
            teacher=second,
        )
        write_whole(output / f"{task.name}.safetensors", model.to_bytes())


def _leaning(task: Task, details: Details) -> Details:
    if not (task.health and details.serious):
        return details
    return replace(details, serious=replace(details.serious, bias=details.serious.bias + SERIOUS_LEAN))


def _calibrated(
    task: Task, featurizer: Featurizer, heads: Heads, held: Sequence[corpus.Marked]
) -> tuple[Committee, Floats]:
    """The task's committee, and its log-odds for the held-out examples that it was calibrated on."""
    bags = featurizer.bags(task, [example.text for example in held])
    classes = np.array([example.label for example in held])[bags.present]
    product = Committee(heads.classifiers(task), 1.0, np.zeros(len(task.classes) - 1))
    sums = product.combine(product.votes(bags))
    scale, shift = calibrate(sums, classes, 1 / len(task.views), product.shift)
    committee = Committee(product.classifiers, scale, shift)
    return committee, committee.combine(committee.votes(bags))
