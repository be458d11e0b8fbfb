"""`monitor report`."""

from pathlib import Path
from typing import Annotated

import typer

from monitor.cli.options import Config, State, set_up
from monitor.errors import UserError


def report(
    output: Annotated[Path | None, typer.Option(metavar="FILE.html", help="The file to write.")] = None,
    day: Annotated[
        str | None, typer.Option(metavar="DATE", help="A date, or yesterday. By default the newest post's.")
    ] = None,
    task: Annotated[str | None, typer.Option("--task", metavar="TASK", help="Only this task.")] = None,
    term: Annotated[str | None, typer.Option(metavar="NAME", help="A keyword, brand or synonym.")] = None,
    place: Annotated[str | None, typer.Option(metavar="NAME", help="A country or region.")] = None,
    serious: Annotated[bool, typer.Option("--serious", help="List only serious stories.")] = False,
    quotes: Annotated[bool, typer.Option(help="Quote posts.")] = True,
    send: Annotated[bool, typer.Option("--send", help="Send it now, by the rules in the settings.")] = False,
    config: Config = None,
    state: State = None,
) -> None:
    """Write a day's report as one HTML file. It needs no broker, and the daemon may run."""
    import structlog

    from monitor.detection.task import load_tasks
    from monitor.reporting.daily import Daily
    from monitor.reporting.digest import gather, latest_day
    from monitor.reporting.document import write
    from monitor.reporting.scope import Day, Scope
    from monitor.settings.report import Rule
    from monitor.store.alerts import StoredAlerts
    from monitor.store.state import State

    settings = set_up(config, state=state)
    if not (output or send):
        raise UserError("Name the file to write with --output FILE.html, or pass --send.")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise UserError("A report is HTML, so end its name in .html. For a PDF, print it from a browser.")
    if send and not settings.report.rules:
        raise UserError("--send needs a rule under report.rules in the settings. See docs/report.md.")
    if send and (task or term or place or serious or not quotes):
        raise UserError("With --send, each rule says what its report covers. Narrow it there.")
    if not (settings.state / "state.sqlite").is_file():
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
