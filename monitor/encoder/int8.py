"""BERT's layers with their products in 8 bits, on ONNX Runtime. For the CPU, and without gradients.

Each token has its own scale, products of whole numbers are exact, and attention sees one text at a time.
So a text's states are the same to the last bit, whatever else is in its batch.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from monitor.encoder.bert import TOP_LAYERS, Bert, Layer, Residual
from monitor.encoder.graph import Graph
from monitor.encoder.rounding import LARGEST, Matrix, round_layer, round_matrix, usual_inputs
from monitor.encoder.tokens import Tokenizer

# These show only which channels are usually large. No value is clipped to their range.
SAMPLE = [
    "my mom was diagnosed with cancer last week and I can't stop crying 😭 #prayers",
    "BREAKING: At least 12 dead, 40 injured after 6.1 earthquake hits northern Peru, officials say",
    "this medication gives me the worst headaches lol... took 2 at 9pm, never again!!",
    "Get your FREE flu shot today - ask a pharmacist (no appointment needed).",
    "Mi hijo tiene fiebre y tos desde el lunes, ¿qué hago?",
    "ugh",
]
# GELU is never below -0.17, so nearly all of its 256 levels go to what is above zero.
GELU_LEAST, GELU_ZERO = -0.17, 16
Usual = Mapping[nn.Module, Tensor]


def quantise(network: Bert, tokenizer: Tokenizer) -> None:
    """Changes the network for good. The outcome is the same each time that it runs on one thread."""
    texts = [
        [tokenizer.first, *ids[: tokenizer.limit - 2], tokenizer.last] for ids, _ in tokenizer.split(SAMPLE)
    ]
    lengths = list(map(len, texts))
    ids, positions = torch.cat(list(map(torch.tensor, texts))), torch.cat(list(map(torch.arange, lengths)))
    usual = usual_inputs(network, lambda: network(ids, positions, lengths))
    network.encoder = Int8Layers(list(network.get_submodule("encoder.layer").children()), usual)


class Int8Layers(nn.Module):
    """Stands in for `Layers`. Of their weights in fp32 it keeps only those that a tuned top starts from."""

    shape_step = 1

    def __init__(self, layers: Sequence[Any], usual: Usual) -> None:
        super().__init__()
        self.layer = nn.ModuleList(layers[-TOP_LAYERS:])
        for weights in self.layer.parameters():
            weights.data = weights.data.clone()  # Any one of them would keep the whole file in memory.
        graph, states = Graph(states="float32", lengths="int64"), ["states"]
        for layer in layers:
            states.append(_layer(graph, states[-1], layer, usual))
        self._outputs = states[1:]
        self._session = graph.session(self._outputs)

    def forward(self, states: Tensor, lengths: Sequence[int], layers: list[Tensor] | None) -> Tensor:
        wanted = self._outputs[-1:] if layers is None else self._outputs
        given = {"states": states.numpy()[None], "lengths": np.array(lengths)}
        outputs = [torch.from_numpy(each[0]) for each in self._session.run(wanted, given)]
        if layers is not None:
            layers += outputs
        return outputs[-1]


class _Biased(NamedTuple):
    """A product, and the bias that has yet to be added to it."""

    rows: str
    bias: Tensor


def _layer(graph: Graph, states: str, layer: Layer, usual: Usual) -> str:
    """Its values have the shape (1, tokens, width)."""
    projections, joining = list(layer.attention["self"].values()), layer.attention["output"]
    attended = _attention(graph, graph("Add", *_linear(graph, states, projections, usual)), layer.heads)
    states = _residual(graph, _linear(graph, attended, [joining.dense], usual), states, joining)
    inner = graph.fused("FastGelu", *_linear(graph, states, [layer.intermediate["dense"]], usual))
    return _residual(graph, _after_gelu(graph, inner, layer.output.dense), states, layer.output)


def _linear(graph: Graph, rows: str, layers: Sequence[Any], usual: Usual) -> _Biased:
    """Layers with the same input, as one."""
    weights, bias = torch.cat([each.weight for each in layers]), torch.cat([each.bias for each in layers])
    rounded = round_layer(weights, bias, usual[layers[0]])
    rows = graph("Add", graph("Mul", rows, rounded.shrink), rounded.offset)
    steps = _steps(graph, graph("Abs", rows), LARGEST, least=1e-20)
    return _Biased(_product(graph, rows, steps, LARGEST + 1, rounded.matrix), rounded.constant)


def _after_gelu(graph: Graph, rows: str, layer: nn.Linear) -> _Biased:
    """Few channels fire for any one token, so a sample says little about them, and none is rescaled."""
    steps = _steps(graph, rows, 255 - GELU_ZERO, least=-GELU_LEAST / GELU_ZERO)
    return _Biased(_product(graph, rows, steps, GELU_ZERO, round_matrix(layer.weight)), layer.bias)


def _steps(graph: Graph, rows: str, levels: int, least: float) -> str:
    steps = graph("Div", graph("ReduceMax", rows, [2]), np.float32(levels))
    return graph("Max", steps, np.float32(least))


def _product(graph: Graph, rows: str, steps: str, zero: int, matrix: Matrix) -> str:
    flat = graph("Reshape", steps, [-1])
    whole = graph("QuantizeLinear", rows, flat, graph("Expand", np.uint8(zero), graph("Shape", flat)), axis=1)
    product = graph.fused(
        "MatMulIntegerToFloat",
        whole,
        matrix.whole.T,
        np.float32(1),
        matrix.steps,
        np.uint8(zero),
    )
    return graph("Mul", product, steps)


def _attention(graph: Graph, projected: str, heads: int) -> str:
    each = Graph(text="float32")
    attend = each.giving([each.fused("MultiHeadAttention", *each.split("text", 3, axis=2), num_heads=heads)])
    texts = graph("SplitToSequence", projected, "lengths", axis=1)
    return graph("ConcatFromSequence", graph("SequenceMap", texts, body=attend), axis=1)


def _residual(graph: Graph, change: _Biased, states: str, layer: Residual) -> str:
    """ONNX Runtime has one step for all this, which takes four times as long."""
    norm, total = layer.LayerNorm, graph("Add", graph("Add", *change), states)
    return graph("LayerNormalization", total, norm.weight, norm.bias, epsilon=float(norm.eps))
