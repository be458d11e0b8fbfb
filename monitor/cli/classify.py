"""`monitor classify`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Config, Fast, State, reads_posts, set_up
from monitor.cli.rows import batches_of, print_lines
from monitor.posts.columns import Columns

if TYPE_CHECKING:
    from monitor.detection.result import Result
    from monitor.posts.post import Post


@reads_posts
def classify(
    file: Annotated[Path, typer.Argument(help="Posts; - is standard input.")],
    task: Annotated[
        str | None,
        typer.Option(help="A task's name or YAML file: one line for every post. Without it, all tasks."),
    ] = None,
    fast: Fast = False,
    columns: Columns = Columns(),
    config: Config = None,
    state: State = None,
) -> None:
    """Judge a file of posts, and print JSON Lines. Without --task, a line for each task that applies."""
    from monitor.detection.placing import Placer
    from monitor.detector import Detector

    settings = set_up(config, state=state, fast=fast or None)
    batches = batches_of(file, columns, "classifying")
    detector = Detector.from_settings(settings, [task] if task else [])
    placer = Placer(settings.places, detector.tasks)
    for batch in batches:
        texts = [row.post.text for row in batch]
        if task:
            judged = [[result] for result in detector.classify(texts, *detector.tasks)]
        else:
            judged = detector.detect(texts)
        print_lines(
            _line(post, replace(result, error=error or result.error))
            for (post, error), results in zip(batch, judged, strict=True)
            for result in placer.by_post(post, results)
        )


def _line(post: "Post", result: "Result") -> dict[str, object]:
    from monitor.posts.links import link_to

    link = result.positive and link_to(post)
    return {"post_id": post.id, **result.to_json(), **({"post": {"url": link}} if link else {})}
