"""Every metric. They are read from the source, so that none is missed for want of an import."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from docs.generate.markdown import codes, meanings, prose, table
from docs.generate.source import modules
from monitor import metrics
from monitor.retraining.metrics import OUTCOMES


class Metric(NamedTuple):
    name: str
    kind: str
    labels: list[str]
    help: str


def blocks() -> Iterator[str]:
    yield prose(metrics.__doc__, "the metrics")
    rows = (
        [f"`{each.name}`", each.kind, codes(each.labels), prose(each.help, each.name)] for each in declared()
    )
    yield table(["Metric", "Type", "Labels", "Meaning"], rows)
    yield "## Outcomes of a round"
    yield meanings("`outcome`", OUTCOMES)


def declared() -> list[Metric]:
    found = []
    for node in (node for module in modules().values() for node in ast.walk(module)):
        match node:
            case ast.Call(ast.Name(kind), [ast.Constant(str(name)), ast.Constant(str(words)), *rest]):
                if name.startswith("monitor_"):
                    found.append(Metric(name, kind.lower(), ast.literal_eval(rest[0]) if rest else [], words))
    return sorted(found)
