"""Labelled posts, from and to a user's file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from monitor.posts.files import Columns
from monitor.posts.post import Post


@dataclass(frozen=True, slots=True)
class Label:
    """A post and its class. `person` is the span of the affected person, where the user marked one."""

    post: Post
    label: str
    person: tuple[int, int] | None = None
    topic: str | None = None
    fold: int | None = None
    split: str | None = None


def read_labels(
    path: Path, classes: Sequence[str], columns: Columns = Columns(), *, require_two_classes: bool = True
) -> list[Label]:
    """The file's labels. `classes` are the task's names, the negative one last."""
    names = {str(number): name for number, name in enumerate(classes, 1)} | {"0": classes[-1]}
    with path.open("rb") as file:
        rows = [json.loads(line) for line in file if line.strip()]
    return [
        Label(
            Post(str(row.get("id", number)), row["text"]),
            names.get(str(row["label"]), row["label"]),
            tuple(row["person"]) if row.get("person") else None,
            row.get("topic"),
            row.get("fold"),
            row.get("split"),
        )
        for number, row in enumerate(rows)
    ]
