"""`monitor report`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, State, set_up
from monitor.errors import UserError


def report(
    output: Annotated[Path | None, typer.Option(metavar="FILE.html", help="The file to write.")] = None,
    day: Annotated[
        str | None,
        typer.Option(
            metavar="DATE",
            help="The day, such as 2026-01-31 or `yesterday`. By default that of the newest post.",
        ),
    ] = None,
    task: Annotated[str | None, typer.Option("--task", metavar="TASK", help="Cover only this task.")] = None,
    term: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Cover only this disease, symptom, drug or hazard, by any brand or synonym."
        ),
    ] = None,
    place: Annotated[
        str | None, typer.Option(metavar="NAME", help="Cover only this country or region.")
    ] = None,
    serious: Annotated[
        bool,
        typer.Option(
            "--serious",
            help="List only the stories that tell of hospital, danger to life, disability or death.",
        ),
    ] = False,
    quotes: Annotated[
        bool, typer.Option(help="Include the posts' words, places and links, and colleagues' notes.")
    ] = True,
    send: Annotated[
        bool,
        typer.Option(
            "--send",
            help="Send it now by `report.rules`, to try them. This does not count as the morning's report.",
        ),
    ] = False,
    config: Config = None,
    state: State = None,
) -> None:
    """Write the report on one day as a single HTML file, or send it.

    It reads the state folder, so it needs no broker, and `monitor run` may be running. A day runs from
    midnight to midnight by the posts' own times, in the setting `time_zone`.
    """
    import structlog

    from monitor.detection.task import load_tasks
    from monitor.reporting.daily import Daily
    from monitor.reporting.digest import gather, latest_day
    from monitor.reporting.document import write
    from monitor.reporting.scope import Day, Scope
    from monitor.settings.report import Rule
    from monitor.store.alerts import StoredAlerts
    from monitor.store.state import DATABASE, State

    settings = set_up(config, state=state)
    if not (output or send):
        raise UserError("Name the file to write with --output FILE.html, or pass --send.")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise UserError("A report is HTML, so end its name in .html. For a PDF, print it from a browser.")
    if send and not settings.report.rules:
        raise UserError(
            "--send needs a rule under report.rules in the settings. See docs/reference/settings.md#report."
        )
    if send and (task or term or place or serious or not quotes):
        raise UserError("With --send, each rule says what its report covers. Narrow it there.")
    if not (settings.state / DATABASE).is_file():
        raise UserError(f"{settings.state} holds no posts. Give the --state that `monitor run` was given.")
    stored, tasks = State(settings.state), load_tasks(settings.tasks, settings.languages)
    chosen = Day.typed(day, settings.time_zone) if day else latest_day(stored, settings)
    if output:
        rule = Rule(task=task, term=term, place=place, serious=serious, quotes=quotes)
        scope = Scope.of(rule, tasks, (count.task for count in StoredAlerts(stored).counts()))
        document = write(gather(stored, settings, chosen, scope), settings.report.page)
        output.write_text(document.html, "utf-8", "replace")
        structlog.get_logger().info(document.subject, file=str(output))
    if send and (failed := Daily(settings, tasks, stored).send_now(chosen)):
        raise UserError(f"The report did not reach {failed} of its recipients. The log above says why.")
