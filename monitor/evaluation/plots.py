"""The learning curve and the precision-recall curve."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve

from monitor.errors import UserError
from monitor.evaluation.metrics import pooled
from monitor.evaluation.report import Row


def learning_curve(axes: Axes, rows: Sequence[Row]) -> None:
    """F1 by number of labels, a line for each method, with its interval shaded."""
    for method in dict.fromkeys(row.method for row in rows):
        line = sorted((row for row in rows if row.method == method), key=lambda row: row.drawn)
        drawn, f1 = [row.drawn for row in line], [row.figures["f1"] for row in line]
        (shown,) = axes.plot(drawn, [figure.mean for figure in f1], marker="o", label=_literal(method))
        low, high = [figure.low for figure in f1], [figure.high for figure in f1]
        axes.fill_between(drawn, low, high, alpha=0.15, color=shown.get_color(), linewidth=0)
    ticks = sorted({row.drawn for row in rows})
    axes.set_xscale("symlog", linthresh=25, linscale=0.4)
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set(xlabel="Labels", ylabel="F1", ylim=(0, 1))
    axes.minorticks_off()


def precision_recall(axes: Axes, rows: Sequence[Row]) -> None:
    """Over all tested posts together, for each method at the number of labels nearest 100."""
    for method in dict.fromkeys(row.method for row in rows):
        row = min((row for row in rows if row.method == method), key=lambda row: abs(row.drawn - 100))
        precision, recall, _ = precision_recall_curve(*pooled(row.outcomes))
        axes.step(recall, precision, where="post", label=f"{_literal(method)}, {row.drawn} labels")
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.01))


def save_plots(folder: Path, panels: Mapping[str, Sequence[Row]]) -> None:
    """Both curves as PNG files, a panel for each title. Raises UserError if they cannot be written."""
    for name, draw in (("learning-curve", learning_curve), ("precision-recall", precision_recall)):
        columns = min(len(panels), 2)
        lines = -(-len(panels) // columns)
        figure = Figure(figsize=(5.5 * columns, 4 * lines), layout="constrained")
        for number, (title, rows) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(lines, columns, number, title=_literal(title))
            draw(axes, rows)
            axes.grid(alpha=0.3)
            axes.legend(fontsize="small")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            figure.savefig(folder / f"{name}.png", dpi=90)
        except OSError as error:
            raise UserError(
                f"Cannot write plots to {folder}: {error.strerror}. Give another folder."
            ) from error


def _literal(text: str) -> str:
    """Between dollar signs matplotlib would read a formula."""
    return text.replace("$", r"\$")
