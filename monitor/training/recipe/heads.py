"""Every task's classifiers while they are being trained, and how far they are from a lesson's answers."""

from collections.abc import Iterable, Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from monitor.concepts.mention import PERSON
from monitor.concepts.passages import Passage
from monitor.detection.details import Details
from monitor.detection.task import Task
from monitor.learning.bags import Floats
from monitor.learning.scoring import Linear
from monitor.training.recipe.lessons import Answer, Lesson, keyword_view, rows

# How much each part counts, beside the post's class.
KEYWORDS, PEOPLE, DETAILS, IMITATION = 0.7, 0.2, 0.4, 1.0
IMITATED_WIDTH = 128


class Heads(nn.Module):
    """A classifier for each view of each task. Who and how bad share their weights between the tasks."""

    def __init__(self, tasks: Iterable[Task], width: int) -> None:
        super().__init__()
        self.views = nn.ModuleDict()
        self.biases = nn.ParameterDict()
        for task in tasks:
            self.views.update(
                {f"{task.name}/{v}": nn.Linear(width, len(task.classes) - 1) for v in task.views}
            )
            self.biases[task.name] = torch.zeros(2)
        self.details = nn.Linear(width, 2, bias=False)
        self.imitation = nn.Linear(width, IMITATED_WIDTH)
        for weights in self.parameters():
            nn.init.zeros_(weights)

    def loss(self, lesson: Lesson, matrix: Tensor) -> Tensor:
        losses = [answer.weight * self._loss(answer, lesson.passage, matrix) for answer in lesson.answers]
        if lesson.vectors is not None:
            losses.append(
                IMITATION * functional.mse_loss(self.imitation(matrix), _like(lesson.vectors, matrix))
            )
        return torch.stack(losses).sum()

    def answer(self, task: Task, passage: Passage, matrix: Tensor) -> Answer:
        """What these classifiers say, for others to learn."""
        each, votes, details = self._judge(task, passage, matrix)
        parts = (
            _logits(votes.mean(0)).softmax(-1),
            _logits(each[keyword_view(task)]).softmax(-1),
            _shares(each[PERSON]),
            details.sigmoid(),
        )
        chances, keywords, people, details_ = (part.numpy(force=True) for part in parts)
        return Answer(task, chances, keywords, people, details_)

    def classifiers(self, task: Task) -> dict[str, Linear]:
        layers = {view: self.views[f"{task.name}/{view}"] for view in task.views}
        return {view: _frozen(*layer.parameters()) for view, layer in layers.items()}

    def details_of(self, task: Task) -> Details:
        about, serious = map(_frozen, self.details.weight.chunk(2), self.biases[task.name].chunk(2))
        return Details({view: self.classifiers(task)[view] for view in task.keywords}, about, serious)

    @torch.no_grad()
    def take(self, task: Task, classifiers: Mapping[str, Linear], details: Details) -> None:
        """The reverse of `classifiers` and `details_of`."""
        for view, linear in classifiers.items():
            weights = {"weight": torch.tensor(linear.weights.T), "bias": torch.tensor(linear.bias)}
            self.views[f"{task.name}/{view}"].load_state_dict(weights)
        for row, linear in enumerate(filter(None, (details.about, details.serious))):
            self.details.weight[row] = torch.tensor(linear.weights[:, 0])
            self.biases[task.name][row] = linear.bias.item()

    def _judge(
        self, task: Task, passage: Passage, matrix: Tensor
    ) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        """The log-odds of each view's instances, of each view, and of the details."""
        each, votes, best = {}, [], []
        for view in task.views:
            vectors = matrix[rows(task, view, passage)]
            each[view] = self.views[f"{task.name}/{view}"](vectors)
            # A soft maximum: while no instance stands out, all of them learn.
            shares = _shares(each[view].detach())
            votes.append(shares @ each[view])
            best.append(shares @ vectors)
        return each, torch.stack(votes), self.details(torch.stack(best).mean(0)) + self.biases[task.name]

    def _loss(self, answer: Answer, passage: Passage, matrix: Tensor) -> Tensor:
        """Each view must judge the post alone, and all must judge it together."""
        each, votes, details = self._judge(answer.task, passage, matrix)
        logits = _logits(torch.cat([votes, votes.mean(0, keepdim=True)]))
        loss = functional.cross_entropy(logits, _like(answer.chances, matrix).expand_as(logits))
        positive = 1 - float(answer.chances[-1])
        if (known := ~np.isnan(answer.keywords[:, 0])).any() and len(known) > 1:
            logits = _logits(each[keyword_view(answer.task)][known])
            loss = loss + KEYWORDS * functional.cross_entropy(logits, _like(answer.keywords[known], matrix))
        if not np.isnan(answer.people).any():
            wrong = functional.cross_entropy(2 * each[PERSON].logsumexp(1), _like(answer.people, matrix))
            loss = loss + PEOPLE * positive * wrong
        if not np.isnan(answer.details).any():
            wrong = functional.binary_cross_entropy_with_logits(details, _like(answer.details, matrix))
            loss = loss + DETAILS * positive * wrong
        return loss


def _shares(log_odds: Tensor) -> Tensor:
    return torch.softmax(2 * log_odds.logsumexp(1), 0)


def _logits(log_odds: Tensor) -> Tensor:
    return functional.pad(log_odds, (0, 1))


def _like(array: Floats, other: Tensor) -> Tensor:
    return torch.tensor(array).to(other)


def _frozen(weights: Tensor, bias: Tensor) -> Linear:
    return Linear(weights.numpy(force=True).T.copy(), bias.numpy(force=True).copy())
