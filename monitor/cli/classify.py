"""`monitor classify`."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from monitor.cli.options import Config, Fast, State, reads_posts, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns

BATCH = 1024


class Row(NamedTuple):
    id: str
    text: str
    error: str | None = None


@reads_posts
def classify(
    file: Annotated[Path, typer.Argument(help="Posts; - is standard input.")],
    task: Annotated[
        str | None,
        typer.Option(help="A task's name or YAML file: one line for every post. Without it, all tasks."),
    ] = None,
    fast: Fast = False,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
) -> None:
    """Judge a file of posts, and print JSON Lines. Without --task, a line for each task that applies."""
    import structlog

    from monitor.detector import Detector
    from monitor.progress import Ticker

    settings = set_up(config, state=state, fast=fast or None)
    rows = _rows(file, columns)
    batch = list(islice(rows, BATCH))
    detector = Detector.from_settings(settings, [task] if task else [])
    ticker, done = Ticker(), 0
    while batch:
        texts = [row.text for row in batch]
        if task:
            judged = [[result] for result in detector.classify(texts, *detector.tasks)]
        else:
            judged = detector.detect(texts)
        _print(
            {"post_id": row.id} | replace(result, error=row.error or result.error).to_json()
            for row, results in zip(batch, judged, strict=True)
            for result in results
        )
        done += len(batch)
        if ticker.due():
            structlog.get_logger().info("classifying", posts=done)
        batch = list(islice(rows, BATCH))


def _print(lines: Iterable[object]) -> None:
    """Exits 0 if the reader has gone, as `monitor run` does. Raises UserError for a full disk."""
    try:
        print("".join(json.dumps(line) + "\n" for line in lines), end="", flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at its exit.
        if isinstance(error, BrokenPipeError):
            raise typer.Exit from None
        raise UserError(f"Cannot write the results: {error.strerror}. Send them elsewhere.") from error


def _rows(file: Path, columns: Columns) -> Iterator[Row]:
    """An unreadable row keeps its place, so that the output lines up with the input."""
    import structlog

    from monitor.posts.columns import find_columns
    from monitor.posts.fields import optional
    from monitor.posts.files import read_entries
    from monitor.posts.post import Post, Unreadable

    for message, fields, position in read_entries(file, columns):
        if isinstance(message, Post):
            yield Row(message.id, message.text)
        elif isinstance(message, Unreadable):
            structlog.get_logger().warning("unreadable post", position=position, cause=message.detail)
            column = find_columns(tuple(fields), columns).get("id")
            yield Row((column and optional(fields[column])) or position, "", message.reason)
