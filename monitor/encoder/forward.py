"""One batch through the network: token ids in, one mean vector for each token range out."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from monitor.encoder.bert import SHAPE_STEP, Bert
from monitor.encoder.tokens import Tokens

# From the token states of every layer, lowest first, to one vector for each token.
Tap = Callable[[Sequence[Tensor]], Tensor]


def pooled(network: nn.Module, batch: Sequence[Tokens]) -> Tensor:
    """The ranges' vectors in order, left on the network's device. Gradients flow where they are enabled."""
    return means(batch, *_states(network, batch))


def tapped(network: nn.Module, batch: Sequence[Tokens], *taps: Tap) -> list[Tensor]:
    """What `pooled` gives, and from the same pass each tap's vector for each of the texts' tokens."""
    layers: list[Tensor] = []
    states, origins = _states(network, batch, layers)
    rows = _rows(origins, np.array([len(tokens.ids) for tokens in batch]))
    return [means(batch, states, origins), *(tap(layers)[_send(rows, states.device)] for tap in taps)]


def _states(
    network: nn.Module, batch: Sequence[Tokens], layers: list[Tensor] | None = None
) -> tuple[Tensor, NDArray[np.int64]]:
    if isinstance(network, Bert):
        return packed(network, batch, layers)
    on_cpu = next(network.parameters()).device.type == "cpu"
    return padded(network, batch, 1 if on_cpu else SHAPE_STEP, layers)


def means(batch: Sequence[Tokens], states: Tensor, origins: NDArray[np.int64]) -> Tensor:
    """Of the states in each range, where `origins` has each text's first row."""
    ranges = np.array([span for tokens in batch for span in tokens.ranges])
    starts = ranges[:, 0] + np.repeat(origins, [len(tokens.ranges) for tokens in batch])
    sizes = ranges[:, 1] - ranges[:, 0]
    rows, offsets = (_send(each, states.device) for each in (_rows(starts, sizes), np.cumsum(sizes) - sizes))
    return functional.embedding_bag(rows, states.float(), offsets)


def _rows(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """Every row of these ranges, in order."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def packed(
    network: Bert, batch: Sequence[Tokens], layers: list[Tensor] | None = None
) -> tuple[Tensor, NDArray[np.int64]]:
    """Token states of texts laid end to end, and each text's first row. For the CPU."""
    texts = [tokens.ids for tokens in batch]
    if spare := -sum(map(len, texts)) % network.encoder.shape_step:
        texts.append([0] * spare)
    lengths = [len(text) for text in texts]
    origins = np.cumsum(lengths) - lengths
    ids = torch.tensor(list(chain.from_iterable(texts)))
    positions = torch.from_numpy(np.arange(len(ids)) - np.repeat(origins, lengths))
    return network(ids, positions, lengths, layers), origins[: len(batch)]


def padded(
    network: Any, batch: Sequence[Tokens], step: int, layers: list[Tensor] | None = None
) -> tuple[Tensor, NDArray[np.int64]]:
    """Token states by the model's own forward pass, and each text's first row."""
    lengths = np.array([len(tokens.ids) for tokens in batch])
    height, width = (size + -size % step for size in (len(batch), int(lengths.max())))
    mask = np.arange(width) < np.pad(lengths, (0, height - len(batch)), constant_values=1)[:, None]
    ids = np.full((height, width), network.config.pad_token_id or 0)
    ids[: len(batch)][mask[: len(batch)]] = list(chain.from_iterable(tokens.ids for tokens in batch))
    if network.config.model_type == "bert" and network.config._attn_implementation == "sdpa":
        # transformers reads a flat mask back from the device, which stalls the queue. This one it passes on.
        mask = mask[:, None, None]
    output = network(
        input_ids=_send(ids, network.device),
        attention_mask=_send(mask, network.device),
        output_hidden_states=layers is not None,
    )
    if layers is not None:
        layers += [states.flatten(0, 1) for states in output.hidden_states[1:]]
    return output.last_hidden_state.flatten(0, 1), np.arange(len(batch)) * width


def _send(array: NDArray[Any], device: torch.device) -> Tensor:
    """To a GPU from pinned memory, on a stream of its own, so that the copy overlaps the batch before."""
    tensor = torch.from_numpy(array)
    if device.type != "cuda":
        return tensor.to(device)
    copies, work = _copy_stream(device), torch.cuda.current_stream(device)
    with torch.cuda.stream(copies):
        sent = tensor.pin_memory().to(device, non_blocking=True)
    work.wait_stream(copies)
    sent.record_stream(work)
    return sent


@cache
def _copy_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)  # type: ignore[no-untyped-call]
