"""Explained alerts on illness, disaster casualties and drug reactions from social-media posts.

The names exported here are the whole Python interface; the subpackages are internal.
"""

from typing import TYPE_CHECKING

from monitor.errors import UserError

if TYPE_CHECKING:
    from monitor.detector import Detector

__all__ = ["Detector", "UserError"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `monitor --help` stays quick.
    if name == "Detector":
        from monitor.detector import Detector

        return Detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
