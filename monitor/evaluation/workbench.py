"""What the methods of one comparison share: the task, the encoder, and posts already encoded."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray

from monitor.concepts.passages import Passage, passages
from monitor.detection.features import Encoded, Mark, gather
from monitor.detection.featurizer import Featurizer
from monitor.detection.shipped import MULTILINGUAL_STARTERS, starters_encoder
from monitor.detection.task import Task
from monitor.encoder.adapter import Adapter
from monitor.encoder.devices import pick_device
from monitor.encoder.spec import EncoderSpec
from monitor.encoder.top import has_top
from monitor.evaluation.vectors import cached, cached_states
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.bags import Bags, Floats
from monitor.posts.post import Post
from monitor.settings.encoder import EncoderSettings
from monitor.training.languages import read_as
from monitor.training.parts import Part, parts_of


class Remembering(Featurizer):
    """The daemon's featurizer, for one task. It reads each text once and keeps the vectors on disk."""

    def __init__(self, plain: Featurizer, task: Task, folder: Path) -> None:
        super().__init__(plain.encoder, [task], fast=plain.fast)
        self._folder = folder
        self._posts: dict[str, dict[tuple[str, str], Encoded]] = {}

    @property
    def identity(self) -> str:
        """What the vectors depend on, to the last digit."""
        return f"{self.encoder.identity} {self.encoder.precision}"

    def like(self, spec: EncoderSpec, adapter: Adapter | None = None) -> Featurizer:
        """A fine-tuned copy serves one trial, so it keeps nothing."""
        other = super().like(spec, adapter)
        return Featurizer(other.encoder, self.readers.tasks, fast=self.fast) if adapter else other

    def vectors(self, passages: Sequence[Passage]) -> Sequence[Floats]:
        if has_top(self.encoder) and self.encoder.spec.adapters:  # A starter's, which training may tune.
            return [matrix for matrix, _ in self.states(passages)]
        return cached(self.encoder, self._folder)(passages)

    def states(self, passages: Sequence[Passage]) -> Sequence[tuple[Floats, ...]]:
        return cached_states(self.encoder, self._folder, passages)

    def posts(
        self, task: Task, texts: Sequence[str], languages: Sequence[str] | None = None
    ) -> list[Encoded]:
        known = self._posts.setdefault(self.encoder.identity, {})
        wanted = list(zip(texts, languages or [BASE_LANGUAGE] * len(texts), strict=True))
        if new := [each for each in wanted if each not in known]:
            encoded = self.encode([self.reader_of(language).read_for(task, text) for text, language in new])
            known.update(zip(new, encoded, strict=True))
        return [known[each] for each in wanted]

    def bags(
        self,
        task: Task,
        texts: Sequence[str],
        marks: Sequence[Mark] | None = None,
        languages: Sequence[str] | None = None,
    ) -> Bags:
        return gather(task, self.posts(task, texts, languages), self.encoder.width, marks)[0]


class Workbench:
    """An encoder is loaded only when a method asks for it, and once.

    `languages` has the one that was found for each text. Any other text is in English.
    """

    def __init__(
        self,
        task: Task,
        settings: EncoderSettings,
        folder: Path,
        *,
        fast: bool = False,
        languages: Mapping[str, str | None] | None = None,
    ) -> None:
        self.task = task
        self.languages = languages or {}
        self.fast = fast
        self.settings = settings
        self.folder = folder
        self._loaded = cache(self._load)

    @property
    def device(self) -> torch.device:
        return pick_device(self.settings)

    @property
    def languages_digest(self) -> str:
        foreign = sorted(each for each in self.languages.items() if each[1] != BASE_LANGUAGE)
        return hashlib.sha256(ascii(foreign).encode()).hexdigest()

    def parts(self, model: str = "") -> list[Part]:
        """Those that have posts to judge. An encoder that a method names judges every language."""
        task, spoken = self.task, set(self.languages.values()) or {BASE_LANGUAGE}
        chooses = task.multilingual and task.method == "co-decomp" and not model
        parts = parts_of(task, self.featurizer(starter=True).encoder.spec if chooses else None)
        return [part for part in parts if any(part.takes(task, language) for language in spoken)]

    def featurizer(self, model: str = "", *, starter: bool = False, part: Part = Part.ENGLISH) -> Remembering:
        """Of the named encoder, or else the part's; with the starter's adapter only if asked."""
        return self._loaded(model or self.settings.model, starter, part is Part.MULTILINGUAL)

    def read_as(self, texts: Sequence[str]) -> list[str]:
        return [read_as(self.task, self.languages.get(text)) for text in texts]

    def post(self, text: str) -> Post:
        return Post("", text, lang=self.languages.get(text))

    def post_vectors(self, model: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """The mean vector of each post's first passage: as Co-Decomp reads it, if it holds a keyword."""
        featurizer = self.featurizer(model)
        posts = featurizer.posts(self.task, texts, self.read_as(texts))
        others = [passages(text, [])[0] for text, post in zip(texts, posts, strict=True) if not post.passages]
        matrices = iter(featurizer.vectors(others))
        return np.array([(post.matrices[0] if post.passages else next(matrices))[0] for post in posts])

    def _load(self, model: str, starter: bool, multilingual: bool) -> Remembering:
        settings = self.settings.model_copy(update={"model": model})
        plain = Featurizer.load(settings, [self.task], starter=starter, fast=self.fast)
        if multilingual:
            spec = starters_encoder(MULTILINGUAL_STARTERS)
            plain = plain.like(spec if starter else replace(spec, adapters=()))
        return Remembering(plain, self.task, self.folder)
