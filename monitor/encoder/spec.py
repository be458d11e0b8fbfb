"""What an encoder's vectors depend on. A model stores this, and so names its own encoder."""

from typing import Annotated

import msgspec

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The hub's models that starters and new tasks stand on, each at one commit.
PINNED = {
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


class EncoderSpec(msgspec.Struct, frozen=True):
    """`model` is a hub name or a folder. What is None is left to it: all its layers, its own masks.

    `masks` maps a set of mentions to the word that stands in for them. `fingerprint` is the same for the
    same weights, layers and masks, under whatever name they came. `adapters` are the digests of the
    adapters merged into those weights.
    """

    model: str
    revision: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{40}\Z")] | None = None
    layers: Annotated[int, msgspec.Meta(ge=1)] | None = None
    masks: dict[str, str] | None = None
    fingerprint: str = ""
    adapters: tuple[Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}\Z")], ...] = ()

    @property
    def identity(self) -> str:
        """Equal for encoders whose vectors are interchangeable, whatever their device and precision."""
        return "+".join([self.fingerprint, *self.adapters])
