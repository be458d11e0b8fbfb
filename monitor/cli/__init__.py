"""The `monitor` command: arguments and output only. Commands import their work when they run."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from monitor.cli.adapt import adapt
from monitor.cli.classify import classify
from monitor.cli.dead_letters import app as dead_letters
from monitor.cli.demo import demo
from monitor.cli.doctor import doctor
from monitor.cli.evaluate import evaluate
from monitor.cli.export import export
from monitor.cli.extract import extract
from monitor.cli.forget import forget
from monitor.cli.ingest import ingest
from monitor.cli.label import label
from monitor.cli.misses import misses
from monitor.cli.models import app as models
from monitor.cli.report import report
from monitor.cli.retrain import retrain
from monitor.cli.run import run
from monitor.cli.subscribe import subscribe
from monitor.cli.train import train
from monitor.errors import UserError

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode="markdown", add_completion=False, pretty_exceptions_enable=False
)


def _show_version(asked: bool) -> None:
    if asked:
        print(version("codecomp-monitor"))
        raise typer.Exit


@app.callback()
def monitor(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Read social-media posts, and raise alerts on illness, disaster casualties and drug reactions.

    To see it at work, run `monitor demo`. Every command explains itself with `--help`.

    The exit status is 0 for success. `run` and `subscribe` also give 0 when they obey SIGTERM or Ctrl-C, or
    when the reader of their output has gone. It is 2 for a mistake or a full disk, with a message that names
    the remedy. `monitor run` exits with 1 after a stall, a broken encoder or a stop that took too long. Start
    it again then, and it reads the unfinished posts again.
    """


app.command()(run)
app.command()(demo)
app.command()(ingest)
app.add_typer(dead_letters, name="dead-letters")
app.command()(classify)
app.command()(extract)
app.command()(train)
app.command()(retrain)
app.command()(label)
app.command()(misses)
app.add_typer(models, name="models")
app.command()(evaluate)
app.command()(subscribe)
app.command()(export)
app.command()(report)
app.command()(forget)
app.command()(adapt)
app.command()(doctor)


def main() -> None:
    # An encoding thread needs Python's lock some twenty times a batch, and would wait 5 ms for each.
    sys.setswitchinterval(0.0005)
    try:
        app(prog_name="monitor")
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
