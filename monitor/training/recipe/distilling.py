"""The teacher's reading of a pool of posts, as lessons for the student."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save
from torch import Tensor

from monitor.detection.reading import for_task
from monitor.detection.store import write_whole
from monitor.detection.task import Task
from monitor.encoder.adapter import digest
from monitor.encoder.encoder import Encoder
from monitor.learning.bags import Floats
from monitor.progress import progress
from monitor.training.recipe.heads import IMITATED_WIDTH, Heads
from monitor.training.recipe.lessons import Answer, Lesson

CHUNK = 2048
# The weight of the teacher's answer. A label, where there is one, has the rest.
TRUST = 0.55
SAMPLED_VECTORS = 20_000


@torch.no_grad()
def distil(
    teacher: Encoder, heads: Heads, tasks: Sequence[Task], pool: Sequence[Lesson], work: Path
) -> list[Lesson]:
    """Adds the teacher's vectors to each lesson, and its answer for every task whose keyword is there."""
    chunks = [pool[first : first + CHUNK] for first in range(0, len(pool), CHUNK)]
    vectors = torch.cat([_read(teacher, heads, chunk, work) for chunk in progress(chunks, "Labelling")])
    ends = np.cumsum([len(lesson.passage.spans) + 1 for lesson in pool])[:-1].tolist()
    taught = []
    for lesson, matrix, summary in zip(
        pool, vectors.tensor_split(ends), np.split(_principal(vectors), ends), strict=True
    ):
        labels = {answer.task.name: answer for answer in lesson.answers}
        answers = [
            _blended(heads.answer(task, lesson.passage, matrix), labels.get(task.name))
            for task in tasks
            if for_task(task, [lesson.passage])
        ]
        taught.append(Lesson(lesson.passage, tuple(answers), summary))
    return taught


def _blended(taught: Answer, label: Answer | None) -> Answer:
    if label is None:
        return taught._replace(weight=TRUST)

    def blend(soft: Floats, hard: Floats) -> Floats:
        return np.where(np.isnan(hard), soft, TRUST * soft + (1 - TRUST) * hard)

    return Answer(
        taught.task,
        blend(taught.chances, label.chances),
        blend(taught.keywords, label.keywords),
        blend(taught.people, label.people),
        blend(taught.details, label.details),
    )


def _read(teacher: Encoder, heads: Heads, chunk: Sequence[Lesson], work: Path) -> Tensor:
    """The passages' matrices, one under another. They are kept in `work`, known by the teacher's heads."""
    passages = [lesson.passage for lesson in chunk]
    read = (
        digest({name: weights.numpy() for name, weights in heads.state_dict().items()}),
        [(passage.text, passage.spans) for passage in passages],
    )
    key = hashlib.sha256(ascii(read).encode())
    file = work / f"vectors-{key.hexdigest()[:16]}.safetensors"
    if not file.is_file():
        write_whole(file, save({"vectors": np.concatenate(teacher.encode(passages)).astype("f2")}))
    return torch.from_numpy(load_file(file)["vectors"]).float()


def _principal(vectors: Tensor) -> Floats:
    """The main components of the standardised vectors, with a mean variance of 1."""
    standard = (vectors - vectors.mean(0)).div_(vectors.std(0))
    _, directions = torch.linalg.eigh(standard[:: len(standard) // SAMPLED_VECTORS + 1].T.cov())
    components: Tensor = standard @ directions[:, -IMITATED_WIDTH:]
    return (components / components.std()).numpy()
