"""The daily report, to a real mail server and a webhook on loopback."""

import email
import email.policy
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from structlog.testing import capture_logs

from monitor.errors import UserError
from monitor.reporting import daily, ledger
from monitor.reporting.daily import Daily
from monitor.reporting.ledger import Ledger
from monitor.reporting.scope import Day
from monitor.settings import load_settings
from tests.reporting.world import DAY, HOUR, LAST, START

MIDNIGHT = START.timestamp() + (LAST + 1) * DAY
SENDER = "Health Watch <watch@example.org>"


@pytest.fixture
def mail_server(tmp_path, monkeypatch):
    """Starts one that needs a login, and refuses the addresses in `refusing`."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    monkeypatch.setattr(socket, "getfqdn", lambda *_: "localhost")
    own, running = SimpleNamespace(messages=[], refusing=set()), []

    class Handler:
        async def handle_RCPT(self, server, session, envelope, address, options):
            envelope.rcpt_tos.append(address)
            return "451 Try later" if address in own.refusing or not session.authenticated else "250 OK"

        async def handle_DATA(self, server, session, envelope):
            own.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    def start(security="starttls"):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        tls = (
            {"ssl_context": context, "auth_require_tls": False}
            if security == "tls"
            else {"tls_context": context}
        )
        check = {
            "authenticator": lambda *given: AuthResult(success=given[-1].password == b"s3cret", handled=False)
        }
        running.append(Controller(Handler(), "127.0.0.1", port, ready_timeout=30, **tls, **check))
        running[-1].start()
        login = {"username": "watch", "password": "s3cret", "sender": SENDER}
        own.smtp = {"host": "127.0.0.1", "port": port, "security": security, **login}
        return own

    yield start
    for each in running:
        each.stop()


@pytest.fixture
def clock(monkeypatch):
    """It stands at seven on the morning after the world's last day."""
    own = SimpleNamespace(now=MIDNIGHT + 7 * HOUR, time_ns=time.time_ns)
    own.time = lambda: own.now
    for module in (daily, ledger):
        monkeypatch.setattr(module, "time", own)
    return own


@pytest.fixture
def worker(world, tmp_path):
    """Each call is as after a restart."""

    def start(rules, smtp=None, base=None, **more):
        settings = load_settings(report={"rules": rules, "smtp": smtp or {}}, state=tmp_path, **more)
        if base:
            settings = base.model_copy(update={"report": settings.report})
        return Daily(settings, world.tasks, world.state)

    return start


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_mail_has_the_headlines_and_its_rules_report(worker, mail_server, security):
    server = mail_server(security)
    rule = {
        "name": "Grippe à\nDenver",
        "to": '"Lee, Ann" <ann@example.org>',
        "place": "Colorado",
        "term": "flu",
    }
    assert worker([rule], server.smtp).send_now(Day.at(MIDNIGHT - 1, load_settings().time_zone)) == 0
    (message,) = server.messages
    assert message["Subject"].startswith("Grippe à Denver, 14 Mar 2025: flu up")
    assert (message["From"], message["To"]) == (SENDER, '"Lee, Ann" <ann@example.org>')
    for body in ("plain", "html"):
        assert "40 reports in a day" in message.get_body([body]).get_content()
    (attached,) = message.iter_attachments()
    assert attached.get_filename() == "report-2025-03-14.html"
    assert "<svg" in attached.get_content() and "Napa" not in attached.get_content()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"password": "guess"}, "refused the login"),
        ({"security": "tls"}, "port and security"),
        ({}, "not trusted"),
    ],
)
def test_a_failure_names_its_cause_and_no_secret(worker, mail_server, monkeypatch, wrong, cause):
    server = mail_server()
    if not wrong:
        monkeypatch.delenv("SSL_CERT_FILE")
    with capture_logs() as logs:
        assert worker([{"to": "a@example.org"}], server.smtp | wrong).send_now(Day.at(0, None)) == 1
    assert cause in logs[-1]["cause"] and not server.messages
    assert not any(secret in str(logs) for secret in ("guess", "s3cret", "a@example"))


def test_each_recipient_gets_each_day_once_across_failures_and_restarts(
    worker, mail_server, receiver, clock, monkeypatch
):
    monkeypatch.setattr(daily, "BACKLOG_SECONDS", 0)
    server, receiver.answers = mail_server(), [(503, {})]
    server.refusing = {"b@example.org"}
    rules = [{"to": "a@example.org; b@example.org", "webhook": receiver.url, "task": "adr"}]
    running = worker(rules, server.smtp)

    def after(seconds, restarted=False):
        clock.now += seconds
        (worker(rules, server.smtp) if restarted else running).send_due()
        return "".join(each["To"][0] for each in server.messages), [each["day"] for each in receiver.bodies]

    assert after(-1) == ("", [])
    assert after(1) == ("a", [])
    server.refusing = set()
    assert after(5) == ("a", [])
    assert after(daily.RETRY_SECONDS) == after(HOUR) == after(1, restarted=True) == ("ab", ["2025-03-14"])
    assert after(DAY, restarted=True) == ("abab", ["2025-03-14", "2025-03-15"])
    assert len({each.headers["Idempotency-Key"] for each in receiver.requests[:2]}) == 1
    assert "Warfarin" in receiver.bodies[0]["html"] and "Warfarin" not in receiver.bodies[0]["text"]


def test_it_goes_at_the_local_hour_and_waits_a_while_for_the_days_last_posts(worker, receiver, clock):
    running = worker([{"webhook": receiver.url, "task": "adr"}], time_zone="America/Denver")
    running.send_due()
    clock.now += 6 * HOUR
    worker([{"webhook": receiver.url, "task": "adr"}], time_zone="America/Denver").send_due()
    assert not receiver.bodies
    running.send_due()
    assert [body["day"] for body in receiver.bodies] == ["2025-03-14"]


def test_a_claim_of_a_worker_that_died_runs_out(tmp_path, clock):
    dead, alive = (Ledger(load_settings(state=tmp_path)) for _ in range(2))
    assert (dead.claim("day"), alive.claim("day")) == ("mine", "taken")
    clock.now += ledger.CLAIM_SECONDS + 1
    assert alive.claim("day") == "mine"
    alive.settle("day", "sent")
    clock.now += DAY
    assert dead.claim("day") == "sent"


def test_workers_on_kafka_that_all_try_at_once_send_one_report(worker, receiver, topics, clock):
    workers = [worker([{"webhook": receiver.url, "task": "adr"}], base=topics.settings) for _ in range(4)]
    with ThreadPoolExecutor() as together:
        list(together.map(Daily.send_due, workers[:3]))
    clock.now += HOUR
    workers[3].send_due()
    assert len(receiver.bodies) == 1


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"rules": [{"to": "a@example.org"}]}, "needs smtp.host"),
        ({"rules": [{"task": "phm"}]}, "each rule needs"),
        ({"rules": [{"to": "a@example.org\r\nBcc: b@example.org"}]}, "expected a mail address"),
        ({"smtp": {"username": "a", "password": "b", "security": "none"}}, "only with security"),
        ({"at": "25:00"}, "report.at"),
    ],
)
def test_settings_that_could_never_work_are_refused(report, message):
    with pytest.raises(UserError, match=message):
        load_settings(report=report)
