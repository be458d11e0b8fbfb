"""Options that several commands share, and the settings that they make."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.posts.columns import Columns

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


def _reading(options: dict[str, object], command: Callable[..., None]) -> Callable[..., None]:
    """The command with `options` in place of its parameter `columns`, which it is given made of them."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        columns = Columns(**{name: given.pop(f"{name}_of_file") for name in options})
        command(columns=columns, **given)

    own = [each for each in signature(command).parameters.values() if each.name != "columns"]
    added = [
        Parameter(f"{name}_of_file", Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in options.items()
    ]
    with_options.__dict__["__signature__"] = signature(command).replace(parameters=own + added)
    return with_options


_OF_POSTS: dict[str, object] = {"text": TextColumn, "id": IdColumn, "encoding": Encoding}
reads_posts = partial(_reading, _OF_POSTS)
reads_labels = partial(_reading, _OF_POSTS | {"label": LabelColumn})
