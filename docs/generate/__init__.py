"""Writes docs/reference from the code: `make reference`.

The words are the code's own: help texts, docstrings, the alert's schema and the metrics' help. These modules
only lay them out, and raise `Undescribed` for anything that has none.
"""

from pathlib import Path

from docs.generate import commands, messages, metrics, settings
from docs.generate.markdown import page

FOLDER = Path(__file__).parents[1] / "reference"


def pages() -> dict[Path, str]:
    parts = {"commands": commands, "settings": settings, "messages": messages, "metrics": metrics}
    return {FOLDER / f"{name}.md": page(name.capitalize(), part.blocks()) for name, part in parts.items()}
