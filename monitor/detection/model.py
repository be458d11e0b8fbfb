"""A trained model for one task, and its stored form: one safetensors file, never a pickle."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from monitor.concepts.passages import MAX_LENGTH
from monitor.detection.details import Details
from monitor.detection.teacher import Teacher
from monitor.encoder.spec import EncoderSpec
from monitor.errors import NotYet, UserError
from monitor.language_folders import BASE_LANGUAGE
from monitor.learning.ngrams import Ngrams
from monitor.learning.scoring import Committee, Linear

if TYPE_CHECKING:
    from monitor.learning.class_embeddings import ClassEmbeddings

FORMAT = 2
"""A model, in `models/TASK/VERSION.safetensors` in the state folder and on the topic `models`. It holds
arrays, a description in JSON and a SHA-256 of both, and nothing is pickled. Earlier versions open too. A
damaged file or a newer version is refused, so upgrade every worker before you train.
"""
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Model:
    """Version 0 is the starter.

    `encoder` names the encoder that it needs, if it needs one; `adapter` is its own fine-tuning on top of
    that. `precisions` is the precision expected at thresholds 0.01, 0.02 … 0.99. With a `teacher`, the
    rest of the model is called its student.

    `top` tunes only the encoder's top layers, so the rest stays shared with other models. `ngrams` adds to
    the judge's log-odds. In a task with no keywords, `first_stage` is positive for the posts worth encoding.

    `multilingual` is the part that judges posts in other languages than English, and is itself a model.
    """

    task: str
    version: int
    classes: tuple[str, ...]
    judge: "Committee | ClassEmbeddings"
    encoder: EncoderSpec | None
    threshold: float
    precisions: tuple[float, ...]
    card: Mapping[str, Any]
    adapter: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    details: Details = field(default_factory=Details)
    teacher: Teacher | None = None
    top: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    ngrams: Ngrams | None = None
    first_stage: Ngrams | None = None
    multilingual: "Model | None" = None

    @property
    def name(self) -> str:
        return f"{self.task}-{self.version}"

    def part(self, language: str | None) -> "Model":
        """What judges this language, under the name of the whole."""
        if not self.multilingual or language in (BASE_LANGUAGE, None):
            return self
        return replace(self.multilingual, task=self.task, version=self.version, classes=self.classes)

    def admits(self, text: str) -> bool:
        """A long post always passes, as a few telling words are lost in it."""
        return not self.first_stage or len(text) > MAX_LENGTH or bool(self.first_stage([text]).item() >= 0)

    def to_bytes(self) -> bytes:
        arrays = self._arrays()
        return save(arrays | {"sha256": np.frombuffer(_checksum(arrays), np.uint8)})

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Raises UserError if it is damaged, or of a newer format."""
        try:
            arrays = load(content)
            if arrays.pop("sha256").tobytes() != _checksum(arrays):
                raise ValueError("wrong checksum")
            return cls._from_arrays(arrays)
        except (SafetensorError, msgspec.ValidationError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"The model is damaged ({error}). Train it again, or roll back.") from error

    def _arrays(self) -> Arrays:
        if isinstance(self.judge, Committee):
            method, (arrays, judge) = "co-decomp", _committee_arrays(self.judge)
        else:
            method, (arrays, judge) = "class-embeddings", self.judge.to_arrays()
        fields = ("task", "version", "classes", "threshold", "precisions", "card")
        description = {name: getattr(self, name) for name in fields}
        description |= {"format": FORMAT, "method": method, "judge": judge}
        description["encoder"] = msgspec.to_builtins(self.encoder)
        arrays = (
            _prefixed("judge/", arrays) | _prefixed("adapter/", self.adapter) | _details_arrays(self.details)
        )
        arrays |= _prefixed("top/", self.top)
        arrays |= _prefixed("text/", _linear_arrays({"ngrams": self.ngrams, "first_stage": self.first_stage}))
        if self.teacher:
            more, description["teacher"] = _teacher_arrays(self.teacher)
            arrays |= _prefixed("teacher/", more)
        if self.multilingual:
            arrays |= _prefixed("multilingual/", self.multilingual._arrays())
        return arrays | {"description": np.frombuffer(json.dumps(description).encode(), np.uint8)}

    @classmethod
    def _from_arrays(cls, arrays: Arrays) -> Self:
        about = json.loads(arrays["description"].tobytes())
        if about["format"] > FORMAT:
            raise NotYet(f"The model has format {about['format']}. Upgrade codecomp-monitor to use it.")
        ngrams = {
            name: Ngrams(linear.weights, linear.bias)
            for name, linear in _linears(_under("text/", arrays)).items()
        }
        part = _under("multilingual/", arrays)
        return cls(
            about["task"],
            about["version"],
            tuple(about["classes"]),
            _judge(about["method"], _under("judge/", arrays), about["judge"]),
            _encoder(about),
            about["threshold"],
            tuple(about["precisions"]),
            about["card"],
            _under("adapter/", arrays),
            _details(arrays),
            _teacher(_under("teacher/", arrays), about["teacher"]) if "teacher" in about else None,
            _under("top/", arrays),
            ngrams.get("ngrams"),
            ngrams.get("first_stage"),
            cls._from_arrays(part) if part else None,
        )


def _encoder(about: dict[str, Any]) -> EncoderSpec | None:
    """Format 1 kept only the encoder's identity, and on the card the settings that it was opened with."""
    fields = about["encoder"]
    if isinstance(fields, str):
        fingerprint, *adapters = fields.split("+")
        model = about["card"]["encoder"]
        layers = about["card"].get("layers") or (6 if model == "intfloat/e5-small-v2" else None)
        fields = {"model": model, "layers": layers, "fingerprint": fingerprint, "adapters": adapters}
    return None if fields is None else msgspec.convert(fields, EncoderSpec)


def _checksum(arrays: Arrays) -> bytes:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.digest()


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _prefixed(prefix: str, arrays: Mapping[str, NDArray[Any]]) -> Arrays:
    return {prefix + name: np.ascontiguousarray(array) for name, array in arrays.items()}


def _linear_arrays(linears: Mapping[str, Linear | Ngrams | None]) -> Arrays:
    return {
        f"{name}/{part}": getattr(linear, part)
        for name, linear in linears.items()
        if linear
        for part in ("weights", "bias")
    }


def _linears(arrays: Arrays) -> dict[str, Linear]:
    names = (name.removesuffix("/bias") for name in arrays if name.endswith("/bias"))
    return {name: Linear(arrays[f"{name}/weights"], arrays[f"{name}/bias"]) for name in names}


def _committee_arrays(committee: Committee) -> tuple[Arrays, dict[str, Any]]:
    arrays = {"shift": committee.shift} | _linear_arrays(committee.classifiers)
    return arrays, {"views": list(committee.classifiers), "scale": committee.scale}


def _committee(arrays: Arrays, about: dict[str, Any]) -> Committee:
    linears = _linears(arrays)
    return Committee({view: linears[view] for view in about["views"]}, about["scale"], arrays["shift"])


def _judge(method: str, arrays: Arrays, about: dict[str, Any]) -> "Committee | ClassEmbeddings":
    if method == "class-embeddings":
        from monitor.learning.class_embeddings import ClassEmbeddings

        return ClassEmbeddings.from_arrays(arrays, about)
    return _committee(arrays, about)


def _details_arrays(details: Details) -> Arrays:
    facts = _linear_arrays({"about": details.about, "serious": details.serious})
    return _prefixed("details/", facts) | _prefixed("mentions/", _linear_arrays(details.mentions))


def _details(arrays: Arrays) -> Details:
    return Details(_linears(_under("mentions/", arrays)), **_linears(_under("details/", arrays)))


def teacher_to_bytes(teacher: Teacher) -> bytes:
    """For a checkpoint, which lasts no longer than one training."""
    arrays, about = _teacher_arrays(teacher)
    return save(arrays | {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)})


def teacher_from_bytes(content: bytes) -> Teacher:
    arrays = load(content)
    return _teacher(arrays, json.loads(arrays["about"].tobytes()))


def _teacher_arrays(teacher: Teacher) -> tuple[Arrays, dict[str, Any]]:
    arrays, judge = _committee_arrays(teacher.judge)
    about = {name: getattr(teacher, name) for name in ("band", "weight", "picks_mentions")}
    about |= {"encoder": msgspec.to_builtins(teacher.encoder), "judge": judge}
    arrays = _prefixed("judge/", arrays) | _prefixed("top/", teacher.top)
    return arrays | _details_arrays(teacher.details), about


def _teacher(arrays: Arrays, about: dict[str, Any]) -> Teacher:
    return Teacher(
        msgspec.convert(about["encoder"], EncoderSpec),
        _committee(_under("judge/", arrays), about["judge"]),
        _details(arrays),
        msgspec.convert(about["band"], tuple[float, float]),
        float(about["weight"]),
        bool(about["picks_mentions"]),
        _under("top/", arrays),
    )
