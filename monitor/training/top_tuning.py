"""Tuning an encoder's top layers and its per-concept classifiers, from token states that are read once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from monitor.encoder.adapter import Adapter, trainable
from monitor.encoder.bert import TOP_LAYERS
from monitor.encoder.encoder import Encoder
from monitor.encoder.tokens import Tokens
from monitor.encoder.top import States, Top
from monitor.learning.bags import Floats
from monitor.learning.scoring import Committee, Linear
from monitor.training.work import Work, cost

RANK, RATE, BATCH_SIZE, EPOCHS = 8, 1e-3, 16, 2
STEPS_BETWEEN_CHECKPOINTS = 50
# Forwards and backwards, against forwards alone.
TRAINING_COST = 2.8


class Drill(NamedTuple):
    """One post: its passages, and for each view its instances' rows in their matrices laid end to end.

    `offset` is what the n-grams add to its log-odds. `target` has the probability of every class.
    """

    tokens: Sequence[Tokens]
    below: Sequence[States]
    rows: Sequence[Sequence[int]]
    offset: Floats
    target: Floats


def tune_top(
    encoder: Encoder,
    top: Adapter,
    start: Committee,
    drills: Sequence[Drill],
    work: Work,
    share: float,
    stage: str,
) -> tuple[Adapter, Committee]:
    """Goes on from this top and committee, within a share of the seconds left. Early drills go first."""
    steps = _plan(encoder, drills, work, share)
    torch.manual_seed(0)
    layers = Top(encoder, {}).float()
    with trainable(layers, RANK) as adapter:
        linears = start.classifiers.values()
        heads = nn.Linear(encoder.width, len(linears) * len(start.shift), device=encoder.device)
        heads.weight.data[:] = torch.tensor(np.hstack([linear.weights for linear in linears]).T)
        heads.bias.data[:] = torch.tensor(np.hstack([linear.bias for linear in linears]))
        for name, weights in top.items():
            adapter[name].data[:] = torch.tensor(weights)
        learnt = nn.ParameterList([*adapter.values(), *heads.parameters()])
        optimizer, done = torch.optim.AdamW(learnt, weight_decay=0, fused=True), 0
        if saved := work.load(stage):
            learnt.load_state_dict(saved["weights"])
            optimizer.load_state_dict(saved["optimizer"])
            done = saved["done"]
        for step in range(done, len(steps)):
            work.progress(stage, step / len(steps))
            optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / len(steps) * 10, 1 - step / len(steps))
            optimizer.zero_grad()
            _loss(layers, heads, start, steps[step]).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(learnt, 1.0)
            optimizer.step()
            if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0:
                work.save(
                    stage,
                    {"weights": learnt.state_dict(), "optimizer": optimizer.state_dict(), "done": step + 1},
                )
    rows, biases = (np.split(each.numpy(force=True), len(linears)) for each in (heads.weight, heads.bias))
    classifiers = {name: Linear(rows[at].T, biases[at]) for at, name in enumerate(start.classifiers)}
    tuned = {name: each.half().numpy(force=True) for name, each in adapter.items()}
    return tuned, Committee(classifiers, start.scale, start.shift)


def _plan(encoder: Encoder, drills: Sequence[Drill], work: Work, share: float) -> list[list[Drill]]:
    """Every drill once before any twice, as far as the seconds go. Each epoch is shuffled."""
    tokens = [sum(map(len, drill.below)) for drill in drills]
    spent = np.cumsum(np.tile(tokens, EPOCHS)) * cost(encoder, 1, TRAINING_COST * TOP_LAYERS)
    passes = max(int(np.sum(spent <= share * work.seconds)), 1)
    work.seconds -= spent[passes - 1]
    random = np.random.default_rng(0)
    sizes = np.diff([*range(0, passes, len(drills)), passes])
    order = np.concatenate([random.permutation(size) for size in sizes[::-1]])
    return [
        [drills[at] for at in order[first : first + BATCH_SIZE]] for first in range(0, passes, BATCH_SIZE)
    ]


def _loss(layers: Top, heads: nn.Linear, start: Committee, batch: Sequence[Drill]) -> Tensor:
    """Of the committee as it serves: each view's best instance, joined by the product rule."""
    batch = sorted(batch, key=lambda drill: len(drill.below[0]))
    vectors = layers(
        [each for drill in batch for each in drill.tokens], [each for drill in batch for each in drill.below]
    )
    log_odds = heads(vectors).unflatten(1, (len(start.classifiers), -1))
    positivity = log_odds.logsumexp(2).numpy(force=True)
    sizes = [sum(len(each.ranges) for each in drill.tokens) for drill in batch]
    best = [
        [first + rows[positivity[first:, view][rows].argmax()] for view, rows in enumerate(drill.rows)]
        for first, drill in zip(np.cumsum(sizes) - sizes, batch, strict=True)
    ]
    votes = log_odds[torch.tensor(best), torch.arange(len(start.classifiers))]
    offsets, targets = (
        torch.tensor(np.array(each)).to(votes)
        for each in ([drill.offset + start.shift for drill in batch], [drill.target for drill in batch])
    )
    return functional.cross_entropy(functional.pad(start.scale * votes.sum(1) + offsets, (0, 1)), targets)
