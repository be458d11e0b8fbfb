"""The encoders that the shipped starters stand on."""

from functools import cache
from pathlib import Path

from monitor.detection.model import Model
from monitor.detection.task import STARTERS
from monitor.encoder.spec import EncoderSpec

MULTILINGUAL_STARTERS = STARTERS / "multilingual"


@cache
def starters_encoder(folder: Path) -> EncoderSpec:
    """The one that the starters in this folder share."""
    spec = Model.from_bytes((folder / "phm.safetensors").read_bytes()).encoder
    assert spec
    return spec
