"""Choosing the device and the number format for the hardware at hand."""

import torch

from monitor.errors import UserError
from monitor.settings.encoder import EncoderSettings

FORMATS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def pick_device(settings: EncoderSettings) -> torch.device:
    """CUDA when present, else the CPU. Raises UserError for a named device that cannot be used."""
    if settings.device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(1, device=settings.device).device
    except (RuntimeError, AssertionError) as error:
        raise UserError(
            f"encoder.device {settings.device!r} cannot be used: {str(error).splitlines()[0]} "
            "Set it to auto or cpu."
        ) from error


def pick_precision(settings: EncoderSettings, device: torch.device) -> str:
    """Half precision only where it is done in hardware: emulated, it is several times slower than fp32."""
    if settings.precision != "auto":
        return settings.precision
    if device.type == "cuda":
        return "fp16"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"
