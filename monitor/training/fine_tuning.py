"""Fine-tuning the encoder through Co-Decomp's own views, for one task or several at once."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from monitor.concepts.passages import Passage
from monitor.detection.features import instances
from monitor.detection.task import Task
from monitor.encoder.adapter import Adapter, trainable
from monitor.encoder.encoder import Encoder
from monitor.encoder.forward import pooled
from monitor.encoder.tokens import Tokens
from monitor.learning.scoring import Linear
from monitor.progress import progress

Classifiers = Mapping[str, Linear]

# Words hidden at random, so that no single word can carry an example.
WORD_DROPOUT = 0.06
LABEL_SMOOTHING = 0.04
# The classifiers start from nothing, or near it, and so must move faster than the adapter.
HEAD_SPEED = 3


class Lesson(NamedTuple):
    """A labelled passage. `label` indexes the task's classes."""

    task: Task
    passage: Passage
    label: int


class Tuned(NamedTuple):
    adapter: Adapter
    classifiers: dict[str, Classifiers]


def tune(
    encoder: Encoder,
    epochs: Sequence[Sequence[Lesson]],
    start: Mapping[str, Classifiers],
    *,
    rank: int,
    rate: float,
    batch_size: int,
    seed: int = 0,
) -> Tuned:
    """Trains a new adapter together with each task's classifiers, from `start`.

    The encoder must be in fp32 and used by nobody else meanwhile. It is left as it was.
    """
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    steps = [batch for lessons in epochs for batch in _shuffled(lessons, batch_size, random)]
    heads = {
        task: {view: _trainable(linear, encoder.device) for view, linear in classifiers.items()}
        for task, classifiers in start.items()
    }
    weights = [weight for views in heads.values() for head in views.values() for weight in head.parameters()]
    with trainable(encoder.network, rank) as adapter:
        optimizer = torch.optim.AdamW(adapter.values(), rate, fused=True)
        optimizer.add_param_group({"params": weights, "lr": rate * HEAD_SPEED})
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, _warm_then_decay(len(steps)))
        for lessons in progress(steps, "Fine-tuning"):
            tokens = encoder.tokenizer([lesson.passage for lesson in lessons])
            order = sorted(range(len(lessons)), key=lambda index: len(tokens[index].ids))
            batch = [_drop_words(tokens[index], encoder.tokenizer.unknown, random) for index in order]
            matrices = torch.split(pooled(encoder.network, batch), [len(text.ranges) for text in batch])
            losses = [
                _loss(lessons[index], matrix, heads[lessons[index].task.name])
                for index, matrix in zip(order, matrices, strict=True)
            ]
            optimizer.zero_grad()
            torch.stack(losses).mean().backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_([*adapter.values(), *weights], 1.0)
            optimizer.step()
            schedule.step()
    return Tuned(
        {name: weight.detach().half().cpu().numpy() for name, weight in adapter.items()},
        {task: {view: _frozen(head) for view, head in views.items()} for task, views in heads.items()},
    )


def _loss(lesson: Lesson, matrix: Tensor, heads: Mapping[str, nn.Linear]) -> Tensor:
    """Each view must judge the post alone, by its best instance, and all must judge it together."""
    votes = []
    for view, head in heads.items():
        log_odds = head(matrix[[instance.row for instance in instances(lesson.task, view, [lesson.passage])]])
        # A soft maximum: while no instance stands out, all of them learn.
        votes.append(torch.softmax(2 * log_odds.detach().logsumexp(1), 0) @ log_odds)
    logits = functional.pad(torch.stack([*votes, torch.stack(votes).mean(0)]), (0, 1))
    target = torch.full((len(logits),), lesson.label, device=matrix.device)
    return functional.cross_entropy(logits, target, label_smoothing=LABEL_SMOOTHING)


def _shuffled(lessons: Sequence[Lesson], size: int, random: np.random.Generator) -> list[list[Lesson]]:
    order = random.permutation(len(lessons))
    return [[lessons[index] for index in order[first : first + size]] for first in range(0, len(order), size)]


def _drop_words(tokens: Tokens, unknown: int, random: np.random.Generator) -> Tokens:
    ids = np.array(tokens.ids)
    ids[1:-1][random.random(len(ids) - 2) < WORD_DROPOUT] = unknown
    return Tokens(ids.tolist(), tokens.ranges)


def _warm_then_decay(steps: int) -> Callable[[int], float]:
    return lambda step: min((step + 1) / (0.05 * steps + 1), 1 - step / steps)


def _trainable(linear: Linear, device: torch.device) -> nn.Linear:
    head = nn.Linear(len(linear.weights), len(linear.bias), device=device)
    head.load_state_dict({"weight": torch.tensor(linear.weights.T), "bias": torch.tensor(linear.bias)})
    return head


def _frozen(head: nn.Linear) -> Linear:
    return Linear(head.weight.detach().cpu().numpy().T.copy(), head.bias.detach().cpu().numpy())
