"""`monitor doctor`: what would keep a worker from running, and how to mend it."""

from functools import partial

import typer

from monitor.cli.options import Broker, Config, Languages, State
from monitor.errors import UserError

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


def doctor(
    config: Config = None, state: State = None, broker: Broker = None, languages: Languages = None
) -> None:
    """Check the settings, broker, topics, device, models and state folder, and say how to mend each fault."""
    from monitor.daemon.doctor import examine
    from monitor.delivery.output import printable
    from monitor.logs import configure_logs
    from monitor.settings import load_settings
    from monitor.settings.daemon import LogSettings

    configure_logs(LogSettings())
    failed = []
    for finding in examine(partial(load_settings, config, state=state, broker=broker, languages=languages)):
        status = typer.style(f"{finding.status:<8}", fg=_COLOURS[finding.status])
        typer.echo(f"{status} {finding.check:<9} {printable(finding.message)}")
        if finding.status == "failed":
            failed.append(finding.check)
    if failed:
        raise UserError(f"Mend the {', '.join(dict.fromkeys(failed))}, as the lines marked `failed` say.")
