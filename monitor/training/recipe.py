"""The starters' recipe: one adapter for the default encoder, and each task's classifiers on top of it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save

from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model
from monitor.detection.reading import for_task
from monitor.detection.store import write_whole
from monitor.detection.task import Task, load_tasks
from monitor.encoder.encoder import Encoder
from monitor.encoder.loading import load_pretrained
from monitor.learning.calibration import calibrate, precision_curve
from monitor.learning.scoring import Committee, Linear
from monitor.settings import BUILT_IN_TASKS
from monitor.settings.encoder import EncoderSettings
from monitor.training import public_sets
from monitor.training.examples import Example, shipped_examples
from monitor.training.fine_tuning import Lesson, Tuned, tune

EPOCHS, RANK, RATE, BATCH_SIZE = 3, 16, 1.5e-3, 32
SETTINGS = EncoderSettings(precision="fp32")


class Recipe(NamedTuple):
    """`public` is how many positive and negative posts of a public set are each seen once.

    `shift` moves the log-odds from the examples' balanced classes to real traffic's. It and `threshold`
    were chosen on development splits.
    """

    shift: float
    threshold: float
    public: tuple[int, int] = (0, 0)
    credit: str | None = None


RECIPES = {
    "phm": Recipe(
        -0.3, 0.4, (3300, 6600), "illness: Karisani, Karisani and Xiong, Findings of EMNLP 2022 (MIT)"
    ),
    "crisis": Recipe(-1.0, 0.5, (1500, 3600), "CrisisLexT26: Olteanu, Vieweg and Castillo, CSCW 2015 (MIT)"),
    "adr": Recipe(-1.5, 0.3),
    "intake": Recipe(-0.3, 0.45),
}


def build(data: Path, output: Path) -> None:
    """Trains on the public sets in `data` and the shipped examples, and writes the files to `output`."""
    package(train_together(data, SETTINGS), output)


def train_together(data: Path, settings: EncoderSettings) -> Tuned:
    tasks = load_tasks(BUILT_IN_TASKS)
    featurizer = Featurizer.load(settings, tasks, starter=False)
    public = {"phm": public_sets.illness(data), "crisis": public_sets.crisislex(data)}
    random = np.random.default_rng(0)
    epochs: list[list[Lesson]] = [[] for _ in range(EPOCHS)]
    for task in tasks:
        written = _lessons(task, featurizer, shipped_examples(task))
        found = _lessons(task, featurizer, public.get(task.name, []))
        found = [found[index] for index in random.permutation(len(found))]
        for index, lessons in enumerate(epochs):
            lessons += written
            for label, most in enumerate(RECIPES[task.name].public):
                lessons += [lesson for lesson in found if lesson.label == label][index:most:EPOCHS]
    start = {task.name: _untrained(task, featurizer.encoder.width) for task in tasks}
    return tune(featurizer.encoder, epochs, start, rank=RANK, rate=RATE, batch_size=BATCH_SIZE)


def package(tuned: Tuned, output: Path) -> None:
    """Calibrates each task on its held-out examples, and writes its model and the shared adapter."""
    tasks = load_tasks(BUILT_IN_TASKS)
    featurizer = Featurizer(Encoder(load_pretrained(SETTINGS), SETTINGS, [tuned.adapter]), tasks)
    spec = featurizer.encoder.spec
    write_whole(output / f"adapter-{spec.adapters[0]}.safetensors", save(dict(tuned.adapter)))
    for task in tasks:
        recipe, examples = RECIPES[task.name], shipped_examples(task)
        held = [example for example in examples if example.held_out]
        bags = featurizer.bags(task, [example.text for example in held])
        classes = np.array([example.label for example in held])[bags.present]
        product = Committee(tuned.classifiers[task.name], 1.0, np.zeros(len(task.classes) - 1))
        sums = product.combine(product.votes(bags))
        scale, shift = calibrate(sums, classes, 1 / len(task.views), product.shift)
        committee = Committee(product.classifiers, scale, shift + recipe.shift)
        precisions = tuple(precision_curve(1 - committee.predict_proba(bags)[:, -1]).round(4).tolist())
        card = {
            "method": task.method,
            "trained_at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "encoder": SETTINGS.model,
            "description": task.description,
            "model_written_examples": len(examples) - len(held),
            "held_out_examples": len(held),
            "public_data": recipe.credit,
        }
        model = Model(task.name, 0, task.classes, committee, spec, recipe.threshold, precisions, card)
        write_whole(output / f"{task.name}.safetensors", model.to_bytes())


def _lessons(task: Task, featurizer: Featurizer, examples: Sequence[Example]) -> list[Lesson]:
    """One for each distinct post that is not held out and fits in one passage."""
    lessons = {}
    for example in examples:
        passages = for_task(task, featurizer.reader.read(example.text))
        if len(passages) == 1 and not example.held_out:
            lessons[passages[0].text.casefold()] = Lesson(task, passages[0], example.label)
    return list(lessons.values())


def _untrained(task: Task, width: int) -> dict[str, Linear]:
    outputs = len(task.classes) - 1
    return {view: Linear(np.zeros((width, outputs)), np.zeros(outputs)) for view in task.views}
