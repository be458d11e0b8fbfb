"""The token vectors of one batch of texts, kept so that nobody has to encode those texts again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monitor.encoder.encoder import Encoder
from monitor.encoder.forward import Tap
from monitor.encoder.tokens import Span, Spanned
from monitor.encoder.top import below_top


class _Bare(NamedTuple):
    text: str
    spans: Sequence[Span] = ()


class TokenVectors:
    """What `tap` makes of each token."""

    def __init__(self, encoder: Encoder, tap: Tap) -> None:
        self.encoder = encoder
        self._tap = tap
        self._by_text: dict[str, NDArray[np.float32]] = {}

    def encode(
        self, texts: Sequence[Spanned], *, for_tops: bool = False
    ) -> list[tuple[NDArray[np.float32], ...]]:
        """For each text its matrix and, `for_tops`, the states below them. Keeps the tokens' vectors."""
        more = [below_top] if for_tops else []
        encoded = self.encoder.encode_with_tokens(texts, *more, self._tap)
        self._by_text.update((each.text, found[-1]) for each, found in zip(texts, encoded, strict=True))
        return [found[:-1] for found in encoded]

    def of(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """For each text, a row for each token. Encodes only the texts that it has not seen."""
        self.encode([_Bare(text) for text in dict.fromkeys(texts) if text not in self._by_text])
        return [self._by_text[text] for text in texts]
