"""What only the source shows: Python keeps no docstring of a field or a constant."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import monitor

PACKAGE = Path(monitor.__file__).parent


@cache
def modules() -> dict[Path, ast.Module]:
    return {path: ast.parse(path.read_text("utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}


def docstrings(owner: type | ModuleType) -> dict[str, str]:
    """Those under the fields of a class, inherited ones included, or under the constants of a module."""
    if isinstance(owner, ModuleType):
        return docstrings_in(_tree(owner))
    found = {}
    for base in reversed(owner.__mro__):
        if base.__module__.startswith("monitor."):
            classes = {node.name: node for node in _tree(base).body if isinstance(node, ast.ClassDef)}
            found |= docstrings_in(classes[base.__name__])
    return found


def docstrings_in(scope: ast.Module | ast.ClassDef) -> dict[str, str]:
    found = {}
    for pair in pairwise(scope.body):
        match pair:
            case (
                ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)),
                ast.Expr(ast.Constant(str(words))),
            ):
                found[name] = words
    return found


def _tree(owner: type | ModuleType) -> ast.Module:
    return modules()[Path(inspect.getfile(owner))]
