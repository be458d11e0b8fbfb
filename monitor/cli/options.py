"""Options that several commands share, and the settings that they make."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from monitor.settings import Settings

Config = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", envvar="MONITOR_CONFIG", help="Settings, as YAML.")
]
State = Annotated[Path | None, typer.Option("--state", metavar="DIR", help="Folder of models and state.")]
Broker = Annotated[str | None, typer.Option("--broker", metavar="URL", help="Kafka, as kafka://HOST:PORT.")]
Fast = Annotated[
    bool, typer.Option("--fast", help="Judge with the small model alone: faster, less accurate.")
]
TextColumn = Annotated[
    str | None, typer.Option("--text-column", metavar="NAME", help="Column of the text, if named unusually.")
]
IdColumn = Annotated[
    str | None, typer.Option("--id-column", metavar="NAME", help="Column of the id, if named unusually.")
]
LabelColumn = Annotated[
    str | None,
    typer.Option("--label-column", metavar="NAME", help="Column of the label, if named unusually."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The file's encoding, if not UTF-8: cp1252, utf-16."),
]
Source = Annotated[
    str | None, typer.Option("--source", metavar="NAME", help="A live source: bluesky, mastodon or x.")
]


def set_up(config: Path | None, **flags: object) -> "Settings":
    """A command's settings, with its log configured from them."""
    from monitor.logs import configure_logs
    from monitor.settings import load_settings

    settings = load_settings(config, **flags)
    configure_logs(settings.log)
    return settings
