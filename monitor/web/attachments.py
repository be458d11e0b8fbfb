"""Tables that the page hands out as files."""

from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from aiohttp import web

from monitor.delivery.tables import MEDIA_TYPES
from monitor.errors import StorageError


def attachment(name: str, form: str, write: Callable[[BinaryIO], object]) -> web.Response:
    """It is written whole before any is sent, so that a failure is a message and not half a file."""
    try:
        with ExitStack() as unless_sent:
            file = unless_sent.enter_context(TemporaryFile())
            write(file)
            file.seek(0)
            unless_sent.pop_all()
    except OSError as error:
        raise StorageError(
            f"Cannot write the file in the worker's temporary folder: {error.strerror}."
        ) from error
    headers = {"Content-Disposition": f'attachment; filename="{name}.{form}"'}
    return web.Response(body=file, content_type=MEDIA_TYPES[form], headers=headers)
