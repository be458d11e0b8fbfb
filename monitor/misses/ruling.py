"""A person's answer to a suggested keyword, on its way to every worker."""

import msgspec

from monitor.concepts.spelling import spellings
from monitor.detection.accepted import Ruling, ruling_key
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import MODELS
from monitor.retraining.stores import Stores

_LONGEST_WORD = 80


def rule(stores: Stores, task: Task, word: str, accepted: bool | None, concept: str | None = None) -> None:
    """None takes an earlier answer back. The concept is by default the task's first. Raises UserError."""
    if not task.keywords:
        raise UserError(f"The task {task.name} has no keywords to add to. Teach it with labels instead.")
    concept = concept or next(iter(task.keywords))
    if concept not in task.keywords:
        raise UserError(f"The task {task.name} has keywords for {', '.join(task.keywords)} alone.")
    word = next(iter(spellings(word)), "")
    if not (len(word) <= _LONGEST_WORD and word.isprintable() and any(map(str.isalpha, word))):
        raise UserError(f"A keyword holds a letter, and at most {_LONGEST_WORD} printable characters.")
    key = ruling_key(task.name, word)
    value = None if accepted is None else msgspec.json.encode(Ruling(word, concept, accepted))
    publish(stores.settings, [Record(MODELS, key, value)])
    stores.registry.receive(key, value)
