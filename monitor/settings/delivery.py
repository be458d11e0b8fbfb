"""Where `monitor subscribe` posts to. Whoever has such a URL can post there, so it is a secret."""

from pydantic import FilePath, SecretStr

from monitor.settings.section import Section


class DeliverySettings(Section):
    """Where `monitor subscribe` sends alerts.

    Whoever has one of these addresses can post to it, so they are secrets. A service should set them here,
    because the options `--webhook` and `--slack` show in the list of processes.
    """

    webhook: SecretStr | None = None
    """The address that gets one POST of JSON for each alert, signal or retraction. A repeat has the same
    `Idempotency-Key` header. `https://USER:PASSWORD@HOST/PATH` is sent as basic authentication, and the
    variables `HTTPS_PROXY` and `SSL_CERT_FILE` are honoured.

    After an answer of 408, 425, 429 or 5xx, no connection, or 15 seconds of silence, the POST is tried again
    without end. The pauses grow from half a second to a minute, or follow a longer `Retry-After` of up to a
    day. Any other refusal, a redirect or an untrusted certificate ends the command with status 2, and a
    `--group` resumes at that very event.
    """
    webhook_file: FilePath | None = None
    """A file that holds the webhook's address. It is read if `webhook` is not set."""
    slack: SecretStr | None = None
    """The address of a Slack incoming webhook. It gets plain text, one message a second, so filter the alerts
    or send signals alone. A post cannot notify the channel, and its links are not previewed.
    """
    slack_file: FilePath | None = None
    """A file that holds Slack's address. It is read if `slack` is not set."""
