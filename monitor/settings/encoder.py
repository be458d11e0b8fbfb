"""Settings of the text encoder."""

from os.path import expanduser
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from monitor.settings.section import Section

DEFAULT_ENCODER, DEFAULT_LAYERS = "intfloat/e5-small-v2", 6


class EncoderSettings(Section):
    """`model` and `layers` choose the encoder of starters and new models; the rest only speed.

    With no `layers`, the default model runs its first DEFAULT_LAYERS and any other runs all of its own.
    `precision: auto` is int8 for the shipped encoders on a CPU, fp16 on a GPU, and else bf16 or fp32.
    `int8` extends that to your own BERT or RoBERTa; where it cannot apply, it is as `auto`.
    """

    model: Annotated[str, Field(min_length=1), AfterValidator(expanduser)] = DEFAULT_ENCODER
    layers: PositiveInt | None = None
    device: str = "auto"
    precision: Literal["auto", "int8", "fp32", "bf16", "fp16"] = "auto"
    threads: PositiveInt | None = None
