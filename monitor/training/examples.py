"""The labelled examples that come with a task."""

import json
import zlib
from typing import NamedTuple

from monitor.concepts.folders import language_folder
from monitor.detection.task import Task, load_task

# One example in this many is never trained on: it calibrates the starter, and can judge later models.
HELD_OUT_EVERY = 8


class Example(NamedTuple):
    """`label` indexes the task's classes."""

    text: str
    label: int

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.text.encode(errors="replace")) % HELD_OUT_EVERY == 0


def own_examples(task: Task) -> list[Example]:
    """Those written in the task's YAML."""
    return [
        Example(text, task.classes.index(name)) for name, texts in task.examples.items() for text in texts
    ]


def shipped_examples(task: Task) -> list[Example]:
    """The model-written examples behind the task's starter, if it names one."""
    if not task.starter:
        return []
    classes = load_task(task.starter).classes
    rows = map(
        json.loads,
        (language_folder() / "examples" / f"{task.starter}.jsonl").read_bytes().splitlines(),
    )
    return [Example(row["text"], classes.index(row["label"])) for row in rows]
