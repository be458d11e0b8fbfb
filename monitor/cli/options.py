"""Options that several commands share, and the settings that they make."""

from collections.abc import Callable
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.posts.columns import Columns, DateOrder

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
Languages = Annotated[
    str | None,
    typer.Option("--languages", metavar="TAGS", help="The languages to judge, such as en,es. Default: en."),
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


def _option(flag: str, metavar: str, text: str, kind: object = str) -> object:
    option = typer.Option(flag, metavar=metavar, help=text, case_sensitive=False, rich_help_panel=_PANEL)
    return Annotated[kind | None, option]  # type: ignore[operator]


def _column_options(**roles: str) -> dict[str, object]:
    return {role: _option(f"--{role}-column", "NAME", text) for role, text in roles.items()}


_PANEL = "The file (NAME may be a path such as record.text, or '' for none)"
_OF_POSTS = _column_options(
    text="The post's words.",
    title="Its title, judged with them.",
    id="Its id.",
    date="Its date.",
    time="Its time of day, if apart.",
    zone="Its time zone, if apart.",
    author="Its author.",
    lang="Its language.",
    source="Its network.",
    url="Its link.",
    lat="Its latitude.",
    lon="Its longitude.",
    geotag="The name of its place.",
    region="Its region.",
    country="Its country.",
    location="The place in its author's profile.",
    repost="True for a repost.",
    original="The id of the post that it reposts.",
    edit="True for an edit.",
) | {
    "date_order": _option("--date-order", "dmy|mdy|ymd", "Day, month or year first, in 01/02/26.", DateOrder),
    "date_zone": _option("--date-zone", "ZONE", "The zone of dates that name none, if not UTC."),
    "encoding": _option("--encoding", "NAME", "The file's encoding, if not UTF-8: cp1252, utf-16."),
}
_OF_LABELS = _column_options(
    label="Its label.",
    person="The affected person.",
    topic="Its topic.",
    fold="Its fold.",
    split="Its split.",
) | {"label_map": _option("--label-map", "VALUE=CLASS", "What a label means; repeatable.", list[str])}
reads_posts = partial(_reading, _OF_POSTS)
reads_labels = partial(_reading, _OF_POSTS | _OF_LABELS)
