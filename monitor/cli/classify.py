"""`monitor classify`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Config, Fast, Languages, State, reads_posts, set_up
from monitor.cli.rows import batches_of, print_lines
from monitor.posts.columns import Columns

if TYPE_CHECKING:
    from monitor.detection.result import Result
    from monitor.posts.post import Post


@reads_posts
def classify(
    file: Annotated[Path, typer.Argument(help="The file of posts, or `-` for standard input.")],
    task: Annotated[
        str | None,
        typer.Option(
            "--task",
            metavar="TASK",
            help="Judge by this task alone, a built-in name or a task file, and print a line for every "
            "post, in order.",
        ),
    ] = None,
    fast: Fast = False,
    languages: Languages = None,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
) -> None:
    """Judge a file of posts, print the results as JSON Lines, and store nothing.

    There is a line for each task that judged a post. It has `post_id`, `positive` (whether the score reaches
    the threshold), and `task`, `score`, `evidence` and the other findings as an alert has them. With
    `--task`, a post with no keyword scores 0. So does a row that cannot be read or judged, which also has
    `error`.

    Posts are judged 1,024 at a time, so for a live pipe use `monitor run --input -`.
    """
    from monitor.detection.placing import Placer
    from monitor.detection.skipped import Skipped
    from monitor.detector import Detector

    settings = set_up(config, state=state, fast=fast or None, languages=languages)
    batches = batches_of(file, columns, "classifying")
    detector = Detector.from_settings(settings, [task] if task else [])
    placer, skipped = Placer(settings.places, detector.tasks), Skipped(detector.tasks.values())
    only = next(iter(detector.tasks)) if task else None
    for batch in batches:
        readings = detector.read([row.post.text for row in batch], [row.post.lang for row in batch], only)
        print_lines(
            _line(post, replace(result, error=error) if error else result)
            for (post, error), reading in zip(batch, readings, strict=True)
            for result in placer.by_post(replace(post, lang=reading.language), reading.results)
        )
        skipped.add(readings)
    skipped.warn()


def _line(post: "Post", result: "Result") -> dict[str, object]:
    from monitor.language_folders import BASE_LANGUAGE
    from monitor.posts.links import link_to

    known = {
        "url": result.positive and link_to(post),
        "lang": result.language != BASE_LANGUAGE and result.language,
    }
    of_post = {name: value for name, value in known.items() if value}
    return {"post_id": post.id, **result.to_json(), **({"post": of_post} if of_post else {})}
