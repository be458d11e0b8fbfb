"""The batched encoder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import torch
from msgspec.structs import replace
from numpy.typing import NDArray

from monitor.encoder.adapter import Adapter, digest, merge
from monitor.encoder.devices import FORMATS, pick_precision
from monitor.encoder.forward import pooled
from monitor.encoder.loading import Pretrained
from monitor.encoder.tokens import Spanned, Tokens, batches, even_batches
from monitor.settings.encoder import EncoderSettings

# Tokens a batch. On a CPU the activations then stay in its cache. A GPU needs far more to be kept busy, but
# its batches are padded, and a larger one spans more lengths.
CPU_BUDGET, GPU_BUDGET = 384, 16_384
CORES = torch.get_num_threads()


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    """A batch to each core. Sharing one batch among them scales worse, and far worse on a busy machine."""
    return ThreadPoolExecutor(threads, "encode", torch.set_num_threads, (1,))


class Encoder:
    """Contextual vectors for texts and for spans inside them. Safe to call from several threads.

    It takes over `pretrained` and merges the adapters into it.
    """

    def __init__(
        self, pretrained: Pretrained, settings: EncoderSettings, adapters: Sequence[Adapter] = ()
    ) -> None:
        self._threads = settings.threads or CORES
        torch.set_num_threads(self._threads)
        self.settings = settings
        self.spec = replace(pretrained.spec, adapters=tuple(map(digest, adapters)))
        self.identity = self.spec.identity
        self.masks = self.spec.masks or {}
        self.device = pretrained.device
        self.precision = pick_precision(settings, self.device)
        for adapter in adapters:
            merge(pretrained.network, adapter)
        self.network = pretrained.network.to(self.device, FORMATS[self.precision])
        self.width = pretrained.width
        self.tokenizer = pretrained.tokenizer

    def encode(self, texts: Sequence[Spanned]) -> list[NDArray[np.float32]]:
        """For each text a matrix: its mean vector, then one row for each span."""
        if not texts:
            return []
        tokens = self.tokenizer(texts)
        on_cpu = self.device.type == "cpu"
        plan = (
            even_batches(tokens, CPU_BUDGET, self._threads) if on_cpu else list(batches(tokens, GPU_BUDGET))
        )
        work = ([tokens[index] for index in batch] for batch in plan)
        # Nothing is copied back until all is queued, so a GPU works while the next batch is built.
        parts = _pool(self._threads).map(self._run, work) if on_cpu else map(self._run, work)
        rows = torch.cat(list(parts)).cpu().numpy()
        order = [index for batch in plan for index in batch]
        matrices = np.split(rows, np.cumsum([len(tokens[index].ranges) for index in order])[:-1])
        return [matrices[place] for place in np.argsort(order)]

    def check(self) -> None:
        """Raises if it cannot encode even an empty text."""
        if not self._run([Tokens([self.tokenizer.first, self.tokenizer.last], [(0, 2)])]).isfinite().all():
            raise ArithmeticError("the encoder's vectors are not numbers; set encoder.precision to fp32")

    def gpu_memory(self) -> int:
        return torch.cuda.memory_reserved(self.device) if self.device.type == "cuda" else 0

    @torch.inference_mode()
    def _run(self, batch: Sequence[Tokens]) -> torch.Tensor:
        """A batch that does not fit in the GPU's memory is halved until it does."""
        try:
            return pooled(self.network, batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        half = len(batch) // 2
        return torch.cat([self._run(batch[:half]), self._run(batch[half:])])
