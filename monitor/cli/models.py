"""`monitor models`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.cli.options import Broker, Config, State, Task, set_up
from monitor.errors import UserError

if TYPE_CHECKING:
    from monitor.detection.model import Model
    from monitor.retraining.stores import Stores

app = typer.Typer()

AnyTask = Annotated[
    str | None, typer.Argument(help="A built-in task's name, or a task file. By default all tasks.")
]
Version = Annotated[
    str | None, typer.Argument(help="A version of the model, such as 3 or phm-3. Version 0 is the starter.")
]


@app.callback(invoke_without_command=True)
def models(context: typer.Context, config: Config = None, state: State = None, broker: Broker = None) -> None:
    """List, inspect, roll back and pin the versions of the tasks' models."""
    context.obj = config, state, broker
    if not context.invoked_subcommand:
        versions(context)


@app.command("list")
def versions(
    context: typer.Context,
    task: AnyTask = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """List every version, newest first, as a table on a terminal and as JSON Lines elsewhere."""
    with _stores(context, task, config, state, broker) as (stores, tasks):
        rows = [
            {"task": name, **card, "pinned": card["serving"] and about["pinned"]}
            for name in tasks
            for about in [stores.registry.describe(name)]
            for card in about["versions"]
        ]
    _print(rows, "model", "serving", "pinned", "made_by", "trained_at", "labels", "pseudo_labels", "problem")


@app.command()
def show(
    context: typer.Context,
    task: Task,
    version: Version = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Print as JSON how a version was made and how well it did. By default it is the one that serves."""
    from monitor.retraining.lineage import public_card

    with _stores(context, task, config, state, broker) as (stores, (name,)):
        number = stores.registry.line(name)[0] if version is None else _number(name, version)
        model = stores.registry.load(name, number) if number else _starter(stores, task)
    print(json.dumps(public_card(model), indent=2 if sys.stdout.isatty() else None))


@app.command()
def decisions(
    context: typer.Context,
    task: AnyTask = None,
    limit: Annotated[
        int, typer.Option(min=1, help="How many rounds to show for each task. The last 500 are kept.")
    ] = 20,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Print why each round's new model was kept or refused, newest first."""
    with _stores(context, task, config, state, broker) as (stores, tasks):
        rows = [decision for name in tasks for decision in stores.registry.decisions(name, limit)]
    _print(rows, "at", "model", "outcome", "reason")


@app.command()
def rollback(
    context: typer.Context,
    task: Task,
    version: Version = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Go back to the version before, or to the one named.

    Later versions never return by themselves. Rounds then wait for 20 more labels, or for `resume`.
    """
    with _stores(context, task, config, state, broker, labels=True) as (stores, (name,)):
        stores.versions.rollback(name, None if version is None else _number(name, version))
        _print_serving(stores, name)


@app.command()
def pin(
    context: typer.Context,
    task: Task,
    version: Version = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Keep the version that serves, or the one named, until `resume`.

    Nothing replaces it, and a model from `monitor train` waits. A rollback moves the pin.
    """
    with _stores(context, task, config, state, broker) as (stores, (name,)):
        stores.versions.pin(name, None if version is None else _number(name, version))
        _print_serving(stores, name)


@app.command("unpin", hidden=True)
@app.command()
def resume(
    context: typer.Context, task: Task, config: Config = None, state: State = None, broker: Broker = None
) -> None:
    """End a pin, or the wait after a rollback. Labels that were given meanwhile start a round."""
    with _stores(context, task, config, state, broker) as (stores, (name,)):
        stores.versions.resume(name)
        _print_serving(stores, name)


@contextmanager
def _stores(
    context: typer.Context,
    task: str | None,
    config: Path | None,
    state: Path | None,
    broker: str | None,
    *,
    labels: bool = False,
) -> "Iterator[tuple[Stores, list[str]]]":
    """The options may stand before the subcommand or after it."""
    from monitor.detection.task import find_task, load_tasks
    from monitor.kafka.topics import LABELS, MODELS
    from monitor.retraining.stores import open_stores

    before = context.obj
    settings = set_up(config or before[0], state=state or before[1], broker=broker or before[2])
    tasks = [find_task(task, settings)] if task else load_tasks(settings.tasks)
    with open_stores(settings, tasks, MODELS, *[LABELS] * labels) as stores:
        yield stores, [each.name for each in tasks]


def _starter(stores: "Stores", task: str) -> "Model":
    from monitor.detector import Detector

    detector = Detector.without_models(stores.settings, [task])
    return detector.starter(*detector.tasks)


def _number(task: str, version: str) -> int:
    number = version.removeprefix(f"{task}-")
    if not (number.isdecimal() and len(number) < 10):
        raise UserError(f"{version!r} is no version of {task}. Give a number, or a name such as {task}-3.")
    return int(number)


def _print_serving(stores: "Stores", task: str) -> None:
    about = stores.registry.describe(task)
    print(json.dumps({"task": task, "model": f"{task}-{about['serving']}", "pinned": about["pinned"]}))


def _print(rows: list[dict[str, Any]], *columns: str) -> None:
    if not sys.stdout.isatty():
        sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from monitor.delivery.output import printable

    def cell(value: object) -> Text:
        value = sum(value.values()) if isinstance(value, dict) else "yes" if value is True else value
        return Text(printable(str(value or "")))

    shown = [name for name in columns if any(row.get(name) for row in rows)]
    table = Table(*(name.replace("_", " ") for name in shown), box=None)
    for row in rows:
        table.add_row(*(cell(row.get(name)) for name in shown))
    Console().print(table if rows else "No round has run yet.")
