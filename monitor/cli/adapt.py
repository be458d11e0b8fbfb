"""`monitor adapt`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, reads_posts, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns


@reads_posts
def adapt(
    file: Annotated[Path, typer.Argument(help="Posts. They need no labels.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the adapted encoder.")],
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from this model or folder.")
    ] = None,
    replace: Annotated[bool, typer.Option(help="Replace people by HUM_TOK and drugs by DRUG_TOK.")] = True,
    epochs: Annotated[int, typer.Option(min=1)] = 10,
    batch_size: Annotated[int, typer.Option(min=1)] = 32,
    learning_rate: Annotated[float, typer.Option(min=1e-7, max=1e-2)] = 5e-5,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Use only the first N posts.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    columns: Columns = Columns(),
    config: Config = None,
) -> None:
    """Pre-train the encoder on your posts by masked-language modelling. Run it again to resume."""
    from itertools import islice

    from monitor.concepts.keywords import KeywordFinder
    from monitor.concepts.lexicon import load_lexicon
    from monitor.concepts.passages import passages
    from monitor.concepts.people import find_people
    from monitor.encoder import adaptation
    from monitor.encoder.devices import pick_device
    from monitor.encoder.loading import configured
    from monitor.posts.files import read_messages
    from monitor.posts.post import Post, Unreadable

    settings, masks = set_up(config), adaptation.MASKS if replace else {}
    drugs = KeywordFinder({"drugs": load_lexicon("drugs")})
    texts: list[str] = []
    unreadable = 0
    for message in islice(read_messages(file, columns), limit):
        unreadable += isinstance(message, Unreadable)
        if isinstance(message, Post):
            mentions = [*find_people(message.text), *drugs.find(message.text)] if replace else []
            texts += [passage.text for passage in passages(message.text, mentions, masks) if passage.text]
    if unreadable:
        print(f"Skipped {unreadable} unreadable rows of {file}.", file=sys.stderr)
    if not texts:
        raise UserError(f"{file} holds no post with text. Give a file of posts, or name its --text-column.")

    schedule = adaptation.Schedule(epochs, batch_size, learning_rate, seed)
    base = encoder or settings.encoder.model
    layers = configured(settings.encoder.model_copy(update={"model": base})).layers
    record = adaptation.adapt(texts, base, output, masks, schedule, pick_device(settings.encoder), layers)
    print(json.dumps({"encoder": str(output), **record}))
    print(f"To use it, set MONITOR_ENCODER__MODEL={output} and train your tasks again.", file=sys.stderr)
