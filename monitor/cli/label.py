"""`monitor label`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Languages, State, Task, reads_labels, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns


@reads_labels
def label(
    task: Task,
    posts: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]", help="A file of posts to label. By default those that `monitor run` has pooled."
        ),
    ] = None,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many labels.")] = None,
    export: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write the task's labels to this .csv, .tsv or .jsonl file. The column `split` says how "
            "each post came to be labelled.",
        ),
    ] = None,
    add: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Add the labels in this file.")
    ] = None,
    remove: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Remove the labels of this file's texts.")
    ] = None,
    doubted: Annotated[
        bool, typer.Option("--doubted", help="Look again at the labels that the model strongly doubts.")
    ] = False,
    columns: Columns = Columns(),
    languages: Languages = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Label posts by keyboard, starting with those that teach most; or import, export or remove labels.

    A later label of the same text replaces the earlier one.
    """
    import structlog

    from monitor.cli.review import doubted_labels, most_teaching, review
    from monitor.detection.task import find_task
    from monitor.kafka.topics import LABELS, MODELS
    from monitor.posts.files import read_messages
    from monitor.posts.labels import read_labels, write_labels
    from monitor.retraining.learner import open_learner
    from monitor.retraining.lessons import Lesson, for_file, from_file
    from monitor.retraining.stores import open_stores
    from monitor.training.languages import LanguageFinder

    settings = set_up(config, state=state, broker=broker, languages=languages)
    definition = find_task(task, settings)
    if str(posts) == "-":
        raise UserError("The keys come from standard input, so the posts cannot. Name a file.")
    if str(export) == "-":
        raise UserError("--export cannot write to standard output. Name a .jsonl, .csv or .tsv file.")
    if posts and doubted:
        raise UserError("--doubted goes through the stored labels, and takes no file. Use --import first.")
    done = {}

    def lessons(path: Path) -> list[Lesson]:
        return from_file(
            definition, read_labels(path, definition.classes, columns, require_two_classes=False)
        )

    if posts or doubted or not (export or add or remove):
        with open_learner(settings, task) as learner:
            messages = read_messages(posts, replace(columns, label=None)) if posts else None
            among = None if messages is None else learner.sample(definition.name, messages)
            asked = (
                doubted_labels(learner, definition) if doubted else most_teaching(learner, definition, among)
            )
            done["labelled"] = review(learner.stores.labels, definition, asked, count)
    with open_stores(settings, [definition], LABELS, MODELS) as stores:
        if remove:
            done["removed"] = stores.withdraw(lessons(remove))
        if add:
            done["imported"] = stores.labels.submit(given := lessons(add))
            done["not_kept"] = len(given) - done["imported"]
            if warning := LanguageFinder(definition).labelled([each.label for each in given]).left_out:
                structlog.get_logger().warning(warning)
        trusted = stores.labels.of(definition.name)
    if export:
        write_labels(export, for_file(trusted))
    print(json.dumps({"task": definition.name, **done, "labels": len(trusted)}))
