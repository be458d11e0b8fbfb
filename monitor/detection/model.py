"""A trained model for one task, and its stored form: one safetensors file, never a pickle."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from monitor.encoder.spec import EncoderSpec
from monitor.errors import NotYet, UserError
from monitor.learning.scoring import Committee, Linear

if TYPE_CHECKING:
    from monitor.learning.class_embeddings import ClassEmbeddings

FORMAT = 2
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Model:
    """Version 0 is the starter.

    `encoder` names the encoder that it needs, if it needs one; `adapter` is its own fine-tuning on top of
    that. `precisions` is the precision expected at thresholds 0.01, 0.02 … 0.99.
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

    @property
    def name(self) -> str:
        return f"{self.task}-{self.version}"

    def threshold_for(self, precision: float) -> float:
        """The lowest threshold expected to give this precision."""
        return next(
            (at / 100 for at, value in enumerate(self.precisions, 1) if value >= precision), precision
        )

    def to_bytes(self) -> bytes:
        if isinstance(self.judge, Committee):
            method, (arrays, judge) = "co-decomp", _committee_arrays(self.judge)
        else:
            method, (arrays, judge) = "class-embeddings", self.judge.to_arrays()
        fields = ("task", "version", "classes", "threshold", "precisions", "card")
        description = {name: getattr(self, name) for name in fields}
        description |= {"format": FORMAT, "method": method, "judge": judge}
        description["encoder"] = msgspec.to_builtins(self.encoder)
        arrays = {f"judge/{name}": np.ascontiguousarray(array) for name, array in arrays.items()}
        arrays |= {f"adapter/{name}": array for name, array in self.adapter.items()}
        arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
        return save(arrays | {"sha256": np.frombuffer(_checksum(arrays), np.uint8)})

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Raises UserError if it is damaged, or of a newer format."""
        try:
            arrays = load(content)
            if arrays.pop("sha256").tobytes() != _checksum(arrays):
                raise ValueError("wrong checksum")
            about = json.loads(arrays["description"].tobytes())
            if about["format"] > FORMAT:
                raise NotYet(f"The model has format {about['format']}. Upgrade codecomp-monitor to use it.")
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
            )
        except (SafetensorError, msgspec.ValidationError, KeyError, TypeError, ValueError) as error:
            raise UserError(f"The model is damaged ({error}). Train it again, or roll back.") from error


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


def _committee_arrays(committee: Committee) -> tuple[Arrays, dict[str, Any]]:
    arrays = {"shift": committee.shift}
    for view, linear in committee.classifiers.items():
        arrays |= {f"{view}/weights": linear.weights, f"{view}/bias": linear.bias}
    return arrays, {"views": list(committee.classifiers), "scale": committee.scale}


def _judge(method: str, arrays: Arrays, about: dict[str, Any]) -> "Committee | ClassEmbeddings":
    if method == "class-embeddings":
        from monitor.learning.class_embeddings import ClassEmbeddings

        return ClassEmbeddings.from_arrays(arrays, about)
    classifiers = {view: Linear(arrays[f"{view}/weights"], arrays[f"{view}/bias"]) for view in about["views"]}
    return Committee(classifiers, about["scale"], arrays["shift"])
