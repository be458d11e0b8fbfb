"""Frozen linear layers that multiply in 8 bits, forwards and backwards, to train faster on a CPU."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, nn

LARGEST, ZERO = 127, 128
# Without VNNI a processor adds pairs of products in 16 bits, which only weights of 7 bits cannot overflow.
LARGEST_WEIGHT = LARGEST if torch.cpu._is_vnni_supported() else LARGEST // 2


def quantise(network: nn.Module, run: Callable[[], object]) -> None:
    """Changes the network for good. `run` passes a sample through it, to show each layer's usual input."""
    inputs: dict[nn.Module, Tensor] = {}
    layers = {name: layer for name, layer in network.named_modules() if isinstance(layer, nn.Linear)}
    with ExitStack() as hooks, torch.no_grad():
        for layer in layers.values():
            hooks.enter_context(
                layer.register_forward_pre_hook(lambda at, given: inputs.update({at: given[0]}))
            )
        run()
    for name, layer in layers.items():
        network.set_submodule(name, Int8Linear(layer, inputs[layer].detach()))


class Int8Linear(nn.Linear):
    """A few input channels are far larger than the rest, and would leave those no precision.

    So each is centred, and part of its range is moved into the weights (SmoothQuant, Xiao et al., 2023).
    """

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.weight, layer.bias
        centre = sample.mean(0)
        spread = (sample - centre).abs().amax(0)
        self.shrink = (self.weight.abs().amax(0) / spread.clamp(min=float(spread.median()))).sqrt()
        self.offset = -centre * self.shrink
        self.constant = layer(centre)
        self.forwards = _Matrix(self.weight / self.shrink)
        self.backwards = _Matrix(self.weight.T.contiguous())

    def forward(self, input: Tensor) -> Tensor:
        return _Product.apply(input, self)  # type: ignore[no-any-return]


class _Matrix:
    def __init__(self, weights: Tensor) -> None:
        steps = _steps(weights, LARGEST_WEIGHT)
        packed = torch.ops.onednn.qlinear_prepack((weights / steps).round().to(torch.int8), None)
        self._weights = packed, steps.flatten(), torch.zeros(len(steps), dtype=torch.long)

    def times(self, rows: Tensor) -> Tensor:
        steps = _steps(rows, LARGEST)
        whole = (rows * (1 / steps)).add_(ZERO + 0.5).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, ZERO, *self._weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(steps)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, layer: Int8Linear) -> Tensor:
        ctx.layer = layer
        return layer.forwards.times(torch.addcmul(layer.offset, rows, layer.shrink)).add_(layer.constant)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.layer.backwards.times(gradients[0]), None


def _steps(rows: Tensor, largest: int) -> Tensor:
    """For each row, the step by which it fits between `-largest` and `largest`."""
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20) / largest
