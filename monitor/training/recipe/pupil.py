"""An encoder in training: its adapter, its classifiers, and the loop that changes them."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

import numpy as np
import structlog
import torch
from torch import Tensor, nn

from monitor.detection.task import Task
from monitor.encoder.adapter import Adapter, trainable
from monitor.encoder.encoder import Encoder
from monitor.encoder.forward import pooled
from monitor.encoder.tokens import Tokens
from monitor.training.recipe.heads import Heads
from monitor.training.recipe.lessons import Lesson

log = structlog.get_logger()

BATCH_SIZE = 32
# A batch is cut into this many parts, each for one core, so that the result is the same on any number.
PARTS = 2
# The classifiers start from nothing, and so must move faster than the adapter.
HEAD_SPEED = 2
CHECKPOINT_SECONDS = 120


class Pupil(nn.Module):
    """Takes over the encoder, and attaches an adapter to all but its lowest `frozen` layers."""

    def __init__(self, encoder: Encoder, tasks: Sequence[Task], rank: int, frozen: int = 0) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.encoder = encoder
        self.heads = Heads(tasks, encoder.width)
        self._hooks = ExitStack()
        layers = list(encoder.network.get_submodule("encoder.layer").named_children())[frozen:]
        self.adapter = {
            f"encoder.layer.{number}.{name}": weights
            for number, layer in layers
            for name, weights in self._hooks.enter_context(trainable(layer, rank)).items()
        }
        self._adapter = nn.ParameterList(self.adapter.values())

    def study(self, lessons: Sequence[Lesson], rate: float, checkpoint: Path) -> None:
        """Goes through the lessons in their order, or through those that the checkpoint has not had."""
        steps = [lessons[first : first + BATCH_SIZE] for first in range(0, len(lessons), BATCH_SIZE)]
        optimizer = torch.optim.AdamW(
            [{"params": self._adapter.parameters()}, {"params": self.heads.parameters()}], fused=True
        )
        done, losses, saved_at = 0, [], time.monotonic()
        if checkpoint.is_file():
            saved = torch.load(checkpoint)
            self.load_state_dict(saved["weights"])
            optimizer.load_state_dict(saved["optimizer"])
            done = saved["done"]
        with _cores() as cores:
            for step in range(done, len(steps)):
                pace = min((step + 1) / (0.04 * len(steps)), 1, (1 - step / len(steps)) / 0.7)
                for group, speed in zip(optimizer.param_groups, (1, HEAD_SPEED), strict=True):
                    group["lr"] = rate * speed * pace
                parts = list(cores.map(self._gradients, [steps[step][at::PARTS] for at in range(PARTS)]))
                losses.append(sum(loss for loss, _ in parts))
                for weights, *gradients in zip(self.parameters(), *(part for _, part in parts), strict=True):
                    weights.grad = sum(gradients[1:], gradients[0])
                nn.utils.clip_grad_norm_(self.parameters(), 1.0)
                optimizer.step()
                if time.monotonic() - saved_at > CHECKPOINT_SECONDS or step + 1 == len(steps):
                    saved = {
                        "weights": self.state_dict(),
                        "optimizer": optimizer.state_dict(),
                        "done": step + 1,
                    }
                    torch.save(saved, checkpoint.with_suffix(".part"))
                    checkpoint.with_suffix(".part").replace(checkpoint)
                    log.info(checkpoint.stem, step=step + 1, of=len(steps), loss=round(fmean(losses), 3))
                    losses, saved_at = [], time.monotonic()

    def learnt(self) -> Adapter:
        return {name: weights.detach().half().numpy() for name, weights in self.adapter.items()}

    def _gradients(self, lessons: Sequence[Lesson]) -> tuple[float, Sequence[Tensor]]:
        parameters = list(self.parameters())
        if not lessons:
            return 0.0, [torch.zeros_like(weights) for weights in parameters]
        tokens = self.encoder.tokenizer([lesson.passage for lesson in lessons])
        order = np.argsort([len(text.ids) for text in tokens])
        batch: list[Tokens] = [tokens[index] for index in order]
        matrices = torch.split(pooled(self.encoder.network, batch), [len(text.ranges) for text in batch])
        losses = [
            self.heads.loss(lessons[index], matrix) for index, matrix in zip(order, matrices, strict=True)
        ]
        loss = torch.stack(losses).sum() / BATCH_SIZE
        return loss.item(), torch.autograd.grad(loss, parameters, materialize_grads=True)


def _cores() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(PARTS, "study", torch.set_num_threads, (1,))
