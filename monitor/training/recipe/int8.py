"""Frozen linear layers that multiply in 8 bits, forwards and backwards, to train faster on a CPU."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from monitor.encoder.rounding import LARGEST, Matrix, round_layer, round_matrix, row_steps, usual_inputs

ZERO = LARGEST + 1


def quantise(network: nn.Module, run: Callable[[], object]) -> None:
    """Changes the network for good. `run` passes a sample through it, to show each layer's usual input."""
    usual = usual_inputs(network, run)
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, Int8Linear(layer, usual[layer]))


class Int8Linear(nn.Linear):
    """It multiplies within torch, where gradients flow and an adapter can be attached."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias = layer.weight, layer.bias
        self.shrink, self.offset, matrix, self.constant = round_layer(self.weight, self.bias, sample)
        self.forwards = _Packed(matrix)
        self.backwards = _Packed(round_matrix(self.weight.T.contiguous()))

    def forward(self, input: Tensor) -> Tensor:
        return _Product.apply(input, self)  # type: ignore[no-any-return]


class _Packed:
    def __init__(self, matrix: Matrix) -> None:
        packed = torch.ops.onednn.qlinear_prepack(matrix.whole, None)
        self._weights = packed, matrix.steps, torch.zeros(len(matrix.steps), dtype=torch.long)

    def times(self, rows: Tensor) -> Tensor:
        steps = row_steps(rows)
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
