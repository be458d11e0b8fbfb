"""Adding bytes to a file or to standard output, with no buffer that a kill could lose."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from monitor.errors import StorageError


class Appender:
    """A file, or standard output for "-". A file is added to, unless it is to be written `afresh`.

    Raises StorageError if it cannot be written, and BrokenPipeError when the reader of a pipe has gone.
    """

    def __init__(self, path: Path, *, afresh: bool = False) -> None:
        self.path = path
        self.is_standard = str(path) == "-"
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | (os.O_TRUNC if afresh else 0)
        with self.explaining():
            self.descriptor = sys.stdout.fileno() if self.is_standard else os.open(path, flags, 0o666)

    def write(self, data: bytes) -> None:
        with self.explaining():
            while data:
                data = data[os.write(self.descriptor, data) :]

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns the system's errors into one that names the file."""
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise StorageError(
                f"Cannot write to {self.path}: {error.strerror}. Mend that, or choose another file."
            ) from error
