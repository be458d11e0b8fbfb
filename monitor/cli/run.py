"""`monitor run`: the daemon."""

import gc
import os
import stat
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Broker, Config, Fast, Languages, Port, Source, State, reads_posts, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns

if TYPE_CHECKING:
    from monitor.detector import Detector
    from monitor.settings import Settings

STANDARD = Path("-")


@reads_posts
def run(
    posts: Annotated[
        Path | None,
        typer.Option(
            "--input",
            metavar="FILE",
            help="Read posts from this file, always from its start. `-` is standard input.",
        ),
    ] = None,
    source: Source = None,
    output: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Write alerts to this file as JSON Lines, whatever its name. `-` is standard output. It is "
            "written afresh if the input is a file and there is no broker, and otherwise added to.",
        ),
    ] = None,
    signals: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add outbreak signals to this file, as JSON Lines.")
    ] = None,
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            "--task",
            metavar="TASK",
            help="Run only this task: a built-in name, or a task file. It may be repeated.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Serve the page on this address. By default 127.0.0.1."),
    ] = None,
    port: Port = None,
    stay: Annotated[
        bool, typer.Option("--stay", help="Go on serving the page after the input has ended.")
    ] = False,
    fast: Fast = False,
    languages: Languages = None,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Judge posts as they come from a file, a live network or Kafka, raise alerts, and serve the page.

    With no broker, it reads `--input`, `--source` or standard input, writes alerts to standard output, and
    ends with its input. With a broker, it is one of the workers that share the topic `posts`, which a new
    group reads from its start. It then sends `--input` and `--source` to that topic, publishes alerts to
    Kafka, and runs until SIGTERM or Ctrl-C.

    Alerts are readable lines on a terminal, and JSON Lines elsewhere. A repost raises nothing if its original
    raised an alert in the last 30 days, though the run of a file knows only of its own alerts.
    """
    import structlog

    from monitor.daemon import service
    from monitor.daemon.process import run_and_exit
    from monitor.delivery.output import Output
    from monitor.delivery.signal_files import SignalFiles
    from monitor.detection.task import choose_tasks
    from monitor.posts.files import read_messages

    settings = set_up(
        config, state=state, broker=broker, host=host, port=port, fast=fast or None, languages=languages
    )
    settings = choose_tasks(settings, tasks or ())
    if posts and source:
        raise UserError("--input and --source cannot be combined. Choose one.")
    if not (posts or source or settings.broker):
        if stat.S_ISCHR(os.fstat(0).st_mode):  # A terminal, or /dev/null.
            raise UserError("There is nothing to read. Pass --input FILE, --source NAME or --broker URL.")
        posts = STANDARD
    if posts and posts != STANDARD:
        _check_input(posts, output, signals)
    # A worker's standard output is usually a log, where posts do not belong.
    if not output and (not settings.broker or sys.stdout.isatty()):
        output = STANDARD

    for path in (output, signals):
        if path and path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
            remedy = "For CSV, use `monitor export`, or with Kafka `monitor subscribe --output FILE.csv`."
            structlog.get_logger().warning(f"{path} is written as JSON Lines, whatever its name. {remedy}")

    replaying = bool(posts and posts.is_file() and not settings.broker)
    if settings.signals.stream == "auto" and (source or replaying):
        known = settings.signals.model_copy(update={"stream": "live" if source else "replay"})
        settings = settings.model_copy(update={"signals": known})
    on_terminal = STANDARD if output == STANDARD and sys.stdout.isatty() else None
    plan = service.Plan(
        messages=read_messages(posts, columns) if posts else None,
        source=source,
        output=Output(output, afresh=replaying) if output else None,
        signals=SignalFiles(path for path in {signals, on_terminal} if path),
        stay=stay,
    )
    run_and_exit(service.run(settings, load_detector, plan))


def load_detector(settings: "Settings") -> "Detector":
    from monitor.detector import Detector

    # With a broker, the models are loaded once the worker has read which are the latest.
    detector = Detector.without_models(settings) if settings.broker else Detector.from_settings(settings)
    detector.warm_up()
    gc.freeze()  # Or each full collection walks all of torch and the word lists, and holds up a batch.
    return detector


def _check_input(posts: Path, output: Path | None, signals: Path | None) -> None:
    """Before the models load, and before the output of an earlier run is replaced."""
    if not os.access(posts, os.R_OK) or posts.is_dir():
        raise UserError(f"Cannot read {posts}: there is no such file, or you may not read it. Check --input.")
    for option, path in (("--output", output), ("--signals", signals)):
        if path and path.exists() and path.samefile(posts):
            raise UserError(f"{option} would overwrite the input, {posts}. Choose another file.")
