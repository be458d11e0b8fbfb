"""Rebuilding the shipped starter models: `python -m monitor.starters FOLDER`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.detection.task import STARTERS
from monitor.errors import UserError
from monitor.logs import configure_logs
from monitor.settings.daemon import LogSettings
from monitor.training.recipe import build


def main(
    data: Annotated[Path, typer.Argument(help="Folder with illness.jsonl and crisislex_t26.jsonl.")],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = STARTERS,
) -> None:
    """Rebuild the starter models."""
    configure_logs(LogSettings())
    try:
        build(data, output)
    except UserError as error:
        raise typer.BadParameter(str(error)) from error


typer.run(main)
