"""A changing set of texts as a learner sees them, each encoded once."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from monitor.detection.features import Mark
from monitor.detection.task import Task
from monitor.learning.bags import Bags

if TYPE_CHECKING:
    from monitor.detection.featurizer import Featurizer


class Vectors:
    """Keeps in memory the bags of the texts last asked for, and none of the texts. Any thread may ask."""

    def __init__(self, task: Task, featurizer: "Featurizer") -> None:
        self._task = task
        self._featurizer = featurizer
        self._bags = featurizer.bags(task, [])
        self._rows: dict[int, int] = {}
        self._lock = threading.Lock()

    def knows(self, text: str) -> bool:
        return hash((text, None)) in self._rows

    def bags(self, texts: Sequence[str], marks: Sequence[Mark] | None = None) -> Bags:
        wanted = list(zip(texts, marks or [None] * len(texts), strict=True))
        with self._lock:
            new = list(dict.fromkeys(pair for pair in wanted if hash(pair) not in self._rows))
            fresh = self._featurizer.bags(self._task, [text for text, _ in new], [mark for _, mark in new])
            rows = self._rows | {hash(pair): row for row, pair in enumerate(new, len(self._bags))}
            self._bags = Bags.join([self._bags, fresh])[[rows[hash(pair)] for pair in wanted]]
            self._rows = {hash(pair): row for row, pair in enumerate(wanted)}
            return self._bags
