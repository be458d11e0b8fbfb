"""An encoder's top layers as one task has tuned them. The layers below, and all weights, stay shared."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from monitor.encoder.adapter import Adapter, attach
from monitor.encoder.bert import TOP_LAYERS, Layer, is_plain_bert
from monitor.encoder.encoder import CPU_BUDGET, GPU_BUDGET, Encoder
from monitor.encoder.forward import means
from monitor.encoder.tokens import Tokens, batches
from monitor.errors import UserError

States = NDArray[np.floating[Any]]


def has_top(encoder: Encoder) -> bool:
    return is_plain_bert(encoder.config) and encoder.config["num_hidden_layers"] > TOP_LAYERS


def below_top(layers: Sequence[Tensor]) -> Tensor:
    """The tap for the token states that a top starts from."""
    return layers[-TOP_LAYERS - 1].half()


class Top(nn.ModuleList):
    """Raises UserError if the adapter does not fit the encoder."""

    def __init__(self, encoder: Encoder, adapter: Adapter) -> None:
        if not has_top(encoder):
            raise UserError("Its tuned layers do not fit the encoder. Train it again.")
        super().__init__(Layer(encoder.config) for _ in range(TOP_LAYERS))
        shared = list(encoder.network.get_submodule("encoder.layer").children())[-TOP_LAYERS:]
        self.load_state_dict(nn.ModuleList(shared).state_dict(), assign=True)
        self.requires_grad_(False)
        attach(self, adapter)

    def forward(self, batch: Sequence[Tokens], below: Sequence[States]) -> Tensor:
        """The ranges' vectors in order. Fastest with equal lengths side by side."""
        lengths = [len(states) for states in below]
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        states = torch.from_numpy(np.concatenate(below)).to(next(self.parameters()))
        for layer in self:
            states = layer(states, runs)
        return means(batch, states, np.cumsum(lengths) - lengths)

    @torch.inference_mode()
    def encode(self, tokens: Sequence[Tokens], below: Sequence[States]) -> list[NDArray[np.float32]]:
        """As `Encoder.encode`, from each text's states below the top."""
        matrices: dict[int, NDArray[np.float32]] = {}
        for batch in batches(tokens, CPU_BUDGET if next(self.parameters()).is_cpu else GPU_BUDGET):
            rows = self([tokens[at] for at in batch], [below[at] for at in batch]).cpu().numpy()
            ends = np.cumsum([len(tokens[at].ranges) for at in batch])
            matrices.update(zip(batch, np.split(rows, ends[:-1]), strict=True))
        return [matrices[at] for at in range(len(tokens))]
