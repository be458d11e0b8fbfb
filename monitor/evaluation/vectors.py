"""An encoder's vectors, kept on disk so that a post is encoded once for all folds, methods and runs."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from monitor.encoder.top import below_top
from monitor.errors import UserError
from monitor.learning.bags import Floats

if TYPE_CHECKING:
    from monitor.encoder.encoder import Encoder
    from monitor.encoder.tokens import Spanned

# How many passages are encoded between two writes: the most that a stopped run loses.
_CHUNK = 1024
Encode = Callable[[Sequence["Spanned"]], list[NDArray[np.float32]]]


def cached(encoder: "Encoder", folder: Path) -> Encode:
    """`encoder.encode`, through a SQLite file in `folder`. It raises UserError if the file is unusable."""

    def compute(texts: Sequence["Spanned"]) -> list[bytes]:
        return [matrix.tobytes() for matrix in encoder.encode(texts)]

    return lambda texts: [
        np.frombuffer(kept, np.float32).reshape(-1, encoder.width)
        for kept in _kept(folder / "vectors-1.sqlite", encoder, texts, compute)
    ]


def cached_states(encoder: "Encoder", folder: Path, texts: Sequence["Spanned"]) -> list[tuple[Floats, ...]]:
    """Likewise each text's matrix, with its token states below the top layers."""

    def compute(texts: Sequence["Spanned"]) -> list[bytes]:
        return [
            matrix.tobytes() + below.tobytes()
            for matrix, below in encoder.encode_with_tokens(texts, below_top)
        ]

    found: list[tuple[Floats, ...]] = []
    for text, kept in zip(texts, _kept(folder / "states-1.sqlite", encoder, texts, compute), strict=True):
        matrix = np.frombuffer(kept, np.float32, (1 + len(text.spans)) * encoder.width)
        below = np.frombuffer(kept, np.float16, offset=matrix.nbytes)
        found.append((matrix.reshape(-1, encoder.width), below.reshape(-1, encoder.width)))
    return found


def _kept(
    path: Path,
    encoder: "Encoder",
    texts: Sequence["Spanned"],
    compute: Callable[[Sequence["Spanned"]], list[bytes]],
) -> list[bytes]:
    identity = [encoder.identity, encoder.precision]
    keys = [hashlib.sha256(json.dumps([identity, text.text, text.spans]).encode()).digest() for text in texts]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, matrix BLOB)")
            query = "SELECT key, matrix FROM vectors WHERE key = ?"
            known = dict(row for key in keys for row in store.execute(query, [key]))
            missing = list(
                {key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items()
            )
            for start in range(0, len(missing), _CHUNK):
                names, chunk = zip(*missing[start : start + _CHUNK], strict=True)
                new = dict(zip(names, compute(chunk), strict=True))
                with store:
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                known |= new
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Cannot use {path}: {error}. Delete it, or give another --cache.") from error
    return [known[key] for key in keys]
