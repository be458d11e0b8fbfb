"""Where a report goes: to mail addresses through an SMTP server, or to a webhook."""

import hashlib
import smtplib
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formatdate
from functools import partial

from monitor.delivery.webhook import Webhook
from monitor.errors import UserError
from monitor.reporting.document import Document
from monitor.settings.report import Rule, Smtp, mailbox
from monitor.settings.section import secret

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Recipient:
    """`id` is the same on every worker, and gives nothing away.

    `send` takes a report and the id of its delivery. It tries once, and raises UserError with the cause.
    """

    id: str
    name: str
    send: Callable[[Document, str], None]


def recipients_of(rule: Rule, smtp: Smtp) -> list[Recipient]:
    """Each address on its own, so that one which fails costs no other its report, and none gets it twice."""
    senders: dict[str, tuple[str, Callable[[Document, str], None]]] = {
        mailbox(to).addr_spec.lower(): (f"address {at}", partial(_mail, smtp, to))
        for at, to in enumerate(rule.to, 1)
    }
    if url := secret(rule.webhook, rule.webhook_file):
        senders[url] = ("the webhook", partial(_post, Webhook(url)))
    covers = rule.model_dump_json(include={"name", "task", "term", "place", "serious"})
    return [
        Recipient(
            hashlib.sha256(f"{covers} {to}".encode()).hexdigest()[:24], f"{name} of “{rule.name}”", send
        )
        for to, (name, send) in senders.items()
    ]


def _post(webhook: Webhook, report: Document, delivery: str) -> None:
    about = {"type": "report", "id": delivery, "day": report.day, "subject": report.subject}
    webhook.send_once(about | {"text": report.summary, "html": report.html}, delivery)


def _mail(smtp: Smtp, to: str, report: Document, delivery: str) -> None:
    assert smtp.host and smtp.sender
    sender, message = mailbox(smtp.sender), EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, mailbox(to), report.subject
    message["Date"], message["Message-ID"] = formatdate(usegmt=True), f"<{delivery}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(report.summary, cte="quoted-printable")
    message.add_alternative(report.summary_html, subtype="html", cte="quoted-printable")
    message.add_attachment(report.html, subtype="html", filename=f"report-{report.day}.html", cte="base64")
    try:
        with closing(_connect(smtp.host, smtp)) as server:
            if smtp.security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if smtp.username:
                server.login(smtp.username, secret(smtp.password, smtp.password_file) or "")
            server.send_message(message)
            with suppress(OSError):  # The server has taken it, so it must not be sent again.
                server.quit()
    except (OSError, UnicodeError) as error:
        raise UserError(f"The mail server {smtp.host} did not take the report: {_cause(error)}") from None


def _connect(host: str, smtp: Smtp) -> smtplib.SMTP:
    port = smtp.port or _PORTS[smtp.security]
    if smtp.security == "tls":
        return smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT_SECONDS, context=ssl.create_default_context())
    return smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)


def _cause(error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return "it refused the login. Check report.smtp.username and password."
        case UnicodeError():
            return "its name, the username and the password must be in ASCII."
        case ssl.SSLCertVerificationError():
            return "its certificate is not trusted. Name its authority's file in SSL_CERT_FILE."
        case smtplib.SMTPRecipientsRefused():
            return f"it refused the address, with the code {next(iter(error.recipients.values()))[0]}."
        case smtplib.SMTPResponseException():
            return f"it answered with the code {error.smtp_code}."
    return f"{str(error).rstrip('.')}. Check report.smtp.host, port and security."
