"""Counting distinct ids in a few bytes (HyperLogLog), so that a post read twice, anywhere, counts once.

A sketch is its registers, one byte each. Sketches are stored, so the hash may never change.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

K = TypeVar("K")


def sketches(groups: Mapping[K, Sequence[str]], size: int) -> dict[K, bytes]:
    """One for each group of ids. A count's standard error is 1.04 / sqrt(size), and less for few ids."""
    hashes = np.array([zlib.crc32(each.encode()) for ids in groups.values() for each in ids], np.uint64)
    for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # A CRC alone is too regular.
        hashes *= np.uint64(factor)
        hashes ^= hashes >> np.uint64(31)
    ranks = 33 - np.frexp((hashes >> np.uint64(32)).astype(float))[1]
    rows = np.repeat(np.arange(len(groups)), [len(ids) for ids in groups.values()])
    registers = np.zeros((len(groups), size), np.uint8)
    np.maximum.at(registers, (rows, (hashes % np.uint64(size)).astype(int)), ranks.astype(np.uint8))
    return dict(zip(groups, map(bytes, registers), strict=True))


def union(one: bytes, other: bytes) -> bytes:
    return bytes(np.maximum(np.frombuffer(one, np.uint8), np.frombuffer(other, np.uint8)))


def distinct(registers: bytes) -> float:
    """About how many ids went into the sketch."""
    size, empty = len(registers), registers.count(0)
    if empty > size / 10:
        return size * math.log(size / empty)
    harmonic = float(np.exp2(-np.frombuffer(registers, np.uint8).astype(float)).sum())
    return 0.7213 / (1 + 1.079 / size) * size**2 / harmonic


def crowd(sketch: bytes) -> float:
    """Of a sketch of authors joined to one of texts: the fewer, so that no busy account or copy counts."""
    half = len(sketch) // 2
    return min(distinct(sketch[:half]), distinct(sketch[half:]))
