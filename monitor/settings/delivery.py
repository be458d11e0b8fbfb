"""Where `monitor subscribe` posts to. Whoever has such a URL can post there, so it is a secret."""

from pydantic import FilePath, SecretStr

from monitor.settings.section import Section


class DeliverySettings(Section):
    """A `…_file` holds the URL, and is read if the URL itself is not set."""

    webhook: SecretStr | None = None
    webhook_file: FilePath | None = None
    slack: SecretStr | None = None
    slack_file: FilePath | None = None
