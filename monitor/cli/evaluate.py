"""`monitor evaluate`."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from monitor.cli.options import Config, Languages, State, reads_labels, set_up
from monitor.errors import UserError
from monitor.posts.columns import Columns

CURVE = "0,25,50,100,400,all"
# For each method of a task, what is measured unless asked. Class embeddings must need no encoder.
USUAL = {
    "co-decomp": ("default", "no-starter", "paper", "nb"),
    "class-embeddings": ("default", "no-starter", "nb"),
}


@reads_labels
def evaluate(
    file: Annotated[
        Path, typer.Argument(help="A file of posts with a label, and at least two of each class.")
    ],
    task: Annotated[
        str, typer.Option("--task", metavar="TASK", help="A built-in task's name, or a task file.")
    ],
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[:OPTIONS]",
            help="A method to measure, with any options after a colon, as in `paper:rounds=50`. By default "
            "`default`, `no-starter`, `paper` and `nb`, or for class embeddings all but `paper`. It "
            "may be repeated.",
        ),
    ] = None,
    labels: Annotated[
        str | None,
        typer.Option(
            metavar="N,N,all",
            help="How many labels to learn from. By default 100, all with a split, or several numbers with "
            "`--plots`.",
        ),
    ] = None,
    repeats: Annotated[
        int,
        typer.Option(min=1, help="How many times to draw the labels for each fold. The paper makes 5 draws."),
    ] = 1,
    fold: Annotated[
        list[int] | None, typer.Option(metavar="K", help="Test only this fold. It may be repeated.")
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Measure only this topic. It may be repeated.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Test on the posts of this split, and not by folds. By default `test`, if the file has "
            "that split and no folds.",
        ),
    ] = None,
    out_of_domain: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Labels from another subject, of which a Co-Decomp or BERT method first learns up to 500 "
            "of each class.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The seed of the random draws.")] = 0,
    as_json: Annotated[
        bool,
        typer.Option(
            "--json",
            help="Print one JSON object in place of the table. Its `results` have each figure's `mean`, "
            "`low` and `high`, in all and under `topics`.",
        ),
    ] = False,
    plots: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Draw the learning curve and the curve of precision against recall into this folder, as "
            "PNG.",
        ),
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Keep finished work in this folder, and not in `evaluation` in the state folder. It holds "
            "no text, and is safe to delete.",
        ),
    ] = None,
    columns: Columns = Columns(),
    languages: Languages = None,
    config: Config = None,
    state: State = None,
) -> None:
    """Measure how well a task does on your labelled posts, and whether more labels would help.

    The posts are cut into ten parts, called folds. Each fold is tested in turn, with a model that has learned
    from a few labels of the others. Run the command again to resume.
    """
    from monitor.detection.task import find_task, languages_of
    from monitor.posts.labels import read_labels
    from monitor.training.examples import own_examples, shipped_examples
    from monitor.training.languages import LanguageFinder

    settings = set_up(config, state=state, languages=languages)
    definition = find_task(task, settings)
    rows = read_labels(file, definition.classes, columns)
    other = read_labels(out_of_domain, definition.classes, columns) if out_of_domain else []
    if split is None and all(row.fold is None for row in rows) and any(row.split for row in rows):
        if any(row.split and row.split.lower() == "test" for row in rows):
            split = "test"
        else:  # As in exported labels, whose `split` holds each label's origin.
            print("No post has the split `test`, so all posts are cross-validated.", file=sys.stderr)
    split = split and split.lower()
    if split and fold:
        raise UserError("A split is tested whole. Give --split or --fold, not both.")
    counts = _counts(labels or (CURVE if plots else "all" if split else "100"))

    finder = LanguageFinder(definition)
    (rows, left_out), other = finder.labelled(rows), finder.labelled(other).labels
    watched = [row.post for row in rows if definition.covers(row.post.lang)]
    if left_out:
        if len(watched) < len(rows) / 2:
            raise UserError(left_out)
        print(f"{left_out} Co-Decomp scores them 0.", file=sys.stderr)
    if missed := sum(not finder.reaches(post.text, post.lang) for post in watched):
        if missed == len(watched):
            raise UserError(
                f"No post in {file} holds a keyword of {definition.name}. Check --task and its keywords."
            )
        print(
            f"{missed} of {len(rows)} posts hold no keyword of the task. Co-Decomp scores them 0.",
            file=sys.stderr,
        )

    from monitor.evaluation.catalogue import load_method
    from monitor.evaluation.comparison import compare
    from monitor.evaluation.protocol import Example, Protocol, plain
    from monitor.evaluation.report import table
    from monitor.evaluation.runs import Runs
    from monitor.evaluation.workbench import Workbench

    folder = cache or settings.state / "evaluation"
    spoken = {row.post.text: row.post.lang for row in (*other, *rows)}
    bench = Workbench(definition, settings.encoder, folder, fast=settings.fast, languages=spoken)
    methods = {name: load_method(name, bench) for name in method or USUAL[definition.method]}
    if any(not each.needs_labels for each in methods.values()):
        shipped = shipped_examples(definition, languages_of([definition]))
        known = {plain(each.text) for each in (*own_examples(definition), *shipped)}
        unseen = [row for row in rows if plain(row.post.text) not in known]
        if not unseen:
            raise UserError(f"The starter of {definition.name} learned every post in {file}. Give others.")
        if seen := len(rows) - len(unseen):
            print(f"{seen} posts are left out: the task's starter learned from them.", file=sys.stderr)
        rows = unseen
    examples, earlier = ([Example.of(row, definition.classes) for row in part] for part in (rows, other))
    folds, topics = tuple(dict.fromkeys(fold or ())), tuple(dict.fromkeys(topic or ()))
    protocol = Protocol(
        repeats=repeats, folds=folds, topics=topics, split=split, seed=seed, out_of_domain=earlier
    )
    results = list(
        compare(examples, len(definition.classes), methods, counts, protocol, Runs(bench.folder / "runs"))
    )
    about: dict[str, Any] = {"task": definition.name, "posts": len(rows), "encoder": settings.encoder.model}
    about |= {"folds": sorted({outcome.fold for outcome in results[0].outcomes}) if not split else None}
    about |= {"split": split, "repeats": repeats, "seed": seed}
    print(json.dumps(about | {"results": [row.to_json() for row in results]}) if as_json else table(results))
    if plots:
        from monitor.evaluation.plots import save_plots

        save_plots(plots, {file.stem: results})


def _counts(listed: str) -> list[int | None]:
    words = [word.strip().lower() for word in listed.split(",")]
    if not all(re.fullmatch("[0-9]{1,9}|all", word) for word in words):
        raise UserError(f"Cannot read --labels {listed!r}. Give numbers or all, as in {CURVE}.")
    return [None if word == "all" else int(word) for word in words]
