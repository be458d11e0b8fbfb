"""`monitor misses`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Fast, Languages, State, Task, reads_posts, set_up
from monitor.posts.columns import Columns


@reads_posts
def misses(
    task: Task,
    posts: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A file of posts to search.")] = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=1, help="Search this many of the file's posts.")
    ] = 3000,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD",
            help="Add this keyword to the task. It reaches every worker, and outlasts restarts. It may be "
            "repeated.",
        ),
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Take back a keyword that was added. It may be repeated."),
    ] = None,
    columns: Columns = Columns(),
    fast: Fast = False,
    languages: Languages = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Estimate how many reports a task misses because they hold no keyword, and suggest words to add.

    It prints the findings as JSON. With no file, they are from the posts that `monitor run` sampled in the
    last seven days.
    """
    from monitor.detection.accepted import rulings
    from monitor.detection.task import find_task
    from monitor.kafka.topics import MODELS
    from monitor.misses.findings import add_up
    from monitor.misses.ruling import rule
    from monitor.misses.sampling import survey_file
    from monitor.misses.stored import StoredSurveys
    from monitor.posts.files import read_messages
    from monitor.retraining.learner import open_learner
    from monitor.retraining.stores import open_stores
    from monitor.store.state import State as Database

    settings = set_up(config, state=state, broker=broker, fast=fast or None, languages=languages)
    definition = find_task(task, settings)
    with open_stores(settings, [definition], MODELS) as stores:
        for word, accepted in (dict.fromkeys(remove or ()) | dict.fromkeys(accept or (), True)).items():
            rule(stores, definition, word, accepted)
        ruled = rulings(stores.registry.store, definition.name)
    if posts:
        messages = read_messages(posts, columns)
        with open_learner(settings, task) as learner:
            surveys = [survey_file(learner.detector, messages, sample, settings)]
    else:
        surveys = StoredSurveys(settings, Database(settings.state, patient=False)).of(definition.name)
    findings = add_up(definition, surveys, [ruling.word for ruling in ruled])
    added = [ruling.word for ruling in ruled if ruling.accepted]
    print(json.dumps({"task": definition.name, **asdict(findings), "accepted": added}))
