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

_POSTS, _LABELS = "Options for reading a file", "Options for reading labels"
# The groups in which the help shows options that several commands have, with what the reference says of each.
PANELS = {
    _POSTS: """A file of posts may be JSON Lines, JSON, CSV, TSV, xlsx or plain lines, also packed with gzip.

    The columns are found by their usual names, and the log says which was taken for what. If one is wrong or
    missing, name it. Case, punctuation and wrapping objects do not count, so `user_id`, `User ID` and the
    nested `data.user.id` are one name. A name may be a dotted path such as `record.text`, and `''` means no
    column. Outside the text, `NA`, `NaN`, `NULL` and `#N/A` are empty cells.

    A text may have 30,000 characters, and an id 1,000. A JSON record may have 16,000,000 characters and about
    1,000 levels, of which 10 are searched for columns. A table's cell may have 131,072 characters, and its
    row 2,000 lines. A workbook may unpack to 2 GB, and above 16 MB to 100 times its packed size. Its rows and
    shared texts may have 4 MB each, and a row 16,384 columns. Its styles, and its lists of sheets and parts,
    may have 32 MB and 500,000 XML tags each.
    """,
    _LABELS: "A file of labels is a file of posts with a further column, which holds each post's class.",
}

Task = Annotated[str, typer.Argument(help="A built-in task's name, or a task file.")]
Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", envvar="MONITOR_CONFIG", help="A YAML file of settings."),
]
State = Annotated[
    Path | None,
    typer.Option("--state", metavar="DIR", help="The folder that holds the models, alerts and labels."),
]
Broker = Annotated[
    str | None,
    typer.Option("--broker", metavar="URL", help="Work through this Kafka broker, given as HOST:PORT."),
]
Fast = Annotated[
    bool, typer.Option("--fast", help="Judge with the small model alone, which is faster and less accurate.")
]
Languages = Annotated[
    str | None,
    typer.Option(
        "--languages",
        metavar="TAGS",
        help="The languages of the posts to read, such as `en,es`. By default English.",
    ),
]
Port = Annotated[
    int | None,
    typer.Option(
        "--port", metavar="N", help="Serve the page on this port. By default 8080, and 0 picks a free one."
    ),
]
Source = Annotated[
    str | None,
    typer.Option("--source", metavar="NAME", help="Read a live network: `bluesky`, `mastodon` or `x`."),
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


def _option(panel: str, flag: str, metavar: str, text: str, kind: object = str) -> object:
    option = typer.Option(flag, metavar=metavar, help=text, case_sensitive=False, rich_help_panel=panel)
    return Annotated[kind | None, option]  # type: ignore[operator]


def _column_options(panel: str, **roles: str) -> dict[str, object]:
    return {role: _option(panel, f"--{role}-column", "NAME", text) for role, text in roles.items()}


_OF_POSTS = _column_options(
    _POSTS,
    text="The column with the post's words, usually `text`, `content` or `body`. Any NAME may be a path "
    "such as `record.text`, or `''` for no column.",
    title="Its title, which is judged with the words. With `--text-column`, only a title that you name is.",
    id="Its id. A missing id is derived from the text and the row's number.",
    date="The date on which it was written.",
    time="Its time of day, if that stands apart from the date.",
    zone="Its time zone, if that stands apart from the date.",
    author="Its author.",
    lang="Its language, as a tag such as `fr` or a common name. Of several, English is taken.",
    source="The network that it comes from.",
    url="Its link. Give `''` to keep links, which can name the author, out of alerts.",
    lat="The latitude at which it was written.",
    lon="The longitude at which it was written.",
    geotag="The name of the place that it was tagged with.",
    region="Its state or province, as a code or a name.",
    country="Its country, as a code or a name.",
    location="The place in its author's profile.",
    repost="A column that is true for a repost, which raises no second alert.",
    original="The id of the post that it reposts.",
    edit="A column that is true for a new text of an earlier post.",
) | {
    "date_order": _option(
        _POSTS,
        "--date-order",
        "dmy|mdy|ymd",
        "Whether the day, the month or the year comes first in a date such as 01/02/26. By default "
        "other rows must show that, or the post is read with no date.",
        DateOrder,
    ),
    "date_zone": _option(
        _POSTS,
        "--date-zone",
        "ZONE",
        "The time zone of dates that name none, such as Europe/Paris. By default UTC.",
    ),
    "encoding": _option(
        _POSTS,
        "--encoding",
        "NAME",
        "The file's encoding, if it is not UTF-8. Excel writes `cp1252` for CSV in Western locales, "
        "and `utf-16` for Unicode Text.",
    ),
}
_OF_LABELS = _column_options(
    _LABELS,
    label="The column with the label: the name of a class, or for two classes 1/0, yes/no, true/false or "
    "positive/negative, or for more a number from 1 in the task's order.",
    person="The affected person, as words from the text or as `[start, end]`. It is optional.",
    topic="The post's topic. `monitor evaluate` trains and tests each topic apart, and weighs them equally.",
    fold="The post's fold, if you have cut the posts into folds for `monitor evaluate` yourself.",
    split="The part that the post belongs to for `monitor evaluate`, such as `train` or `test`.",
) | {
    "label_map": _option(
        _LABELS,
        "--label-map",
        "VALUE=CLASS",
        "What another label means, as in `ADE=yes`. With no class, its rows are left out. "
        "It may be repeated.",
        list[str],
    )
}
reads_posts = partial(_reading, _OF_POSTS)
reads_labels = partial(_reading, _OF_POSTS | _OF_LABELS)
