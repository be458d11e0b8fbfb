"""The recipe from end to end."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from monitor.detection.reading import Reader
from monitor.detection.task import STARTERS, Task, load_tasks
from monitor.encoder.adapter import Adapter
from monitor.encoder.encoder import Encoder
from monitor.encoder.forward import pooled
from monitor.encoder.loading import DEFAULT_MASKS, load_pretrained
from monitor.settings.encoder import EncoderSettings
from monitor.training.recipe.distilling import distil
from monitor.training.recipe.int8 import quantise
from monitor.training.recipe.lessons import Lesson
from monitor.training.recipe.packaging import Trained, package
from monitor.training.recipe.pupil import Pupil
from monitor.training.recipe.syllabus import Syllabus, shuffled

TASKS = ("phm", "symptoms", "adr", "intake", "crisis")

TEACHER = EncoderSettings(model="FacebookAI/roberta-base", device="cpu", precision="fp32")
TEACHER_RANK, TEACHER_FROZEN_LAYERS = 16, 4
TEACHER_RATES = (5e-4, 5e-4, 4e-4)  # One for each of the syllabus's rounds.
SAMPLE = 64

STUDENT = EncoderSettings(device="cpu", precision="fp32")
STUDENT_RANK, STUDENT_RATE = 32, 1.2e-3
# The student goes on from the first starters' adapter, which the package keeps for stored models.
FIRST_ADAPTER = "adapter-1cd0772d55b8c1e4.safetensors"


def build(data: Path, output: Path, work: Path) -> None:
    """Trains on the public sets in `data` and the shipped examples, and writes the starters to `output`.

    Checkpoints go to `work`, and a second call goes on from them.
    """
    tasks = load_tasks(TASKS)
    syllabus = Syllabus(tasks, Reader(tasks, DEFAULT_MASKS), data)
    work.mkdir(parents=True, exist_ok=True)
    teacher = train_teacher(tasks, syllabus, work)
    pool = distil(teacher.encoder, teacher.heads, tasks, syllabus.pool(), work)
    student = train_student(tasks, syllabus, pool, work)
    package(
        tasks,
        Trained(STUDENT, _joined(_first_adapter(), student.learnt()), student.heads),
        Trained(TEACHER, teacher.learnt(), teacher.heads),
        output,
    )


def train_teacher(tasks: Sequence[Task], syllabus: Syllabus, work: Path) -> Pupil:
    encoder = Encoder(load_pretrained(TEACHER), TEACHER)
    sample = encoder.tokenizer([lesson.passage for lesson in syllabus.round(1)[:SAMPLE]])
    quantise(encoder.network, lambda: pooled(encoder.network, sample))
    teacher = Pupil(encoder, tasks, TEACHER_RANK, TEACHER_FROZEN_LAYERS)
    for number, rate in enumerate(TEACHER_RATES, 1):
        teacher.study(syllabus.round(number), rate, work / f"teacher-{number}.pt")
    return teacher


def train_student(tasks: Sequence[Task], syllabus: Syllabus, pool: Sequence[Lesson], work: Path) -> Pupil:
    """First on the pool's posts from the teacher's last round, which mark most, and then on all of it."""
    student = Pupil(Encoder(load_pretrained(STUDENT), STUDENT, [_first_adapter()]), tasks, STUDENT_RANK)
    last_round = {lesson.passage.text.casefold() for lesson in syllabus.round(len(TEACHER_RATES))}
    marked = [lesson for lesson in pool if lesson.passage.text.casefold() in last_round]
    random = np.random.default_rng(0)
    lessons = shuffled(marked, random) + shuffled(pool, random)
    student.study(lessons, STUDENT_RATE, work / "student.pt")
    return student


def _first_adapter() -> Adapter:
    return load_file(next(STARTERS.rglob(FIRST_ADAPTER)))


def _joined(one: Adapter, other: Adapter) -> Adapter:
    """One adapter, of both their ranks, that changes the weights as the two do."""
    return {name: np.concatenate([one[name], other[name]], int(name.endswith(".up"))) for name in one}
