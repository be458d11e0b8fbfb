"""Settings of the text encoder."""

from typing import Literal

from pydantic import PositiveInt

from monitor.settings.section import Section

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class EncoderSettings(Section):
    """`model` and `layers` decide the vectors, so a trained model is tied to them; the rest only speed."""

    model: str = DEFAULT_ENCODER
    layers: PositiveInt | None = None
    device: str = "auto"
    precision: Literal["auto", "fp32", "bf16", "fp16", "int8"] = "auto"
    threads: PositiveInt | None = None
