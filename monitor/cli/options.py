"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Config = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", envvar="MONITOR_CONFIG", help="Settings, as YAML.")
]
State = Annotated[Path | None, typer.Option("--state", metavar="DIR", help="Folder of models and state.")]
Broker = Annotated[str | None, typer.Option("--broker", metavar="URL", help="Kafka, as kafka://HOST:PORT.")]
