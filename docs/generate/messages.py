"""What other programs read and write: the messages, the topics, the HTTP routes and the stored formats."""

import ast
import json
from collections.abc import Iterator
from typing import get_type_hints

from docs.generate.kinds import Schema, in_words, kind_of
from docs.generate.markdown import meanings, prose, table
from docs.generate.source import PACKAGE, docstrings, docstrings_in, modules
from monitor.daemon import server
from monitor.daemon.watchdog import Watchdog
from monitor.delivery import export
from monitor.kafka import topics
from monitor.kafka.dead_letters import ALL_REASONS
from monitor.posts import bluesky, mastodon, twitter
from monitor.posts.post import Deletion, Post
from monitor.privacy.letters import DeadLetter
from monitor.privacy.retraction import Retraction
from monitor.retraining.lessons import LabelMessage
from monitor.settings import Settings
from monitor.signals.message import Signal
from monitor.store import schema
from monitor.web import page

ALERT = json.loads((PACKAGE / "data" / "alert.schema.json").read_text("utf-8"))
_HEADER = ["Field", "Type", "Meaning"]
_DAY_MS = 86_400_000


def blocks() -> Iterator[str]:
    yield "This page is for programs that exchange data with the monitor. Every message is a JSON object."
    yield from _message("Post", Post)
    yield from _message("Deletion", Deletion)
    yield "## The networks' own messages"
    for title, reader in {"Bluesky": bluesky, "Mastodon": mastodon, "Twitter and X": twitter}.items():
        yield from (f"### {title}", prose(reader.__doc__, title))
    yield from _schema("Alert", ALERT)
    yield "[alert.schema.json](../../monitor/data/alert.schema.json) has the same as a JSON Schema."
    yield from _schema("Fact", _resolved(ALERT["$defs"]["fact"]))
    yield from _message("Signal", Signal)
    yield from _message("Label", LabelMessage)
    yield from _message("Retraction", Retraction)
    yield from _message("Dead letter", DeadLetter)
    yield meanings("Reason", ALL_REASONS)
    yield "## Export columns"
    for name in ("COLUMNS", "COUNT_COLUMNS"):
        yield prose(docstrings(export).get(name), name)
        yield meanings("Column", getattr(export, name))
    yield "## Topics"
    yield prose(topics.__doc__, "the topics")
    yield table(["Topic", "Holds", "Partitions", "Kept by default"], _topics())
    yield "## HTTP routes"
    yield prose(server.__doc__, "the server")
    yield table(["Route", "Answers"], _routes())
    yield prose(page.__doc__, "the page")
    yield "## Stored formats"
    yield table(["Format", "Version"], _formats())
    yield prose(docstrings(schema).get("MIGRATIONS"), "MIGRATIONS")
    steps = ([f"`{name}`", str(len(steps))] for name, steps in schema.MIGRATIONS.items())
    yield table(["Group of tables", "Version"], steps)


def _message(title: str, shape: type) -> Iterator[str]:
    described = docstrings(shape)
    rows = (
        [f"`{name}`", kind_of(annotation), prose(described.get(name), f"{shape.__name__}.{name}")]
        for name, annotation in get_type_hints(shape).items()
    )
    yield from (f"## {title}", prose(shape.__doc__, title), table(_HEADER, rows))


def _schema(title: str, shape: Schema) -> Iterator[str]:
    yield from (f"## {title}", prose(shape.get("description"), title), table(_HEADER, _fields(shape, "")))


def _fields(shape: Schema, prefix: str) -> Iterator[list[str]]:
    for name, given in shape.get("properties", {}).items():
        field, path = _resolved(given), prefix + name
        always = ", always there" if name in shape.get("required", ()) else ""
        yield [f"`{path}`", in_words(field) + always, prose(field.get("description"), path)]
        yield from _fields(field, f"{path}.")
        yield from _fields(field.get("items", {}), f"{path}[].")  # One that is a `$ref` has its own section.


def _resolved(shape: Schema) -> Schema:
    base = ALERT["$defs"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else {}
    merged = base | shape | {"properties": shape.get("properties", {}) | base.get("properties", {})}
    if isinstance(values := merged.get("additionalProperties"), dict):
        merged["additionalProperties"] = _resolved(values)
    return merged


def _topics() -> Iterator[list[str]]:
    settings, described = Settings.model_construct(), docstrings(topics)
    for constant, topic in vars(topics).items():
        if constant.isupper() and isinstance(topic, str):
            name = topics.alert_topic("TASK") if topic == topics.ALERTS else topic
            options = topics.topic_options(name, settings)
            days = int(options["configs"]["retention.ms"]) / _DAY_MS
            kept = f"{days:g} days" if days > 0 else "For ever"
            compacted = ", compacted" if options["configs"]["cleanup.policy"] == "compact" else ""
            holds = prose(described.get(constant), f"the topic {name}")
            yield [
                f"`{settings.topic_prefix}{name}`",
                holds,
                str(options["num_partitions"]),
                kept + compacted,
            ]


def _routes() -> Iterator[list[str]]:
    for route in server.routes(Watchdog(1), lambda: None):
        yield [f"`{route.method} {route.path}`", prose(route.handler.__doc__, route.path)]


def _formats() -> Iterator[list[str]]:
    """A module that stores something has its version in a constant named FORMAT or VERSION."""
    for path, module in modules().items():
        for statement in module.body:
            match statement:
                case ast.Assign([ast.Name("FORMAT" | "VERSION" as name)], ast.Constant(int(version))):
                    yield [prose(docstrings_in(module).get(name), f"{name} in {path}"), str(version)]
