"""From passages and their vectors to a task's bags of instances."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.passages import Passage
from monitor.detection.task import Task
from monitor.learning.bags import Bags, Floats, View

Mark = tuple[int, int] | None


class Instance(NamedTuple):
    """A row of a passage's matrix, and its mention unless it is the passage's mean."""

    passage: int
    row: int
    mention: Mention | None


def instances(task: Task, view: str, passages: Sequence[Passage]) -> list[Instance]:
    """A post's instances in one view. A passage with no mention of the concept gives its mean instead."""
    mention_set = task.sets.get(view)
    found = []
    for place, passage in enumerate(passages):
        found += [
            Instance(place, row, mention)
            for row, mention in enumerate(passage.mentions, 1)
            if mention.concept == mention_set
        ] or [Instance(place, 0, None)]
    return found


def is_marked(instance: Instance, mark: Mark) -> bool:
    mention = instance.mention
    if not (mark and mention and mention.concept == PERSON):
        return False
    return mark == (mention.start, mention.end) or (mention.start < mark[1] and mark[0] < mention.end)


class Encoded(NamedTuple):
    """A post's passages, each with its matrix from the encoder. Both are empty if it has no keyword.

    `tuned` has the matrices from a model's own top layers, if it has such.
    """

    passages: Sequence[Passage]
    matrices: Sequence[Floats]
    tuned: Sequence[Floats] = ()


def gather(
    task: Task, posts: Sequence[Encoded], width: int, marks: Sequence[Mark] | None = None
) -> tuple[Bags, dict[str, list[Mention | None]]]:
    """The bags of all the posts, and the mention behind each of their rows."""
    views, mentions = {}, {}
    for name in task.views:
        bags = [instances(task, name, post.passages) for post in posts]
        rows = [(owner, instance) for owner, bag in enumerate(bags) for instance in bag]
        vectors = [posts[owner].matrices[instance.passage][instance.row] for owner, instance in rows]
        views[name] = View(
            np.array(vectors, dtype=np.float32).reshape(-1, width),
            np.array([len(bag) for bag in bags], dtype=np.int64),
            np.array(
                [is_marked(instance, marks[owner] if marks else None) for owner, instance in rows], bool
            ),
        )
        mentions[name] = [instance.mention for _, instance in rows]
    return Bags(views), mentions
