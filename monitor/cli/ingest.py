"""`monitor ingest`: posts to Kafka."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, Source, State, reads_posts, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns


@reads_posts
def ingest(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="The file of posts, or `-` for standard input.")
    ] = None,
    source: Source = None,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Send the posts of a file or a live network to Kafka, for the workers to judge.

    If the broker goes away, it exits with status 2 after two minutes.
    """
    from monitor.daemon import ingest
    from monitor.daemon.process import run_and_exit
    from monitor.posts.files import read_messages

    settings = set_up(config, state=state, broker=broker)
    if file and not source:
        run_and_exit(ingest.ingest(settings, read_messages(file, columns)))
    if source and not file:
        run_and_exit(ingest.ingest(settings, source))
    raise UserError("Pass either a FILE or --source NAME.")
