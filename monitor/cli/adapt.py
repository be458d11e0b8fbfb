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
    file: Annotated[Path, typer.Argument(help="A file of posts, which need no labels.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write the adapted encoder to.")],
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Start from this model or folder, and not from `encoder.model`. Only the layers in use are "
            "kept.",
        ),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            help="Replace people by HUM_TOK and drugs by DRUG_TOK, here and in every post that this encoder "
            "later reads."
        ),
    ] = True,
    epochs: Annotated[int, typer.Option(min=1, help="How many times to go through the posts.")] = 10,
    batch_size: Annotated[int, typer.Option(min=1, help="How many texts to learn from in one step.")] = 32,
    learning_rate: Annotated[
        float, typer.Option(min=1e-7, max=1e-2, help="The size of the steps of learning.")
    ] = 5e-5,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Use only the first N posts. All that are used are held in memory."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="The seed of the random choices.")] = 0,
    columns: Columns = Columns(),
    config: Config = None,
) -> None:
    """Accustom the encoder to the wording of your posts, by having it guess hidden words.

    The encoder is the neural network that reads posts, and this is masked-language modelling. Progress is
    saved every five minutes and on Ctrl-C, and the same command resumes from there. The shipped starter
    models fit only the default encoder, and are weaker on an adapted one, so measure with `monitor evaluate`
    before you switch.
    """
    from itertools import islice

    from monitor.concepts.identifying import identify
    from monitor.concepts.keywords import KeywordFinder
    from monitor.concepts.lexicon import load_lexicon
    from monitor.concepts.passages import passages
    from monitor.concepts.people import find_people
    from monitor.encoder import adaptation
    from monitor.encoder.devices import pick_device
    from monitor.encoder.loading import configured
    from monitor.posts.files import read_messages
    from monitor.posts.languages import language_of
    from monitor.posts.post import Post, Unreadable

    settings, masks = set_up(config), adaptation.MASKS if replace else {}
    watched = [language_of(tag) or tag for tag in settings.languages]
    drugs = {each: KeywordFinder({"drugs": load_lexicon("drugs", each)}, each) for each in watched}
    texts: list[str] = []
    unreadable = 0
    for message in islice(read_messages(file, columns), limit):
        unreadable += isinstance(message, Unreadable)
        if isinstance(message, Post):
            found = identify(message.text, language_of(message.lang), watched, watched)
            language = found if found in watched else watched[0]
            mentions = (
                [*find_people(message.text, language), *drugs[language].find(message.text)] if replace else []
            )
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
