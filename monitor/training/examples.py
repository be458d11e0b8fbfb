"""The labelled examples that come with a task."""

import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from monitor.detection.sorting import Sorter
from monitor.detection.task import Task, load_task
from monitor.language_folders import BASE_LANGUAGE, language_folder

# One example in this many is never trained on: it calibrates the starter, and can judge later models.
HELD_OUT_EVERY = 8


class Example(NamedTuple):
    """`label` indexes the task's classes."""

    text: str
    label: int
    language: str = BASE_LANGUAGE

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.text.encode(errors="replace")) % HELD_OUT_EVERY == 0


def own_examples(task: Task) -> list[Example]:
    """Those written in the task's YAML. Whatever one looks like, it is in one of the task's languages."""
    examples = [
        Example(text, task.classes.index(name)) for name, texts in task.examples.items() for text in texts
    ]
    if not (examples and task.multilingual):
        return examples
    found = map(Sorter([task]).language, (each.text for each in examples))
    return [
        each._replace(language=language if task.covers(language) else task.languages[0])
        for each, language in zip(examples, found, strict=True)
    ]


def shipped_examples(task: Task, languages: Iterable[str] = (BASE_LANGUAGE,)) -> list[Example]:
    """The model-written examples behind the task's starter, in those of these languages that have any."""
    if not task.starter:
        return []
    classes = load_task(task.starter).classes
    files = {each: language_folder(each) / "examples" / f"{task.starter}.jsonl" for each in languages}
    return [
        Example(row["text"], classes.index(row["label"]), language)
        for language, file in files.items()
        if file.is_file()
        for row in map(json.loads, file.read_bytes().splitlines())
    ]
