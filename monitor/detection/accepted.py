"""Keywords that people added to a task while it ran. They are kept, and travel, with the task's models."""

import hashlib
from contextlib import suppress
from dataclasses import replace

import msgspec

from monitor.concepts.keywords import Keyword
from monitor.detection.store import ModelStore
from monitor.detection.task import Task


class Ruling(msgspec.Struct, frozen=True):
    """A person's answer to a suggested word: it is a keyword of this concept, or it is not."""

    word: str
    concept: str
    accepted: bool
    format: int = 1


def ruling_key(task: str, word: str) -> str:
    """On the `models` topic. Each word has its own, so two people's answers never overwrite each other."""
    return f"{task}/keyword-{hashlib.sha256(word.encode(errors='replace')).hexdigest()[:16]}"


def rulings(store: ModelStore, task: str) -> list[Ruling]:
    """In alphabetical order."""
    found = []
    for path in store.folder(task).glob("keyword-*.json"):
        with suppress(OSError, msgspec.DecodeError):
            found.append(msgspec.json.decode(path.read_bytes(), type=Ruling))
    return sorted(found, key=lambda ruling: ruling.word)


def with_accepted(task: Task, store: ModelStore) -> Task:
    """As if the words stood in the task's file. Those of a concept that it no longer has are left out."""
    accepted = [ruling for ruling in rulings(store, task.name) if ruling.accepted]
    for concept, listed in task.keywords.items():
        if added := tuple(Keyword(ruling.word) for ruling in accepted if ruling.concept == concept):
            task = replace(with_keywords(task, concept, listed + added), lists=task.lists)
    return task


def with_keywords(task: Task, concept: str, keywords: tuple[Keyword, ...]) -> Task:
    """With these in place of the concept's own and its list, in a set that no other task shares."""
    sets = {**task.sets, concept: f"{task.name}.{concept}"}
    lists = {title: name for title, name in task.lists.items() if title != concept}
    return replace(task, sets=sets, keywords={**task.keywords, concept: keywords}, lists=lists)
