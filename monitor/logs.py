"""Logs, through structlog, on standard error. They never hold a post's text or author, or a secret."""

import logging
import sys
import traceback
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor

from monitor.settings.daemon import LogSettings

# These report each retry, some with the message in hand. The daemon reports what matters of it, once.
# Faust names the logger of a subclass after its module, hence the last two.
_SILENCED = ("aiokafka", "faust", "kafka", "mode", "urllib3", "monitor.daemon", "monitor.kafka")


def configure_logs(settings: LogSettings) -> None:
    """Sends structlog's lines, and other libraries' warnings, to standard error in one format."""
    terminal = sys.stderr.isatty()
    readable = settings.format == "text" or (settings.format == "auto" and terminal)
    stamps: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("%H:%M:%S" if readable else "iso", utc=not readable),
    ]
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(colors=terminal) if readable else structlog.processors.JSONRenderer()
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=stamps,
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                _drop_traceback,
                renderer,
            ],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in _SILENCED:
        logging.getLogger(name).propagate = False
        logging.getLogger(name).addHandler(logging.NullHandler())
    logging.getLogger("codecomp-monitor").setLevel(settings.level.upper())
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamps,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=lambda *_: logging.getLogger("codecomp-monitor"),
        wrapper_class=structlog.stdlib.BoundLogger,
    )


def describe(error: BaseException) -> str:
    """The error's type and where it arose. Its message is left out, as it may quote a post."""
    frames = traceback.extract_tb(error.__traceback__)[::-1][:4]
    return " < ".join([type(error).__name__, *(f"{Path(at.filename).name}:{at.lineno}" for at in frames)])


def _drop_traceback(logger: object, level: str, line: EventDict) -> EventDict:
    if isinstance(caught := line.pop("exc_info", None), tuple) and caught[1]:
        line["error"] = describe(caught[1])
    return line
