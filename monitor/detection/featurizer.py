"""Texts to bags of instance vectors, each text encoded once for all the tasks that share an encoder."""

import threading
from collections.abc import Iterable, Sequence
from copy import copy
from weakref import WeakValueDictionary

import structlog
from msgspec.structs import replace
from safetensors.numpy import load_file

from monitor.concepts.passages import Passage
from monitor.detection.features import Encoded, Mark, gather
from monitor.detection.model import Model
from monitor.detection.reading import Reader, Readers
from monitor.detection.shipped import MULTILINGUAL_STARTERS, starters_encoder
from monitor.detection.task import STARTERS, Task
from monitor.encoder.adapter import Adapter, digest
from monitor.encoder.encoder import Encoder
from monitor.encoder.loading import configured, load_pretrained
from monitor.encoder.spec import EncoderSpec
from monitor.encoder.top import Top, below_top
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.bags import Bags, Floats
from monitor.progress import progress
from monitor.settings.encoder import EncoderSettings

# Few, as the alerts of a daemon that is retraining queue behind a chunk.
CHUNK = 128

# Each encoder is loaded once, and freed with the last model that uses it.
_encoders: WeakValueDictionary[object, Encoder] = WeakValueDictionary()
_loading = threading.Lock()


class Featurizer:
    """An encoder, and readers of the given tasks' mentions that mask as the encoder expects.

    If `fast`, it opens no model's teacher.
    """

    def __init__(self, encoder: Encoder, tasks: Iterable[Task], *, fast: bool = False) -> None:
        self.encoder = encoder
        self.fast = fast
        self.readers = Readers(tasks)
        self._teachers: dict[str, Encoder | None] = {}

    @property
    def reader(self) -> Reader:
        return self.reader_of(BASE_LANGUAGE)

    def reader_of(self, language: str) -> Reader:
        return self.readers(self.encoder.masks, language)

    @staticmethod
    def load(
        settings: EncoderSettings, tasks: Iterable[Task], *, starter: bool = True, fast: bool = False
    ) -> "Featurizer":
        """Of the configured encoder, with the starters' adapter if that was made for its weights."""
        ours = starters_encoder(STARTERS)
        wanted = configured(settings)
        if starter and (wanted.model, wanted.layers) == (ours.model, ours.layers):
            return Featurizer(_shared(ours, {}, settings), tasks, fast=fast)
        pretrained = load_pretrained(settings)
        fits = starter and pretrained.spec.fingerprint == ours.fingerprint
        return Featurizer(Encoder(pretrained, settings, _shipped(ours) if fits else []), tasks, fast=fast)

    def like(self, spec: EncoderSpec, adapter: Adapter | None = None) -> "Featurizer":
        """For the same tasks, of the encoder that a model names, with that model's own fine-tuning.

        Raises UserError if that encoder is not to be had.
        """
        own = self.encoder.spec
        if spec.identity == own.identity and not adapter:
            return self
        if spec.fingerprint == own.fingerprint:  # The same weights, perhaps from another place.
            spec = replace(own, adapters=spec.adapters)
        other = copy(self)
        other.encoder = _shared(spec, adapter or {}, self.encoder.settings)
        return other

    def multilingual(self) -> "Featurizer":
        """Of the student that judges other languages than English. Raises UserError if it cannot be had."""
        return self.like(starters_encoder(MULTILINGUAL_STARTERS))

    def for_tasks(self, tasks: Iterable[Task]) -> "Featurizer":
        """With the same encoders."""
        other = copy(self)
        other.readers = Readers(tasks)
        return other

    def teacher_of(self, model: Model | None) -> "Featurizer | None":
        """Of the model's teacher. None if it has none, if `fast`, or, with a warning, if that cannot be had.

        A machine with no network that has only the student's encoder thus goes on working.
        """
        return self.teacher(model.teacher.encoder) if model and model.teacher else None

    def teacher(self, spec: EncoderSpec) -> "Featurizer | None":
        if self.fast:
            return None
        if spec.identity not in self._teachers:
            try:
                self._teachers[spec.identity] = self.like(spec).encoder
            except UserError as error:
                self._teachers[spec.identity] = None
                structlog.get_logger().warning(f"The student judges alone, as with --fast. {error}")
        return self.like(spec) if self._teachers[spec.identity] else None

    def tunable(self) -> Encoder:
        """A copy of the encoder in fp32 that nobody else uses."""
        return _open(self.encoder.spec, {}, self.encoder.settings.model_copy(update={"precision": "fp32"}))

    def vectors(self, passages: Sequence[Passage]) -> Sequence[Floats]:
        return self.encoder.encode(passages)

    def states(self, passages: Sequence[Passage]) -> Sequence[tuple[Floats, ...]]:
        """For each passage its matrix, and its token states below the top layers."""
        return self.encoder.encode_with_tokens(passages, below_top)

    def top(self, adapter: Adapter) -> Top | None:
        """Raises UserError if the adapter does not fit."""
        return Top(self.encoder, adapter) if adapter else None

    def encode(self, posts: Sequence[Sequence[Passage]], top: Adapter | None = None) -> list[Encoded]:
        """Through the encoder's own top layers, or through these."""
        passages = [passage for post in posts for passage in post]
        if top:
            below = [states for _, states in self.states(passages)]
            matrices = iter(Top(self.encoder, top).encode(self.encoder.tokenizer(passages), below))
        else:
            matrices = iter(self.vectors(passages))
        return [Encoded(post, [next(matrices) for _ in post]) for post in posts]

    def read(
        self, task: Task, texts: Sequence[str], languages: Sequence[str] | None = None
    ) -> list[list[Passage]]:
        """The passages that the task judges of each text, in its language, which is by default English."""
        return [
            self.reader_of(language).read_for(task, text)
            for text, language in zip(texts, languages or [BASE_LANGUAGE] * len(texts), strict=True)
        ]

    def bags(
        self,
        task: Task,
        texts: Sequence[str],
        marks: Sequence[Mark] | None = None,
        languages: Sequence[str] | None = None,
    ) -> Bags:
        """One bag for every text, empty where the task has no keyword. Shows progress."""
        read = self.read(task, texts, languages)
        chunks = [read[first : first + CHUNK] for first in range(0, len(read), CHUNK)]
        posts = [post for chunk in progress(chunks, "Encoding") for post in self.encode(chunk)]
        return gather(task, posts, self.encoder.width, marks)[0]


def _shared(spec: EncoderSpec, adapter: Adapter, settings: EncoderSettings) -> Encoder:
    key = spec.identity, digest(adapter), settings
    with _loading:
        encoder = _encoders[key] = _encoders.get(key) or _open(spec, adapter, settings)
    return encoder


def _open(spec: EncoderSpec, adapter: Adapter, settings: EncoderSettings) -> Encoder:
    adapters = [*_shipped(spec), adapter] if adapter else _shipped(spec)
    return Encoder(load_pretrained(settings, spec), settings, adapters)


def _shipped(spec: EncoderSpec) -> list[Adapter]:
    files = [next(STARTERS.rglob(f"adapter-{name}.safetensors"), None) for name in spec.adapters]
    if not all(files):
        raise UserError("Its adapter is not in this release. Upgrade codecomp-monitor, or train it again.")
    return [load_file(file) for file in files if file]
