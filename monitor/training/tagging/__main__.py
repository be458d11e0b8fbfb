"""Rebuilding a shipped tagger."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.detection.featurizer import Featurizer
from monitor.errors import UserError
from monitor.facts.grammar import UNLISTED
from monitor.facts.tagger import file_for
from monitor.language_folders import BASE_LANGUAGE
from monitor.logs import configure_logs
from monitor.settings.daemon import LogSettings
from monitor.settings.encoder import EncoderSettings
from monitor.training.tagging.corpus import base_corpus, multilingual_corpus
from monitor.training.tagging.fitting import BASE, MULTILINGUAL, fit, lessons_of


def main(
    data: Annotated[Path, typer.Argument(help="The sets that docs/explanation/model-card.md lists.")],
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="The one for other languages than English.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(help="Where to write the weights, if not over the shipped ones.")
    ] = None,
) -> None:
    """Train a tagger of facts on the starters' student."""
    configure_logs(LogSettings())
    try:
        posts = multilingual_corpus(data) if multilingual else base_corpus(data)
        featurizer = Featurizer.load(EncoderSettings(precision="fp32"), [])
        encoder = (featurizer.multilingual() if multilingual else featurizer).encoder
    except UserError as error:
        raise typer.BadParameter(str(error)) from error
    plan, language = (MULTILINGUAL, UNLISTED) if multilingual else (BASE, BASE_LANGUAGE)
    fit(encoder, plan, lessons_of(encoder, plan, posts)).save(output or file_for(language))


typer.run(main)
