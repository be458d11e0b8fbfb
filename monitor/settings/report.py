"""Settings of the daily report: when it goes out, to whom, and through which mail server."""

import re
from datetime import time
from email.headerregistry import Address
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, FilePath, SecretStr, model_validator

from monitor.settings.section import Section

_MAILBOX = re.compile(
    r"(?:(?P<name>[^<>]*)<)?(?P<user>[\w.!#$%&'*+/=?^`{|}~-]+)@(?P<domain>[\w.-]+)(?(name)>)", re.ASCII
)


def mailbox(typed: str) -> Address:
    """Of "ann@example.org" or "Ann Lee <ann@example.org>"."""
    if not (typed.isprintable() and (parts := _MAILBOX.fullmatch(typed.strip()))):
        raise ValueError("expected a mail address, such as duty@example.org")
    return Address((parts["name"] or "").strip(' "'), parts["user"], parts["domain"])


def _listed(addresses: object) -> object:
    return re.findall(r'(?:"[^"]*"|[^,;])+', addresses) if isinstance(addresses, str) else addresses


def _with_two_digits(clock: object) -> object:
    return clock.strip().zfill(5) if isinstance(clock, str) else clock


def _zone(name: object) -> object:
    if not isinstance(name, str):
        return name
    for known in available_timezones():
        if known.casefold() == name.strip().replace(" ", "_").casefold():
            return ZoneInfo(known)
    raise ValueError("expected a name such as UTC, Europe/Paris or America/Denver")


TimeZone = Annotated[ZoneInfo, BeforeValidator(_zone)]
Mailbox = Annotated[str, AfterValidator(lambda typed: str(mailbox(typed)))]


class Smtp(Section):
    """The mail server that sends the daily report."""

    host: str | None = None
    """The name of the mail server. It is needed if a rule has `to`."""
    port: Annotated[int, Field(gt=0, le=65535)] | None = None
    """The server's port. By default it is 587 for `starttls`, 465 for `tls` and 25 for `none`."""
    security: Literal["starttls", "tls", "none"] = "starttls"
    """How the connection is encrypted. The server's certificate is checked, and the variable `SSL_CERT_FILE`
    can name your own authority.
    """
    username: str | None = None
    """The user that logs in to the server. A login is never sent without encryption."""
    password: SecretStr | None = None
    """That user's password."""
    password_file: FilePath | None = None
    """A file that holds that user's password. It is read if `password` is not set."""
    sender: Mailbox | None = None
    """The address that the mail is from, such as `Health Watch <watch@example.org>`."""

    @model_validator(mode="after")
    def _guards_the_password(self) -> Self:
        if bool(self.username) != bool(self.password or self.password_file):
            raise ValueError("a login needs both a username and a password")
        if self.username and self.security == "none":
            raise ValueError("a password is sent only with security starttls or tls")
        return self


class Rule(Section):
    """Each rule says who gets a report, and what that report covers.

    It needs `to`, `webhook` or `webhook_file`. The report covers only what meets all of its conditions.
    """

    name: Annotated[str, Field(max_length=100)] = "Daily report"
    """The title of the report."""
    to: Annotated[tuple[Mailbox, ...], BeforeValidator(_listed)] = ()
    """The mail addresses that get it. The mail has the headlines in its body, and the report attached."""
    webhook: SecretStr | None = None
    """An address that gets the report as one POST of JSON, with the fields `type` (which is `report`), `id`,
    `day`, `subject`, `text` (the headlines) and `html`.
    """
    webhook_file: FilePath | None = None
    """A file that holds the webhook's address."""
    task: str | None = None
    """Cover only this task."""
    term: str | None = None
    """Cover only this disease, symptom, drug or hazard, by any brand or synonym."""
    place: str | None = None
    """Cover only this country or region, by name or ISO code."""
    serious: bool = False
    """List only the stories that tell of hospital, danger to life, disability or death."""
    quotes: bool = True
    """Whether the report has the posts' words, places and links, and colleagues' notes. A report that was
    sent is beyond the reach of deletions, so turn this off for readers who should not keep posts.
    """


class ReportSettings(Section):
    """The report on the day before, which `monitor run` sends every morning.

    It goes out on a quiet day too, so that silence means a fault.
    """

    at: Annotated[time, BeforeValidator(_with_two_digits)] = time(7)
    """The time of day at which it goes out, in `time_zone`. A failure is tried again every ten minutes until
    midnight. A worker that starts later still sends that morning's report, once it has seen a post of the new
    day or waited half an hour. Earlier mornings are not made up.
    """
    page: Annotated[str, Field(pattern=r"^https?://[^\s#]+$")] | None = None
    """The address under which readers reach the page, such as `https://monitor.example.org/`, so that the
    report can link to it.
    """
    smtp: Smtp = Smtp()
    rules: tuple[Rule, ...] = ()
    """The reports to send, each with the keys below. With no rule, nothing is sent. In a variable, write the
    list as JSON.
    """

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.at.tzinfo:
            raise ValueError("`at` is a time of day such as 07:00; its zone is the setting time_zone")
        if not all(rule.to or rule.webhook or rule.webhook_file for rule in self.rules):
            raise ValueError("each rule needs `to`, `webhook` or `webhook_file`")
        if any(rule.to for rule in self.rules) and not (self.smtp.host and self.smtp.sender):
            raise ValueError("mail needs smtp.host and smtp.sender")
        return self
