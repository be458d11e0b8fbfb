"""`monitor train`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Languages, State, Task, reads_labels, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns


@reads_labels
def train(
    task: Task,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A file of posts with the columns `text` and `label`.")
    ] = None,
    unlabeled: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A file of posts of the same kind with no labels, of which up to 10,000 are used.",
        ),
    ] = None,
    starter: Annotated[
        bool,
        typer.Option(
            help="Build on the task's starter model. Without it the model learns from your labels alone, "
            "and later rounds do the same."
        ),
    ] = True,
    fine_tune: Annotated[
        bool,
        typer.Option(
            help="First fine-tune the whole encoder on the labels. The task then has its own encoder, so "
            "posts that it shares with other tasks are encoded twice, and its scores are less well "
            "calibrated."
        ),
    ] = False,
    rounds: Annotated[
        int,
        typer.Option(
            min=0,
            help="Run this many rounds of the paper's co-training on the unlabelled posts. Nothing checks "
            "the result, and it can harm.",
        ),
    ] = 0,
    columns: Columns = Columns(),
    languages: Languages = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Train a model on labelled posts, unlabelled ones or both, and make it the one that serves.

    It prints the model's description as JSON, and says whether it is better than the last. The labels are
    kept for later rounds. With `--broker`, they and the model go to every worker.

    `--no-starter`, `--fine-tune` and `--rounds` each choose plain Co-Decomp, the method of the paper. That
    needs labels, and leaves out those with no keyword.
    """
    from dataclasses import replace

    from monitor.detection.accepted import with_accepted
    from monitor.detection.task import find_task
    from monitor.kafka.topics import MODELS
    from monitor.posts.files import read_messages
    from monitor.posts.labels import read_labels
    from monitor.retraining.by_hand import train_by_hand
    from monitor.retraining.lessons import from_file
    from monitor.retraining.lineage import public_card
    from monitor.retraining.sieve import sample
    from monitor.retraining.stores import open_stores
    from monitor.training.languages import LanguageFinder
    from monitor.training.learn import MOST_UNLABELED

    if not (labels or unlabeled):
        raise UserError("Give --labels FILE, --unlabeled FILE or both.")
    settings = set_up(config, state=state, broker=broker, languages=languages)
    definition = find_task(task, settings)
    labeled = read_labels(labels, definition.classes, columns) if labels else []
    messages = read_messages(unlabeled, replace(columns, label=None)) if unlabeled else ()
    with open_stores(settings, [definition], MODELS) as stores:
        definition = with_accepted(definition, stores.registry.store)
        pool = sample(LanguageFinder(definition).reaching(messages), MOST_UNLABELED)
        options = {"starter": starter, "fine_tune": fine_tune, "rounds": rounds}
        model = train_by_hand(stores, definition, from_file(definition, labeled), pool, **options)
    print(json.dumps(public_card(model)))
