"""`monitor subscribe`: alerts from Kafka, to a terminal, a file, a webhook or Slack."""

import signal
import sys
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Broker, Config, State, set_up
from monitor.errors import UserError

if TYPE_CHECKING:
    from monitor.delivery.events import Kind
    from monitor.delivery.subscriber import Destination
    from monitor.settings.delivery import DeliverySettings

_BY_DEFAULT = "By default only on a terminal, to a webhook and to Slack."


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def subscribe(
    tasks: Annotated[list[str] | None, typer.Argument(metavar="[TASK]...", help="All, if none.")] = None,
    terms: Annotated[
        list[str] | None, typer.Option("--term", metavar="TERM", help="Only this keyword; repeatable.")
    ] = None,
    places: Annotated[
        list[str] | None,
        typer.Option("--place", metavar="NAME", help="Only this country or region; repeatable."),
    ] = None,
    serious: Annotated[bool, typer.Option("--serious", help="Only alerts that are serious.")] = False,
    min_score: Annotated[float, typer.Option(metavar="0..1", help="Only alerts that score this much.")] = 0,
    alerts: Annotated[bool, typer.Option(help="Deliver alerts.")] = True,
    signals: Annotated[bool | None, typer.Option(help=f"Deliver signals. {_BY_DEFAULT}")] = None,
    retractions: Annotated[bool | None, typer.Option(help=f"Deliver retractions. {_BY_DEFAULT}")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Add to this file.")] = None,
    form: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="A FILE.csv implies csv.")
    ] = None,
    webhook: Annotated[str | None, typer.Option(metavar="URL", help="POST each as JSON.")] = None,
    slack: Annotated[str | None, typer.Option(metavar="URL", help="A Slack incoming webhook.")] = None,
    skip_refused: Annotated[
        bool, typer.Option("--skip-refused", help="Go on when a receiver answers 400, 413 or 422.")
    ] = False,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Resume where NAME stopped.")] = None,
    from_beginning: Annotated[
        bool, typer.Option("--from-beginning/--from-now", help="Where to start, unless a group resumes.")
    ] = True,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after N alerts.")] = None,
    idle: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop once nothing has come for this long.")
    ] = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Deliver alerts from Kafka: those that it still holds, then new ones as they come."""
    from monitor.delivery import subscriber
    from monitor.delivery.events import Selection
    from monitor.delivery.lines import Lines
    from monitor.delivery.spreadsheet import Spreadsheet
    from monitor.facts.places import find_area

    urls = {name: url for name, url in (("webhook", webhook), ("slack", slack)) if url is not None}
    settings = set_up(config, state=state, broker=broker, delivery=urls or None)
    if not settings.broker:
        raise UserError("This needs Kafka: pass --broker HOST:PORT. Without it, `monitor run` prints alerts.")
    if not 0 <= min_score <= 1:
        raise UserError(f"--min-score is {min_score:g}, but scores run from 0 to 1. Try 0.8.")
    if idle is not None and not idle > 0:
        raise UserError("--idle must be more than 0 seconds.")

    destinations = _receivers(settings.delivery, skip_refused)
    if not output and (form or not destinations):
        output = Path("-")
    as_csv = form == Format.CSV if form else bool(output and output.suffix.lower() == ".csv")
    # A script that reads a file or pipe gets alerts alone, unless it asks for more.
    everything = not output or (str(output) == "-" and sys.stdout.isatty() and not as_csv)
    asked: dict[Kind, bool | None] = {"alert": alerts, "signal": signals, "retraction": retractions}
    kinds = frozenset(kind for kind, wanted in asked.items() if wanted or (wanted is None and everything))
    if not kinds:
        raise UserError("With --no-alerts there is nothing to deliver. Add --signals or --retractions.")
    if as_csv and kinds != {"alert"}:
        raise UserError("CSV holds alerts only. Take signals and retractions as JSON Lines, in a second run.")
    if output:
        destinations.append(Spreadsheet(output) if as_csv else Lines(output, typed=kinds != {"alert"}))

    names, areas = set(map(subscriber.task_name, _listed(tasks))), list(map(find_area, places or ()))
    selection = Selection(names, _listed(terms), min_score, areas, serious)
    subscription = subscriber.Subscription(kinds, selection, group or None, not from_beginning, count, idle)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        subscriber.subscribe(settings, subscription, destinations)


def _listed(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def _receivers(settings: "DeliverySettings", skip_refused: bool) -> list["Destination"]:
    from monitor.delivery.slack import Slack
    from monitor.delivery.webhook import Webhook
    from monitor.settings.delivery import secret

    urls = {
        Webhook: secret(settings.webhook, settings.webhook_file),
        Slack: secret(settings.slack, settings.slack_file),
    }
    return [receiver(url, skip_refused=skip_refused) for receiver, url in urls.items() if url is not None]
