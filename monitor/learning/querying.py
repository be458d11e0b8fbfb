"""Which unlabelled posts would teach most."""

from itertools import cycle, islice
from typing import Literal

import numpy as np
from scipy.special import logit

from monitor.learning.bags import Floats

Why = Literal["uncertain", "disputed", "random"]
# One post in five is random, so that the gate has a fair sample.
TURNS: tuple[Why, ...] = ("uncertain", "uncertain", "disputed", "uncertain", "random")


def choose(
    scores: Floats, threshold: float, views: Floats | None, count: int, random: np.random.Generator
) -> list[tuple[int, Why]]:
    """Up to `count` different posts, in no telling order, each with the reason that it was chosen.

    `views` has a row of log-odds for each view. A post is disputed when one view is far more for it, and
    another far more against it, than they are for most posts.
    """
    log_odds = logit(np.clip(np.append(threshold, scores), 1e-9, 1 - 1e-9))
    uncertain = np.argsort(np.abs(log_odds[1:] - log_odds[0]))
    orders = {"uncertain": uncertain, "disputed": uncertain, "random": random.permutation(len(scores))}
    if views is not None and len(scores):
        near = uncertain[: max(count, len(scores) // 4)]
        standard = (views - views.mean(axis=1, keepdims=True)) / views.std(axis=1, keepdims=True).clip(1e-9)
        orders["disputed"] = np.append(near[np.argsort(-np.ptp(standard[:, near], axis=0))], uncertain)
    queues = {why: iter(order.tolist()) for why, order in orders.items()}
    chosen: dict[int, Why] = {}
    first = int(random.integers(len(TURNS)))
    for why in islice(cycle(TURNS), first, first + min(count, len(scores))):
        chosen[next(post for post in queues[why] if post not in chosen)] = why
    return [(post, chosen[post]) for post in random.permutation(list(chosen)).tolist()]
