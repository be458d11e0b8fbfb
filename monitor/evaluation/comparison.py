"""Several methods, on the same draws, at several numbers of labels."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from monitor.errors import UserError
from monitor.evaluation.method import Method
from monitor.evaluation.protocol import Example, Protocol, trials
from monitor.evaluation.report import Row
from monitor.evaluation.runs import Runs
from monitor.progress import progress


def compare(
    examples: Sequence[Example],
    classes: int,
    methods: Mapping[str, Method],
    counts: Sequence[int | None],
    protocol: Protocol,
    runs: Runs,
) -> Iterator[Row]:
    """A row for each method and count of labels (None is all), except 0 for a method that needs some.

    Raises UserError, before anything is fitted, if the examples or the counts cannot serve.
    """
    if any(count and count < classes for count in counts):
        raise UserError(f"The task has {classes} classes. Ask for 0 labels, or for at least {classes}.")
    if set(counts) == {0} and all(method.needs_labels for method in methods.values()):
        raise UserError("None of these methods works with 0 labels. Ask for more, or for --method default.")
    for name, method in methods.items():
        if protocol.out_of_domain and not method.learns_in_stages:
            raise UserError(
                f"{name} cannot learn from another domain first. Give a Co-Decomp or BERT --method."
            )
    most = max(
        len(trial.training.texts)
        for trial in trials(examples, classes, replace(protocol, labels=None, repeats=1))
    )
    for count in dict.fromkeys(None if count is None or count >= most else count for count in counts):
        # With no label or every label there is only one draw.
        drawing = replace(protocol, labels=count, repeats=protocol.repeats if count else 1)
        for name, method in methods.items():
            if count != 0 or not method.needs_labels:
                title = f"{name.partition(':')[0]}, {'all' if count is None else count} labels"
                watched = progress(list(trials(examples, classes, drawing)), title)
                yield Row.of(name, count, ((trial, runs.predict(method, trial)) for trial in watched))
