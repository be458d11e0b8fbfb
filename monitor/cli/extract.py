"""`monitor extract`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, State, reads_posts, set_up
from monitor.cli.rows import batches_of, print_lines
from monitor.posts.columns import Columns


def _list_terms(asked: bool) -> None:
    if asked:
        from monitor.facts.terms import all_terms

        print("term,own term", *(f"{term}," for term in all_terms()), sep="\n")
        raise typer.Exit


@reads_posts
def extract(
    file: Annotated[Path, typer.Argument(help="Posts; - is standard input.")],
    terms: Annotated[
        bool,
        typer.Option(
            "--terms", callback=_list_terms, is_eager=True, help="Print our terms for reactions, as CSV."
        ),
    ] = False,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
) -> None:
    """Print the places, symptoms, reactions and tolls of every post in a file, as JSON Lines."""
    from monitor.detection.parts import in_parts
    from monitor.detection.placing import resolved
    from monitor.detection.task import configured_tasks, load_tasks
    from monitor.facts.places import Locator
    from monitor.facts.vocabulary import read_vocabulary

    settings = set_up(config, state=state)
    locator, vocabulary = Locator(settings.places), read_vocabulary(settings.facts.reaction_terms)
    tasks, batches = load_tasks(configured_tasks(settings)), batches_of(file, columns, "extracting")

    from monitor.detection.extraction import Extractor
    from monitor.detection.featurizer import Featurizer

    extractor = Extractor(Featurizer.load(settings.encoder, []), tasks, vocabulary)
    for batch in batches:
        found = [facts for part in in_parts(row.post.text for row in batch) for facts in extractor(part)]
        print_lines(
            {"post_id": post.id, "facts": [fact.to_json() for fact in resolved(locator, post, facts)]}
            | ({"error": error} if error else {})
            for (post, error), facts in zip(batch, found, strict=True)
        )
