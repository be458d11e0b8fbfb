"""`monitor export`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta, tzinfo
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, BinaryIO, cast

import typer

from monitor.cli.options import Config, State, set_up
from monitor.errors import UserError


class Status(StrEnum):
    OPEN = "open"
    NEW = "new"
    SEEN = "seen"
    ESCALATED = "escalated"
    DISMISSED = "dismissed"


def export(
    output: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            help="The file to write, ending in .csv, .xlsx or .jsonl. An earlier one is replaced only once "
            "the new one is whole.",
        ),
    ],
    task: Annotated[
        str | None, typer.Option("--task", metavar="TASK", help="Export only this task's alerts.")
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Export only posts from this day on, such as 2026-01-31."),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Export only posts up to the end of this day.")
    ] = None,
    term: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Export only alerts about this disease, symptom, drug or hazard, by any brand or synonym.",
        ),
    ] = None,
    place: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Export only alerts in this town, region or country, by name or by a code such as US-CO.",
        ),
    ] = None,
    reaction: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Export only alerts with this reaction to a drug, by any synonym."),
    ] = None,
    serious: Annotated[
        bool,
        typer.Option(
            "--serious", help="Export only alerts that tell of hospital, danger to life, disability or death."
        ),
    ] = False,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Export only posts in this language, such as `es`.")
    ] = None,
    status: Annotated[
        Status | None,
        typer.Option(
            case_sensitive=False,
            help="Export only alerts that are marked so in the page. `open` means new or escalated.",
        ),
    ] = None,
    text: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS",
            help="Export only posts with all of these words, in any order, whatever their case or accents.",
        ),
    ] = None,
    story: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Export only this story, which is a post with its near-copies."),
    ] = None,
    counts: Annotated[
        bool,
        typer.Option(
            "--counts",
            help="Write each day's number of reports by term and place instead. Of the filters, only "
            "`--task`, `--since` and `--until` apply.",
        ),
    ] = False,
    config: Config = None,
    state: State = None,
) -> None:
    """Write the stored alerts to a spreadsheet or to JSON Lines.

    It reads the state folder, so it needs no broker, and `monitor run` may be running. Every alert gets a
    row, also the copies within a story, unless it was raised more than `privacy.retention_days` ago. Dates
    are those of the posts, in the setting `time_zone`.
    """
    import structlog

    from monitor.delivery.export import unexpired, write_alerts, write_counts
    from monitor.delivery.tables import MEDIA_TYPES
    from monitor.detection.task import load_tasks
    from monitor.detection.titles import task_meant
    from monitor.settings import BUILT_IN_TASKS
    from monitor.signals.atlas import Atlas
    from monitor.store.alerts import StoredAlerts
    from monitor.store.filters import Filter
    from monitor.store.state import DATABASE, State
    from monitor.store.triage import subject

    settings = set_up(config, state=state)
    form = output.suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if form not in MEDIA_TYPES:
        raise UserError(f"The name of {output} does not say which format. End it in .csv, .xlsx or .jsonl.")
    if not (settings.state / DATABASE).is_file():
        raise UserError(f"{settings.state} holds no alerts. Give the --state that `monitor run` was given.")
    start, end = _moment("--since", since, settings.time_zone), _moment("--until", until, settings.time_zone)
    tasks = load_tasks(settings.tasks, settings.languages)
    alerts = StoredAlerts(State(settings.state), tasks)
    names = {each.name for each in tasks} | {count.task for count in alerts.counts()}
    only = Filter(
        task=task and task_meant(task, {*names, *BUILT_IN_TASKS}),
        term=term,
        text=text,
        start=start,
        end=end,
        place=place,
        reaction=reaction,
        serious=serious,
        status=cast(Any, status),  # Its members are the texts that a Filter takes.
        stories=[subject(name, story) for name in names] if story else None,
        language=_language(language),
    )
    if counts and only != Filter(only.task, start=start, end=end):
        raise UserError("--counts takes only --task, --since and --until. Its rows name each term and place.")
    with _writing(output) as file:
        if counts:
            rows = write_counts(file, form, Atlas(alerts.state, settings.signals), only)
        else:
            rows = write_alerts(file, form, unexpired(alerts.each(only), settings.privacy))
    structlog.get_logger().info("exported", rows=rows, file=str(output))


def _language(given: str | None) -> str | None:
    from monitor.posts.languages import language_of, tag_among

    language = language_of(tag_among(given))
    if given is not None and not language:
        raise UserError(f"--language {given} names no language. Give its code, such as es.")
    return language


def _moment(option: str, given: str | None, zone: tzinfo) -> float | None:
    from monitor.posts.dates import BadDate, parse_date

    if given is None:
        return None
    try:
        moment = parse_date(given, zone=zone).astimezone(zone)
    except BadDate as error:
        raise UserError(f"{option} {given} {error}. Write it as 2026-01-31, or 2026-01-31T10:00.") from None
    whole_day = option == "--until" and ":" not in given and not (moment.hour or moment.minute)
    return (moment + timedelta(days=whole_day)).timestamp()


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO]:
    from monitor.detection.store import replacing

    try:
        with replacing(path) as file:
            yield file
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. Mend that, or choose another file."
        ) from error
