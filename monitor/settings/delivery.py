"""Where `monitor subscribe` posts to. Whoever has such a URL can post there, so it is a secret."""

from pathlib import Path

from pydantic import FilePath, SecretStr

from monitor.errors import UserError
from monitor.settings.section import Section


class DeliverySettings(Section):
    """A `…_file` holds the URL, and is read if the URL itself is not set."""

    webhook: SecretStr | None = None
    webhook_file: FilePath | None = None
    slack: SecretStr | None = None
    slack_file: FilePath | None = None


def secret(value: SecretStr | None, file: Path | None) -> str | None:
    """The value if it is set, else the file's one line, else None. Raises UserError."""
    if value is not None:
        return value.get_secret_value()
    try:
        return file.read_text("utf-8-sig", "replace").strip("\r\n") if file else None
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check its rights.") from error
