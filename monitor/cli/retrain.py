"""`monitor retrain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Encoding, IdColumn, State, TextColumn


def retrain(
    task: Annotated[str, typer.Argument(help="A task's name or YAML file.")],
    unlabeled: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Posts to use before those of the pool.")
    ] = None,
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    encoding: Encoding = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Run one gated round, as the daemon does on its timer. Prints the gate's decision as JSON."""
    from monitor.daemon.learning import open_learning
    from monitor.detection.task import find_task
    from monitor.logs import configure_logs
    from monitor.posts.columns import Columns
    from monitor.posts.files import read_messages
    from monitor.settings import load_settings

    settings = load_settings(config, state=state, broker=broker)
    configure_logs(settings.log)
    name = find_task(task, settings.tasks).name
    columns = Columns(text=text_column, id=id_column, encoding=encoding)
    with open_learning(settings, task) as learning:
        more = learning.sample(name, read_messages(unlabeled, columns)) if unlabeled else []
        print(json.dumps(learning.retrain(name, more)))
