"""The tagger: a small convolutional network over the words of a post, on the encoder's token vectors."""

import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from monitor.encoder.spec import EncoderSpec
from monitor.facts.clues import CLUES
from monitor.facts.spans import TAGS
from monitor.language_folders import BASE_LANGUAGE

SHIPPED = Path(str(files("monitor"))) / "data" / "facts"
FORMAT = 1
"""The models that find facts in a post, which come with the package."""
# What a file reads that does not say.
_FIRST_LAYERS = (2, 4, 6)
WIDTH = 128
# How far each block looks to either side, in words.
REACHES = (1, 2, 4, 1)
# Posts tagged at once, whose states then stay in the processor's cache.
AT_ONCE = 32


def file_for(language: str) -> Path:
    """There is a tagger for each of the two students."""
    return SHIPPED / ("tagger.safetensors" if language == BASE_LANGUAGE else "multilingual.safetensors")


def read_layers(numbers: Sequence[int], layers: Sequence[Tensor]) -> Tensor:
    """Of all the encoder's layers, those with these numbers, side by side."""
    return torch.cat([layers[number - 1] for number in numbers], 1).float()


class Tagger(nn.Module):
    """Posts lie end to end, and no word sees into another post.

    `encoder` names the one that it fits, and `layers` counts from 1 those of its layers that it reads.
    """

    def __init__(self, encoder: EncoderSpec, layers: Sequence[int], encoder_width: int) -> None:
        super().__init__()
        self.encoder, self.layers = encoder, layers
        self.narrow = nn.Linear(len(layers) * encoder_width, WIDTH)
        self.clues = nn.Linear(len(CLUES), WIDTH, bias=False)
        self.post = nn.Linear(WIDTH, WIDTH)
        self.blocks = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in REACHES)
        self.tags = nn.Linear(WIDTH, len(TAGS))
        self.dropout = nn.Dropout(0.2)

    def forward(self, vectors: Tensor, clues: Tensor, lengths: Tensor) -> Tensor:
        """The log-odds of each tag, for each word. `vectors` have been through `narrow`."""
        post = torch.repeat_interleave(lengths)
        states = self.dropout(vectors) + self.clues(clues.float())
        means = torch.zeros(len(lengths), WIDTH).index_add(0, post, functional.gelu(states))
        states = states + self.post(means / lengths.clamp(min=1)[:, None])[post]
        for block, reach in zip(self.blocks, REACHES, strict=True):
            own = functional.pad(functional.layer_norm(states, (WIDTH,)), (0, 0, 0, 1))
            seen = own.index_select(0, _neighbours(post, reach)).view(len(post), 3 * WIDTH)
            states = states + self.dropout(functional.gelu(block(seen)))
        return self.tags(functional.layer_norm(states, (WIDTH,)))  # type: ignore[no-any-return]

    def tap(self, layers: Sequence[Tensor]) -> Tensor:
        """Narrows the tokens' vectors as the encoder makes them, so that they take little memory."""
        return self.narrow(read_layers(self.layers, layers))  # type: ignore[no-any-return]

    @torch.inference_mode()
    def chances(
        self, vectors: Sequence[NDArray[np.float32]], clues: Sequence[NDArray[np.bool_]]
    ) -> list[NDArray[np.float32]]:
        """For each post, the probability of each tag for each word."""
        found: list[NDArray[np.float32]] = []
        for first in range(0, len(clues), AT_ONCE):
            part = slice(first, first + AT_ONCE)
            lengths = [len(each) for each in clues[part]]
            words = (torch.from_numpy(np.concatenate(each[part])) for each in (vectors, clues))
            found += np.split(self(*words, torch.tensor(lengths)).sigmoid().numpy(), np.cumsum(lengths)[:-1])
        return found

    def save(self, path: Path) -> None:
        about = {"format": FORMAT, "encoder": msgspec.to_builtins(self.encoder), "layers": self.layers}
        about |= {"clues": CLUES, "tags": TAGS}
        weights = {name: weight.half() for name, weight in self.state_dict().items()}
        save_file(weights, path, {"about": json.dumps(about)})

    @classmethod
    def load(cls, path: Path) -> Self:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["about"])
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (It is no mapping.)
        if (about["format"], about["clues"], about["tags"]) != (FORMAT, list(CLUES), list(TAGS)):
            raise ValueError(
                f"{path} was trained for other clues or tags. Rebuild it: see docs/explanation/model-card.md."
            )
        layers = about.get("layers", _FIRST_LAYERS)
        width = weights["narrow.weight"].shape[1] // len(layers)
        tagger = cls(msgspec.convert(about["encoder"], EncoderSpec), layers, width)
        tagger.load_state_dict(weights)
        return tagger.eval().requires_grad_(False)


def _neighbours(post: Tensor, reach: int) -> Tensor:
    """Each word's row between those of its two neighbours. Outside its post that is a last, empty row."""
    rows = torch.arange(len(post))[:, None] + torch.tensor([-reach, 0, reach])
    inside = functional.pad(post, (reach, reach), value=-1)[rows + reach] == post[:, None]
    return rows.where(inside, len(post)).flatten()
