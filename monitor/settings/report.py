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
    """`password_file` is read if `password` is not set. The port follows from `security` unless given."""

    host: str | None = None
    port: Annotated[int, Field(gt=0, le=65535)] | None = None
    security: Literal["starttls", "tls", "none"] = "starttls"
    username: str | None = None
    password: SecretStr | None = None
    password_file: FilePath | None = None
    sender: Mailbox | None = None

    @model_validator(mode="after")
    def _guards_the_password(self) -> Self:
        if bool(self.username) != bool(self.password or self.password_file):
            raise ValueError("a login needs both a username and a password")
        if self.username and self.security == "none":
            raise ValueError("a password is sent only with security starttls or tls")
        return self


class Rule(Section):
    """Who gets a report, and what it covers. All that is given must hold."""

    name: Annotated[str, Field(max_length=100)] = "Daily report"
    to: Annotated[tuple[Mailbox, ...], BeforeValidator(_listed)] = ()
    webhook: SecretStr | None = None
    webhook_file: FilePath | None = None
    task: str | None = None
    term: str | None = None
    place: str | None = None
    serious: bool = False
    quotes: bool = True


class ReportSettings(Section):
    """With no rule, nothing is sent. `page` is the address under which readers reach the page."""

    at: Annotated[time, BeforeValidator(_with_two_digits)] = time(7)
    page: Annotated[str, Field(pattern=r"^https?://[^\s#]+$")] | None = None
    smtp: Smtp = Smtp()
    rules: tuple[Rule, ...] = ()

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.at.tzinfo:
            raise ValueError("`at` is a time of day such as 07:00; its zone is the setting time_zone")
        if not all(rule.to or rule.webhook or rule.webhook_file for rule in self.rules):
            raise ValueError("each rule needs `to`, `webhook` or `webhook_file`")
        if any(rule.to for rule in self.rules) and not (self.smtp.host and self.smtp.sender):
            raise ValueError("mail needs smtp.host and smtp.sender")
        return self
