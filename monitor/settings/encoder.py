"""Settings of the text encoder."""

from typing import Literal

from pydantic import PositiveInt

from monitor.settings.section import Section

DEFAULT_ENCODER, DEFAULT_LAYERS = "intfloat/e5-small-v2", 6


class EncoderSettings(Section):
    """`model` and `layers` decide the vectors, so a trained model is tied to them; the rest only speed.

    With no `layers`, the default model runs its first DEFAULT_LAYERS and any other runs all of its own.
    """

    model: str = DEFAULT_ENCODER
    layers: PositiveInt | None = None
    device: str = "auto"
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    threads: PositiveInt | None = None
