"""The commands, settings and Python interface as plain data. None of it needs an encoder or a broker."""

import inspect
import os
from unittest.mock import patch

import typer

import monitor
from monitor.cli import app
from monitor.settings import load_settings


def commands(command=None, name="monitor"):
    command = command or typer.main.get_command(app)
    options = [each for each in command.params if each.param_type_name == "option"]
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    found = {
        name: {
            "arguments": {str(place): each.nargs for place, each in enumerate(arguments)},
            "required_arguments": sum(each.required for each in arguments),
            "flags": {flag: _use(each) for each in options for flag in (*each.opts, *each.secondary_opts)},
            "required_flags": sorted(each.opts[0] for each in options if each.required),
        }
    }
    for word, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{name} {word}")
    return found


def _use(option):
    return "switch" if option.is_flag else "repeatable" if option.multiple else "value"


def settings():
    """The type of each default."""
    with patch.dict(os.environ, {k: v for k, v in os.environ.items() if "MONITOR_" not in k}, clear=True):
        return types(load_settings().model_dump(mode="json"))


def types(value):
    if isinstance(value, dict):
        return {key: types(each) for key, each in value.items()}
    return {int: "number", float: "number", type(None): "null"}.get(type(value), type(value).__name__)


def python():
    methods = {name: _signature(getattr(monitor.Detector, name)) for name in ("load", "classify", "detect")}
    return {"Detector": methods, "UserError": {base.__name__: "base" for base in monitor.UserError.__mro__}}


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        "parameters": {
            each.name: "keyword" if each.kind is each.KEYWORD_ONLY else place
            for place, each in enumerate(parameters)
        },
        "required": [each.name for each in parameters if each.default is each.empty],
    }


PARTS = {"commands": commands, "settings": settings, "python": python}
