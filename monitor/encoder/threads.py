"""Pools of threads that each keep torch to one core."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch


def pool(name: str, threads: int) -> ThreadPoolExecutor:
    """Shared within a process. A forked one gets its own, as it would wait for ever on its parent's."""
    return _pool(name, threads, os.getpid())


@cache
def _pool(name: str, threads: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, name, torch.set_num_threads, (1,))
