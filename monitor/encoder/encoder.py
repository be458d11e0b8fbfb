"""The batched encoder."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray

from monitor.encoder.adapter import Adapter, digest, merge
from monitor.encoder.bert import Bert
from monitor.encoder.devices import FORMATS, pick_precision
from monitor.encoder.forward import Tap, pooled, tapped
from monitor.encoder.int8 import quantise
from monitor.encoder.loading import Pretrained
from monitor.encoder.threads import pool
from monitor.encoder.tokens import Spanned, Tokens, batches, even_batches
from monitor.settings.encoder import EncoderSettings

# Tokens a batch. On a CPU the activations then stay in its cache. A GPU needs far more to be kept busy, but
# its batches are padded, and a larger one spans more lengths.
CPU_BUDGET, GPU_BUDGET = 384, 16_384
CORES = torch.get_num_threads()


class Encoder:
    """Contextual vectors for texts and for spans inside them. Safe to call from several threads.

    It takes over `pretrained` and merges the adapters into it.
    """

    def __init__(
        self, pretrained: Pretrained, settings: EncoderSettings, adapters: Sequence[Adapter] = ()
    ) -> None:
        self.threads = settings.threads or CORES
        torch.set_num_threads(self.threads)
        self.settings = settings
        self.spec = replace(pretrained.spec, adapters=tuple(map(digest, adapters)))
        self.identity = self.spec.identity
        self.masks = self.spec.masks or {}
        self.device = pretrained.device
        self.network = network = pretrained.network
        plain = isinstance(network, Bert)
        self.precision = pick_precision(settings, self.device, self.spec.model, plain_bert=plain)
        for adapter in adapters:
            merge(network, adapter)
        if self.precision == "int8" and isinstance(network, Bert):
            pool("encode", self.threads).submit(quantise, network, pretrained.tokenizer).result()
        else:
            network.to(self.device, FORMATS[self.precision])
        config: Any = self.network.config
        self.config: Mapping[str, Any] = config if isinstance(config, Mapping) else config.to_dict()
        self.width = pretrained.width
        self.tokenizer = pretrained.tokenizer

    def encode(self, texts: Sequence[Spanned]) -> list[NDArray[np.float32]]:
        """For each text a matrix: its mean vector, then one row for each span."""
        return [matrix for (matrix,) in self._encode(texts, ())]

    def encode_with_tokens(
        self, texts: Sequence[Spanned], *taps: Tap
    ) -> list[tuple[NDArray[np.float32], ...]]:
        """For each text that matrix, and one from each tap with a vector for each of its tokens."""
        return self._encode(texts, taps)

    def check(self) -> None:
        """Raises if it cannot encode even an empty text."""
        (vectors,) = self._run([Tokens([self.tokenizer.first, self.tokenizer.last], [(0, 2)])])
        if not vectors.isfinite().all():
            raise ArithmeticError("the encoder's vectors are not numbers; set encoder.precision to fp32")

    def gpu_memory(self) -> int:
        return torch.cuda.memory_reserved(self.device) if self.device.type == "cuda" else 0

    def _encode(self, texts: Sequence[Spanned], taps: Sequence[Tap]) -> list[tuple[NDArray[np.float32], ...]]:
        if not texts:
            return []
        tokens = self.tokenizer(texts)
        on_cpu = self.device.type == "cpu"
        plan = even_batches(tokens, CPU_BUDGET, self.threads) if on_cpu else list(batches(tokens, GPU_BUDGET))
        work, run = ([tokens[index] for index in batch] for batch in plan), partial(self._run, taps=taps)
        # A batch to each core: sharing one among them scales worse, and far worse on a busy machine.
        # Nothing is copied back until all is queued, so a GPU works while the next batch is built.
        outputs = _joined(pool("encode", self.threads).map(run, work) if on_cpu else map(run, work))
        order = [index for batch in plan for index in batch]
        ends = np.cumsum([(len(tokens[index].ranges), len(tokens[index].ids)) for index in order], axis=0)
        split = [np.split(rows.cpu().numpy(), ends[:-1, min(at, 1)]) for at, rows in enumerate(outputs)]
        return [tuple(matrices[place] for matrices in split) for place in np.argsort(order)]

    @torch.inference_mode()
    def _run(self, batch: Sequence[Tokens], taps: Sequence[Tap] = ()) -> Sequence[torch.Tensor]:
        """A batch that does not fit in the GPU's memory is halved until it does."""
        try:
            return tapped(self.network, batch, *taps) if taps else [pooled(self.network, batch)]
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        half = len(batch) // 2
        return _joined([self._run(batch[:half], taps), self._run(batch[half:], taps)])


def _joined(parts: Iterable[Sequence[torch.Tensor]]) -> list[torch.Tensor]:
    return [torch.cat(same) for same in zip(*parts, strict=True)]
