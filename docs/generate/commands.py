"""Every command, with its arguments and options."""

from collections.abc import Iterator
from enum import EnumType
from inspect import signature
from typing import Any

import typer

from docs.generate.markdown import codes, prose, table
from monitor.cli import app
from monitor.cli.options import PANELS
from monitor.evaluation import catalogue

# Typer has its own copy of Click's classes, and does not export them.
Command = Parameter = Any


def blocks() -> Iterator[str]:
    commands = dict(_commands(typer.main.get_command(app), "monitor"))
    yield from _command("monitor", commands.pop("monitor"))
    summaries = ([_link(f"`{name}`"), each.help.partition("\n\n")[0]] for name, each in commands.items())
    yield table(["Command", "What it does"], summaries)
    for name, command in commands.items():
        yield f"## `{name}`"
        yield from _command(name, command)
    yield "## Methods to evaluate"
    yield prose(catalogue.__doc__, "the methods")
    yield table(["Method", "What it is", "Options"], _methods())
    for panel, about in PANELS.items():
        shared = {each.opts[0]: each for command in commands.values() for each in _in(panel, command)}
        yield f"## {panel}"
        yield prose(about, panel)
        yield _table(panel, list(shared.values()))


def _commands(command: Command, name: str) -> Iterator[tuple[str, Command]]:
    yield name, command
    for word, below in getattr(command, "commands", {}).items():
        if not below.hidden:
            yield from _commands(below, f"{name} {word}")


def _command(name: str, command: Command) -> Iterator[str]:
    own = _in(None, command)
    needed = [_spelled(each)[0] for each in own if each.required and each.param_type_name == "option"]
    arguments = [_spelled(each)[0] for each in own if each.param_type_name == "argument"]
    below = ["COMMAND"] if hasattr(command, "commands") else []
    yield f"```\n{' '.join([name, *below, *arguments, *needed, '[OPTIONS]'])}\n```"
    yield prose(command.help, name)
    if own:
        yield _table(name, own)
    if groups := [_link(panel.lower()) for panel in PANELS if _in(panel, command)]:
        yield f"It also takes the {' and the '.join(groups)}."


def _in(panel: str | None, command: Command) -> list[Parameter]:
    return [each for each in command.params if each.rich_help_panel == panel]


def _table(command: str, parameters: list[Parameter]) -> str:
    rows = (
        [codes(_spelled(each)), f"{prose(each.help, f'{command} {each.name}')} {_facts(each)}"]
        for each in parameters
    )
    return table(["Argument or option", "Meaning"], rows)


def _spelled(parameter: Parameter) -> list[str]:
    if parameter.param_type_name == "argument":
        name = parameter.name.upper()
        return [parameter.metavar or (name if parameter.required else f"[{name}]")]
    if parameter.is_flag:
        return [*parameter.opts, *parameter.secondary_opts]
    kind = parameter.type_descriptor.annotation
    value = "|".join(kind) if isinstance(kind, EnumType) else "N" if kind in (int, float) else "TEXT"
    return [f"{parameter.opts[0]} {parameter.metavar or value}"]


def _facts(parameter: Parameter) -> str:
    default = parameter.default
    if isinstance(default, bool):
        default = _spelled(parameter)[not default] if parameter.secondary_opts else None
    facts = {
        f"Default: `{default}`.": default is not None and not parameter.required,
        f"Variable: `{parameter.envvar}`.": parameter.envvar,
    }
    return " ".join(fact for fact, holds in facts.items() if holds)


def _methods() -> Iterator[list[str]]:
    for name, build in catalogue.CATALOGUE.items():
        _, *options = signature(build).parameters.values()
        spelled = (
            each.name if each.default in (each.empty, None, "") else f"{each.name}={each.default}".lower()
            for each in options
        )
        yield [f"`{name}`", prose(build.__doc__, name), codes(spelled)]


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.strip('`').replace(' ', '-')})"
