"""`monitor retrain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Languages, State, Task, reads_posts, set_up
from monitor.posts.columns import Columns


@reads_posts
def retrain(
    task: Task,
    unlabeled: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Learn from this file's posts before those that `monitor run` has pooled. Up to "
            "`retraining.pool_size` are drawn, the same ones each time.",
        ),
    ] = None,
    columns: Columns = Columns(),
    languages: Languages = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Retrain a task now, as `monitor run` does by itself, and keep the new model if it is no worse.

    It prints the decision as JSON, and exits with status 0 whatever the outcome.
    """
    import structlog

    from monitor.detection.task import find_task
    from monitor.posts.files import read_messages
    from monitor.retraining.learner import open_learner

    settings = set_up(config, state=state, broker=broker, languages=languages)
    name = find_task(task, settings).name
    with open_learner(settings, task, idle=True) as learner:
        more = learner.sample(name, read_messages(unlabeled, columns)) if unlabeled else []
        if learner.rounds.status(name)["state"] == "running":
            structlog.get_logger().info(
                "A round is running. On the same state folder, this one waits for it."
            )
        print(json.dumps(learner.retrain(name, more)))
