"""`monitor train`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, Encoding, IdColumn, LabelColumn, State, TextColumn


def train(
    task: Annotated[str, typer.Argument(help="A task's name or YAML file.")],
    labels: Annotated[Path, typer.Option(metavar="FILE", help="Posts with `text` and `label`.")],
    unlabeled: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More posts of the same kind, with no labels.")
    ] = None,
    starter: Annotated[bool, typer.Option(help="Build on the task's starter model.")] = True,
    fine_tune: Annotated[bool, typer.Option(help="Fine-tune the encoder on the labels first.")] = False,
    rounds: Annotated[int, typer.Option(min=0, help="Rounds of ungated co-training on --unlabeled.")] = 0,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    config: Config = None,
    state: State = None,
) -> None:
    """Train a model on labelled posts, and make it the one that serves. Prints its card as JSON."""
    from dataclasses import replace

    from monitor.detection.store import ModelStore
    from monitor.detection.task import find_task
    from monitor.detection.teaching import teach
    from monitor.logs import configure_logs
    from monitor.posts.columns import Columns
    from monitor.posts.files import read_messages
    from monitor.posts.labels import read_labels
    from monitor.posts.post import Post
    from monitor.settings import load_settings

    settings = load_settings(config, state=state)
    configure_logs(settings.log)
    definition = find_task(task, settings.tasks)
    columns = Columns(text=text_column, id=id_column, label=label_column, encoding=encoding)
    labeled = read_labels(labels, definition.classes, columns)
    messages = read_messages(unlabeled, replace(columns, label=None)) if unlabeled else ()
    pool = (message.text for message in messages if isinstance(message, Post))
    model = teach(settings, definition, labeled, pool, starter=starter, fine_tune=fine_tune, rounds=rounds)
    model = ModelStore(settings.state).add(model)
    print(json.dumps({"model": model.name, "task": model.task, "threshold": model.threshold, **model.card}))
