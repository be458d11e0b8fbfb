"""`monitor extract`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, Languages, State, reads_posts, set_up
from monitor.cli.rows import batches_of, print_lines
from monitor.posts.columns import Columns


def _list_terms(asked: bool) -> None:
    if asked:
        from monitor.facts.terms import all_terms

        print("term,own term", *(f"{term}," for term in all_terms()), sep="\n")
        raise typer.Exit


@reads_posts
def extract(
    file: Annotated[Path, typer.Argument(help="The file of posts, or `-` for standard input.")],
    terms: Annotated[
        bool,
        typer.Option(
            "--terms",
            callback=_list_terms,
            is_eager=True,
            help="Print our terms for reactions instead, as a table for the setting `facts.reaction_terms`.",
        ),
    ] = False,
    languages: Languages = None,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
) -> None:
    """Print the places, symptoms, drug reactions and casualty counts of every post in a file.

    Each post gets a line of JSON with its `post_id` and `facts`, in order, whether or not it would raise an
    alert.
    """
    from monitor.detection.placing import resolved
    from monitor.detection.sorting import Sorter
    from monitor.detection.task import configured_tasks, load_tasks
    from monitor.facts.places import Locator
    from monitor.facts.vocabulary import read_vocabulary
    from monitor.language_folders import BASE_LANGUAGE
    from monitor.posts.languages import language_of

    settings = set_up(config, state=state, languages=languages)
    locator, vocabulary = Locator(settings.places), read_vocabulary(settings.facts.reaction_terms)
    tasks = load_tasks(configured_tasks(settings), settings.languages)
    batches = batches_of(file, columns, "extracting")

    from monitor.detection.extraction import Extractor
    from monitor.detection.featurizer import Featurizer

    extractor, sorter = Extractor(Featurizer.load(settings.encoder, []), tasks, vocabulary), Sorter(tasks)
    multilingual = settings.languages != (BASE_LANGUAGE,) or any(task.multilingual for task in tasks)
    seen = Counter[str]()
    for batch in batches:
        spoken = [sorter.language(post.text, language_of(post.lang)) for post, _ in batch]
        seen.update(spoken)
        read_in = spoken if multilingual else [BASE_LANGUAGE] * len(batch)
        found = extractor.each_in([post.text for post, _ in batch], read_in)
        print_lines(
            {
                "post_id": post.id,
                "facts": [fact.to_json() for fact in resolved(locator, replace(post, lang=language), facts)],
                **({"lang": language} if language != BASE_LANGUAGE else {}),
                **({"error": error} if error else {}),
            }
            for (post, error), language, facts in zip(batch, read_in, found, strict=True)
        )
    if not multilingual:
        _tell_of_other_languages(seen)


def _tell_of_other_languages(seen: Counter[str]) -> None:
    import structlog

    from monitor.detection.skipped import MANY
    from monitor.language_folders import BASE_LANGUAGE

    many = [
        each for each, count in seen.most_common() if each != BASE_LANGUAGE and count >= MANY * seen.total()
    ]
    if many:
        structlog.get_logger().warning(
            f"Posts in {', '.join(many)} were read as if they were in English. "
            f"To read them in their own language, add --languages {','.join([BASE_LANGUAGE, *many])}."
        )
