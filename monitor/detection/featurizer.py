"""Texts to bags of instance vectors, each text encoded once for all tasks."""

from collections.abc import Iterable, Sequence
from typing import Self

from safetensors.numpy import load_file

from monitor.concepts.passages import Passage
from monitor.detection.features import Encoded, Mark, gather
from monitor.detection.reading import Reader, for_task
from monitor.detection.task import STARTERS, Task
from monitor.encoder.adapter import Adapter
from monitor.encoder.encoder import Encoder
from monitor.encoder.loading import load_pretrained
from monitor.learning.bags import Bags
from monitor.progress import progress
from monitor.settings.encoder import EncoderSettings

# Few, as the alerts of a daemon that is retraining queue behind a chunk.
CHUNK = 128


class Featurizer:
    """An encoder, and a reader of the given tasks' mentions that masks as the encoder expects."""

    def __init__(self, encoder: Encoder, tasks: Iterable[Task]) -> None:
        self.encoder = encoder
        self.reader = Reader(tasks, encoder.masks)

    @classmethod
    def load(
        cls,
        settings: EncoderSettings,
        tasks: Iterable[Task],
        adapter: Adapter | None = None,
        *,
        starter: bool = True,
    ) -> Self:
        """With the starters' shared adapter if it was made for these weights, then the given one."""
        pretrained = load_pretrained(settings)
        shipped = STARTERS / f"adapter-{pretrained.fingerprint()}.safetensors"
        adapters: list[Adapter] = [load_file(shipped)] if starter and shipped.is_file() else []
        return cls(Encoder(pretrained, settings, [*adapters, adapter] if adapter else adapters), tasks)

    def with_adapter(self, task: Task, adapter: Adapter | None, **changes: str) -> Self:
        """A separate copy of this shared encoder for one task, with the task's own fine-tuning."""
        settings = self.encoder.settings.model_copy(update=changes)
        return self.load(settings, [task], adapter, starter="+" in self.encoder.identity)

    def encode(self, posts: Sequence[Sequence[Passage]]) -> list[Encoded]:
        matrices = iter(self.encoder.encode([passage for passages in posts for passage in passages]))
        return [Encoded(passages, [next(matrices) for _ in passages]) for passages in posts]

    def bags(self, task: Task, texts: Sequence[str], marks: Sequence[Mark] | None = None) -> Bags:
        """One bag for every text, empty where the task has no keyword. Shows progress."""
        chunks = [texts[first : first + CHUNK] for first in range(0, len(texts), CHUNK)]
        posts = [
            post
            for chunk in progress(chunks, "Encoding")
            for post in self.encode([for_task(task, self.reader.read(text)) for text in chunk])
        ]
        return gather(task, posts, self.encoder.width, marks)[0]
