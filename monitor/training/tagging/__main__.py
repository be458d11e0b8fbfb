"""Rebuilding the shipped tagger."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.detection.featurizer import Featurizer
from monitor.errors import UserError
from monitor.facts.tagger import SHIPPED
from monitor.logs import configure_logs
from monitor.settings.daemon import LogSettings
from monitor.settings.encoder import EncoderSettings
from monitor.training.tagging.corpus import corpus
from monitor.training.tagging.fitting import fit, lesson, read


def main(
    data: Annotated[Path, typer.Argument(help="Folder with the public sets that docs/facts.md lists.")],
    output: Annotated[Path, typer.Option(help="Where to write the weights.")] = SHIPPED,
) -> None:
    """Train the tagger of facts on the starters' student."""
    configure_logs(LogSettings())
    try:
        posts = corpus(data)
        encoder = Featurizer.load(EncoderSettings(precision="fp32"), []).encoder
    except UserError as error:
        raise typer.BadParameter(str(error)) from error
    texts = list(dict.fromkeys(post.text for post in posts))
    worded = dict(zip(texts, read(encoder, texts), strict=True))
    fit(encoder, [lesson(post, worded[post.text]) for post in posts]).save(output)


typer.run(main)
