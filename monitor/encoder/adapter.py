"""Low-rank changes to an encoder's linear layers (LoRA): a fine-tuning small enough to ship or send."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from monitor.errors import UserError

# For each layer NAME, "NAME.down" and "NAME.up": its weight gains up @ down.
Adapter = Mapping[str, NDArray[Any]]


def merge(network: nn.Module, adapter: Adapter) -> None:
    """Adds the adapter to the weights, so that it costs nothing at run time."""
    for name, up, down in _parts(network, adapter):
        network.get_parameter(f"{name}.weight").data.addmm_(up, down)


def attach(network: nn.Module, adapter: Adapter) -> None:
    """Applies the adapter beside the weights, which other networks can thus go on sharing."""
    for name, up, down in _parts(network, adapter):
        network.get_submodule(name).register_forward_hook(partial(_adapted, down, up))


def _parts(network: nn.Module, adapter: Adapter) -> Iterator[tuple[str, Tensor, Tensor]]:
    for name in {key.rpartition(".")[0] for key in adapter}:
        try:
            weight = network.get_parameter(f"{name}.weight").data
            up, down = (torch.tensor(adapter[f"{name}.{part}"]).to(weight) for part in ("up", "down"))
        except (AttributeError, KeyError, RuntimeError) as error:
            raise _misfit(name) from error
        if weight.ndim != 2 or (up.shape, down.shape[1:]) != (
            (len(weight), *down.shape[:1]),
            weight.shape[1:],
        ):
            raise _misfit(name)
        yield name, up, down


def _misfit(name: str) -> UserError:
    return UserError(f"Its adapter does not fit the layer {name!r}. Train it again.")


def digest(adapter: Adapter) -> str:
    return hashlib.sha256(b"".join(adapter[key].tobytes() for key in sorted(adapter))).hexdigest()[:16]


@contextmanager
def trainable(network: nn.Module, rank: int) -> Iterator[dict[str, nn.Parameter]]:
    """Attaches a new adapter that changes nothing until trained. On leaving, the network is as it was."""
    parameters: dict[str, nn.Parameter] = {}
    with ExitStack() as hooks:
        for name, layer in network.named_modules():
            if isinstance(layer, nn.Linear):
                down = torch.randn(rank, layer.in_features) / np.sqrt(layer.in_features)
                up = torch.zeros(layer.out_features, rank)
                down, up = (nn.Parameter(part.to(layer.weight)) for part in (down, up))
                parameters |= {f"{name}.down": down, f"{name}.up": up}
                hooks.enter_context(layer.register_forward_hook(partial(_adapted, down, up)))
        yield parameters


def _adapted(down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
    low = inputs[0].flatten(0, -2) @ down.T
    return torch.addmm(output.flatten(0, -2), low, up.T).view_as(output)
