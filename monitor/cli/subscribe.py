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

_BY_DEFAULT = "By default a terminal, a webhook and Slack get them, unless there is a file or a pipe too."


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def subscribe(
    tasks: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TASK]...", help="The tasks whose alerts to deliver. By default all."),
    ] = None,
    terms: Annotated[
        list[str] | None,
        typer.Option(
            "--term",
            metavar="TERM",
            help="Deliver only what is about this term, the word that the post used, a part of a "
            "combination drug, or a syndrome. It may be repeated.",
        ),
    ] = None,
    places: Annotated[
        list[str] | None,
        typer.Option(
            "--place",
            metavar="NAME",
            help="Deliver only the alerts in this country or region, and the signals of it, inside it or of "
            "its country. It may be repeated.",
        ),
    ] = None,
    serious: Annotated[
        bool,
        typer.Option(
            "--serious",
            help="Deliver only alerts that tell of hospital, danger to life, disability or death.",
        ),
    ] = False,
    min_score: Annotated[
        float, typer.Option(metavar="0..1", help="Deliver only alerts that score at least this.")
    ] = 0,
    alerts: Annotated[bool, typer.Option(help="Deliver alerts.")] = True,
    signals: Annotated[bool | None, typer.Option(help=f"Deliver signals. {_BY_DEFAULT}")] = None,
    retractions: Annotated[bool | None, typer.Option(help=f"Deliver retractions. {_BY_DEFAULT}")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Add to this file.")] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="The format of the output. By default JSON Lines, or CSV for a file named so. CSV holds "
            "alerts only.",
        ),
    ] = None,
    webhook: Annotated[
        str | None,
        typer.Option(metavar="URL", help="POST each as JSON to this address, as `delivery.webhook` does."),
    ] = None,
    slack: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Send each to this Slack webhook, as `delivery.slack` does."),
    ] = None,
    skip_refused: Annotated[
        bool,
        typer.Option(
            "--skip-refused",
            help="Pass over an event that a receiver refuses with 400, 413 or 422, and do not stop.",
        ),
    ] = False,
    group: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Resume where the last run with this name stopped. Give each destination a name of its "
            "own. Kafka forgets a name after 7 days without a run, and the log then says `new group`.",
        ),
    ] = None,
    from_beginning: Annotated[
        bool,
        typer.Option(
            "--from-beginning/--from-now",
            help="Start with the oldest alert that Kafka holds, or with the next to come. A group that "
            "resumes ignores this, so give `--from-now` only to its first run.",
        ),
    ] = True,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after N alerts.")] = None,
    idle: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop once nothing has come for this long.")
    ] = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Deliver alerts from Kafka to a terminal, a file, a webhook or Slack.

    It starts with the alerts that Kafka still holds, and goes on with new ones. Signals and retractions have
    a `type`, and the kinds come in no fixed order. `--term` and `--min-score` do not filter retractions, so
    expect some for alerts that you never got.

    Everything is delivered at least once. A repeat is dropped while it is among the last 100,000 events, or
    the last 10,000 on each topic before a group resumes. After a kill, about the last second's events come
    again. An alert among the last 50,000 that were retracted before the start is left out.

    It exits with status 2 if the broker is absent at the start. Later it waits for the broker to come back,
    unless `--idle` runs out first, which also gives status 2.
    """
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
    from monitor.settings.section import split_at_commas

    return split_at_commas(",".join(values or ()))


def _receivers(settings: "DeliverySettings", skip_refused: bool) -> list["Destination"]:
    from monitor.delivery.slack import Slack
    from monitor.delivery.webhook import Webhook
    from monitor.settings.section import secret

    urls = {
        Webhook: secret(settings.webhook, settings.webhook_file),
        Slack: secret(settings.slack, settings.slack_file),
    }
    return [receiver(url, skip_refused=skip_refused) for receiver, url in urls.items() if url is not None]
