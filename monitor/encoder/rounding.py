"""Linear layers rounded to 8 bits: the arithmetic, whichever library then multiplies."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import torch
from torch import Tensor, nn

LARGEST = 127
# Rows worked on at once, so that they stay in the cache.
BLOCK = 128


class Matrix(NamedTuple):
    """Each row of the weights is about its row of `whole` numbers times its step."""

    whole: Tensor
    steps: Tensor


class Rounded(NamedTuple):
    """A linear layer as `(rows * shrink + offset) @ matrix.T + constant`."""

    shrink: Tensor
    offset: Tensor
    matrix: Matrix
    constant: Tensor


def usual_inputs(network: nn.Module, run: Callable[[], object]) -> dict[nn.Module, Tensor]:
    """What each linear layer is given while `run` passes a sample through the network."""
    inputs: dict[nn.Module, Tensor] = {}
    with ExitStack() as hooks, torch.no_grad():
        for layer in network.modules():
            if isinstance(layer, nn.Linear):
                hooks.enter_context(
                    layer.register_forward_pre_hook(lambda at, given: inputs.update({at: given[0].detach()}))
                )
        run()
    return inputs


def round_matrix(weights: Tensor, shrink: Tensor | float = 1) -> Matrix:
    """Of the weights divided by `shrink`."""
    blocks = [_round_rows(rows / shrink) for rows in torch.split(weights, BLOCK)]
    return Matrix(*map(torch.cat, zip(*blocks, strict=True)))


def _round_rows(weights: Tensor) -> Matrix:
    """Without VNNI, x86 adds each two neighbouring products in 16 bits, and clips a sum that is larger.

    None is, if those two weights together fit in 8 bits. That leaves them more precision than 7 bits each.
    """
    pairs = nn.functional.pad(weights, (0, 1)) if weights.shape[1] % 2 else weights
    steps = torch.maximum(row_steps(weights), row_steps(pairs[:, ::2] + pairs[:, 1::2]))
    return Matrix(weights.div_(steps).round_().to(torch.int8), steps.flatten())


def round_layer(weights: Tensor, bias: Tensor, sample: Tensor) -> Rounded:
    """A few input channels are far larger than the rest, and would leave those no precision.

    So each is centred, and part of its range is moved into the weights (SmoothQuant, Xiao et al., 2023).
    """
    centre, spread = sample.mean(0), sample.std(0)
    weight = torch.stack([rows.square().sum(0) for rows in torch.split(weights, BLOCK)]).sum(0).sqrt()
    shrink = (weight.clamp(min=1e-12) / spread.clamp(min=max(float(spread.median()), 1e-12))).sqrt()
    return Rounded(shrink, -centre * shrink, round_matrix(weights, shrink), bias + weights @ centre)


def row_steps(rows: Tensor) -> Tensor:
    """For each row, the step by which it fits between -LARGEST and LARGEST."""
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20) / LARGEST
