"""A comparison's figures, as JSON and as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import mean
from typing import Any, Self

from monitor.evaluation.method import Prediction
from monitor.evaluation.metrics import MEASURES, Estimate, Outcome, calibration_error, estimates
from monitor.evaluation.protocol import Trial


@dataclass(frozen=True)
class Row:
    """One method with one number of labels: `labels` as asked for (None is all), `drawn` as there were."""

    method: str
    labels: int | None
    drawn: int
    outcomes: Sequence[Outcome]

    @classmethod
    def of(cls, method: str, labels: int | None, results: Iterable[tuple[Trial, Prediction]]) -> Self:
        outcomes, drawn = [], []
        for trial, prediction in results:
            outcomes.append(
                Outcome(trial.topic, trial.fold, trial.truth, prediction, trial.training.classes - 1)
            )
            drawn.append(len(trial.training.texts))
        return cls(method, labels, round(mean(drawn)), outcomes)

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        return estimates(self.outcomes)

    @cached_property
    def topics(self) -> dict[str, "Row"]:
        names = dict.fromkeys(outcome.topic for outcome in self.outcomes)
        parts = {name: [outcome for outcome in self.outcomes if outcome.topic == name] for name in names}
        return {
            n: Row(self.method, self.labels, self.drawn, p) if len(parts) > 1 else self
            for n, p in parts.items()
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "labels": "all" if self.labels is None else self.labels,
            "labels_drawn": self.drawn,
            **self._measured(),
            "topics": {name: row._measured() for name, row in self.topics.items()},
        }

    def _measured(self) -> dict[str, Any]:
        return {
            "trials": len(self.outcomes),
            **{name: asdict(estimate) for name, estimate in self.figures.items()},
            "calibration_error": calibration_error(self.outcomes),
        }


def table(rows: Sequence[Row]) -> str:
    """Each row, with its topics below it where there are several."""
    lines = []
    for row in rows:
        count = str(row.drawn) if row.labels is not None else f"all ({row.drawn})"
        for topic, part in (
            [("average", row), *row.topics.items()] if len(row.topics) > 1 else row.topics.items()
        ):
            figures = [interval(part.figures[name]) for name in MEASURES]
            lines.append([row.method, count, topic, *figures, f"{calibration_error(part.outcomes):.3f}"])
    measures = ["F1", "Precision", "Recall", "Average precision", "Calibration error"]
    return markdown(["Method", "Labels", "Topic", *measures], lines)


def interval(estimate: Estimate) -> str:
    return f"{estimate.mean:.3f} ({estimate.low:.2f}-{estimate.high:.2f})"


def markdown(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    """Aligned, so that it reads in a terminal too. Control characters and bars in a cell are escaped."""
    cells = [[_escaped(cell) for cell in line] for line in [header, *lines]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells)


def _escaped(cell: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in cell).replace(
        "|", r"\|"
    )
