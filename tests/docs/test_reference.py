"""The reference is what the code says now, and the code describes all that users see."""

import re
from dataclasses import fields
from datetime import UTC, datetime

import pytest
import typer
from prometheus_client import REGISTRY
from pydantic import BaseModel

from docs.generate import FOLDER, commands, messages, metrics, pages, settings
from docs.generate.markdown import Undescribed
from monitor.posts.post import Post
from monitor.settings import Settings, load_settings
from tests.release import surface


@pytest.fixture(scope="module")
def written():
    return {path.stem: text for path, text in pages().items()}


def test_the_pages_are_what_the_generator_writes_now(written):
    assert {path.stem: path.read_text("utf-8") for path in FOLDER.iterdir()} == written, (
        "Run `make reference`."
    )


def test_every_flag_of_every_command_is_there(written):
    flags = {flag for command in surface.commands().values() for flag in command["flags"]}
    first_cells = re.findall(r"^\| (.*?) \| ", written["commands"], re.M)
    assert flags == set(re.findall(r"`(--[\w-]+)", " ".join(first_cells)))


def test_every_variable_that_is_shown_is_the_name_of_its_setting(written, monkeypatch):
    shown = dict(
        re.findall(r"^### `([\w.]+)`\n(?:.*\n)*?Type: .* Variable: `(\w+)`", written["settings"], re.M)
    )
    assert shown.keys() == set(_paths(load_settings()))
    monkeypatch.setenv(shown["sources.x.max_rules"], "7")
    assert load_settings().sources.x.max_rules == 7


def _paths(section, prefix=""):
    for key, value in section:
        yield from _paths(value, f"{prefix}{key}.") if isinstance(value, BaseModel) else [prefix + key]


def test_every_metric_that_is_served_is_there():
    from monitor.daemon import service  # noqa: F401  A worker's imports register its metrics.

    served = {(each.name, each.type) for each in REGISTRY.collect() if each.name.startswith("monitor_")}
    assert served == {(each.name.removesuffix("_total"), each.kind) for each in metrics.declared()}


def test_a_post_is_written_with_the_fields_that_are_shown():
    names = [field.name for field in fields(Post)]
    assert list(Post(**dict.fromkeys(names, "x") | {"created_at": datetime.now(UTC)}).to_dict()) == names


def test_an_option_with_no_help_is_refused(monkeypatch):
    app = typer.Typer()

    @app.command()
    def count(limit: int = 1):
        """Counts."""

    monkeypatch.setattr(commands, "app", app)
    with pytest.raises(Undescribed, match="limit"):
        list(commands.blocks())


def test_a_setting_with_no_docstring_is_refused(monkeypatch):
    class More(Settings):
        """Settings."""

        colour: str = "red"

    monkeypatch.setattr(settings, "Settings", More)
    with pytest.raises(Undescribed, match="colour"):
        list(settings.blocks())


def test_a_field_of_the_alert_with_no_description_is_refused(monkeypatch):
    monkeypatch.setitem(messages.ALERT["properties"], "mood", {"type": "string"})
    with pytest.raises(Undescribed, match="mood"):
        list(messages.blocks())
