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

from monitor.errors import UserError

if TYPE_CHECKING:
    from monitor.encoder.encoder import Encoder
    from monitor.encoder.tokens import Spanned

# How many passages are encoded between two writes: the most that a stopped run loses.
_CHUNK = 1024
Encode = Callable[[Sequence["Spanned"]], list[NDArray[np.float32]]]


def cached(encoder: "Encoder", folder: Path) -> Encode:
    """`encoder.encode`, through a SQLite file in `folder`. It raises UserError if the file is unusable."""
    path, compute, width = folder / "vectors-1.sqlite", encoder.encode, encoder.width
    identity = [encoder.identity, encoder.precision]

    def encode(texts: Sequence["Spanned"]) -> list[NDArray[np.float32]]:
        keys = [
            hashlib.sha256(json.dumps([identity, text.text, text.spans]).encode()).digest() for text in texts
        ]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, timeout=60)) as store:
                store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, matrix BLOB)")
                query = "SELECT key, matrix FROM vectors WHERE key = ?"
                known = dict(row for key in keys for row in store.execute(query, [key]))
                missing = list(
                    {key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items()
                )
                for start in range(0, len(missing), _CHUNK):
                    names, chunk = zip(*missing[start : start + _CHUNK], strict=True)
                    new = {name: matrix.tobytes() for name, matrix in zip(names, compute(chunk), strict=True)}
                    with store:
                        store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                    known |= new
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"Cannot use {path}: {error}. Delete it, or give another --cache.") from error
        return [np.frombuffer(known[key], np.float32).reshape(-1, width) for key in keys]

    return encode
