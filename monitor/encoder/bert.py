"""BERT, or RoBERTa, that pads no text. Its parameters have the names that transformers gives them.

Importing transformers' own model classes takes longer than all the rest of start-up, and they pad.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

# The layers that a task may tune. Four were no more accurate, and take twice as long to train and to serve.
TOP_LAYERS = 2
# torch picks or compiles a kernel for each shape, and caches it, so batches are padded to multiples of this.
SHAPE_STEP = 16


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


class Bert(nn.Module):
    """The linear layers see all texts as one long row of tokens."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width = config["hidden_size"]
        self.config = config
        self.first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        self.embeddings = nn.ModuleDict(
            {
                f"{name}_embeddings": nn.Embedding.from_pretrained(torch.empty(config[size], width))  # type: ignore[no-untyped-call]
                for name, size in (
                    ("word", "vocab_size"),
                    ("position", "max_position_embeddings"),
                    ("token_type", "type_vocab_size"),
                )
            }
            | {"LayerNorm": _norm(config)}
        )
        self.encoder: Any = Layers(Layer(config) for _ in range(config["num_hidden_layers"]))

    def forward(
        self, ids: Tensor, positions: Tensor, lengths: Sequence[int], layers: list[Tensor] | None = None
    ) -> Tensor:
        """A state for each token of texts laid end to end. Fastest with equal lengths side by side.

        The output of each layer is added to `layers`.
        """
        embeddings: Any = self.embeddings
        states = embeddings.word_embeddings(ids) + embeddings.position_embeddings(
            positions + self.first_position
        )
        states = embeddings.LayerNorm(states + embeddings.token_type_embeddings.weight[0])
        return self.encoder(states, lengths, layers)  # type: ignore[no-any-return]


class Layers(nn.Module):
    shape_step = SHAPE_STEP

    def __init__(self, layers: Iterable["Layer"]) -> None:
        super().__init__()
        self.layer = nn.ModuleList(layers)

    def forward(self, states: Tensor, lengths: Sequence[int], layers: list[Tensor] | None) -> Tensor:
        runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        for layer in self.layer:
            states = layer(states, runs)
            if layers is not None:
                layers.append(states)
        return states


class Layer(nn.Module):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        projections = nn.ModuleDict({name: _Linear(width, width) for name in ("query", "key", "value")})
        self.attention: Any = nn.ModuleDict({"self": projections, "output": Residual(width, config)})
        self.intermediate = nn.ModuleDict({"dense": _Linear(width, inner)})
        self.output = Residual(inner, config)

    def forward(self, states: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        """Attention runs once for each run of (count, length) texts, and so needs no mask.

        It runs in fp32, which on such small matrices takes half the time of bf16.
        """
        sizes = [count * length for count, length in runs]
        projected = (linear(states).float().split(sizes) for linear in self.attention["self"].values())
        attended = [
            functional.scaled_dot_product_attention(
                *(part.view(*run, self.heads, -1).transpose(1, 2) for part in parts)
            )
            .transpose(1, 2)
            .reshape(parts[0].shape)
            for run, *parts in zip(runs, *projected, strict=True)
        ]
        states = self.attention["output"](torch.cat(attended).to(states), states)
        return self.output(functional.gelu(self.intermediate["dense"](states)), states)  # type: ignore[no-any-return]


class Residual(nn.Module):
    def __init__(self, inputs: int, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.dense = _Linear(inputs, config["hidden_size"])
        self.LayerNorm = _norm(config)

    def forward(self, change: Tensor, states: Tensor) -> Tensor:
        return self.LayerNorm(self.dense(change) + states)  # type: ignore[no-any-return]


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Its weights are always loaded, and random ones take longer to draw than those to read."""


def _norm(config: Mapping[str, Any]) -> nn.LayerNorm:
    return nn.LayerNorm(config["hidden_size"], config.get("layer_norm_eps", 1e-12))
