"""Rebuilding the shipped starter models: `python -m monitor.starters FOLDER`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from monitor.detection.shipped import MULTILINGUAL_STARTERS
from monitor.detection.task import STARTERS
from monitor.errors import UserError
from monitor.logs import configure_logs
from monitor.settings.daemon import LogSettings
from monitor.training.recipe.build import build
from monitor.training.recipe.multilingual import build_multilingual


def main(
    data: Annotated[Path, typer.Argument(help="The sets that docs/explanation/model-card.md lists.")],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = STARTERS,
    multilingual: Annotated[
        bool,
        typer.Option(help="Rebuild the student for other languages instead, with the teacher that ships."),
    ] = False,
    checkpoints: Annotated[
        Path | None, typer.Option(help="Keep the progress in this folder, and go on from what it holds.")
    ] = None,
) -> None:
    """Rebuild the starter models."""
    configure_logs(LogSettings())
    try:
        with TemporaryDirectory() as scratch:
            if multilingual:
                build_multilingual(data, output / MULTILINGUAL_STARTERS.name, checkpoints or Path(scratch))
            else:
                build(data, output, checkpoints or Path(scratch))
    except UserError as error:
        raise typer.BadParameter(str(error)) from error


typer.run(main)
