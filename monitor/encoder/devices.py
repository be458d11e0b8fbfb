"""Choosing the device and the number format for the hardware at hand."""

import structlog
import torch

from monitor.encoder.spec import PINNED
from monitor.errors import UserError
from monitor.settings.encoder import EncoderSettings

FORMATS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def pick_device(settings: EncoderSettings) -> torch.device:
    """CUDA when it works, else the CPU. Raises UserError for a named device that cannot be used."""
    if settings.device == "auto" and not torch.cuda.is_available():
        return torch.device("cpu")
    try:
        # A torch that was not built for this GPU finds it, and fails only once it computes.
        ones = torch.ones(1, 1, device="cuda" if settings.device == "auto" else settings.device)
        (ones @ ones).item()
        return ones.device
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        cause = str(error).strip().partition("\n")[0]
        if settings.device == "auto":
            structlog.get_logger().warning("This torch cannot use the GPU, so the CPU is used.", cause=cause)
            return torch.device("cpu")
        raise UserError(
            f"encoder.device {settings.device!r} cannot be used: {cause} Set it to auto or cpu."
        ) from error


def pick_precision(
    settings: EncoderSettings, device: torch.device, model: str | None = None, *, plain_bert: bool = True
) -> str:
    """For the configured model, or this one. Only a plain BERT on a CPU can run in int8.

    Unasked, only the pinned models do, as their accuracy in it is known. Half precision is picked only where
    it is done in hardware: emulated, it is several times slower than fp32.
    """
    if settings.precision in FORMATS:
        return settings.precision
    if device.type != "cpu":
        return "fp16" if device.type == "cuda" else "fp32"
    if plain_bert and (settings.precision == "int8" or (model or settings.model) in PINNED):
        return "int8"
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"
