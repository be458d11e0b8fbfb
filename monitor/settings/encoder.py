"""Settings of the text encoder."""

from os.path import expanduser
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from monitor.settings.section import Section

DEFAULT_ENCODER, DEFAULT_LAYERS = "intfloat/e5-small-v2", 6


class EncoderSettings(Section):
    """The encoder is the neural network that turns a post into the numbers that a model judges."""

    model: Annotated[str, Field(min_length=1), AfterValidator(expanduser)] = DEFAULT_ENCODER
    """The encoder of the starter models and of new models: any model of the BERT family, by its name on
    Hugging Face or by its folder. A trained model keeps the encoder that it was trained on, whatever this
    says. An encoder's own code is never run.

    With any encoder but the default, a task's starter is fitted at first use on 800 of the shipped examples,
    and is then kept in the state folder. That takes minutes for BERT-base, and the result is less accurate
    and has no teacher.
    """
    layers: PositiveInt | None = None
    """How many of the encoder's layers run. By default the default encoder runs the layers that the starter
    models use, and any other runs all of its own.
    """
    device: str = "auto"
    """Where the encoder runs: `cpu`, `cuda` or `cuda:N`. `auto` is the GPU if torch can use one. A model
    works on any device.
    """
    precision: Literal["auto", "int8", "fp32", "bf16", "fp16"] = "auto"
    """The number format that the encoder computes in. A model works with any of them.

    `auto` is fp16 on a GPU. On a CPU it is int8 for the shipped encoders, whose accuracy in it is known, and
    for others bf16 where the processor has AVX-512 BF16, or else fp32. `int8` extends that format to your own
    BERT or RoBERTa, and acts as `auto` where it cannot apply.
    """
    threads: PositiveInt | None = None
    """How many CPU threads the encoder uses. By default it follows the cores that the process may use."""
