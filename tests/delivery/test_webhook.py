import pytest
from structlog.testing import capture_logs

from monitor.delivery.slack import Slack
from monitor.delivery.webhook import Webhook
from monitor.errors import UserError
from tests.delivery.samples import SIGNAL, alert, event, retraction


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("monitor.delivery.webhook.time.sleep", lambda s: taken.append(s) if s else None)
    return taken


def test_a_passing_failure_is_retried_after_the_time_asked_for(receiver, pauses):
    receiver.answers += [None, (503, {}), (429, {"Retry-After": "90"})]
    sent = alert(1)
    with capture_logs() as logs:
        Webhook(receiver.url).send(event(sent))
    assert pauses == [0.5, 1, 90]
    assert receiver.bodies == [{"type": "alert"} | sent]
    assert len({request.headers["Idempotency-Key"] for request in receiver.requests}) == 1
    assert "s3cret" not in str(logs)


@pytest.mark.parametrize("status", [302, 307, 400, 403, 404])
def test_a_refusal_or_redirect_is_an_error_that_hides_the_url(receiver, status):
    receiver.answers.append((status, {"Location": receiver.url}))
    with pytest.raises(UserError, match=str(status)) as caught:
        Webhook(receiver.url).send(event(alert(1)))
    assert len(receiver.requests) == 1 and "s3cret" not in str(caught.value)


def test_only_a_refusal_of_the_body_can_be_skipped(receiver):
    receiver.answers += [(413, {}), (404, {})]
    webhook = Webhook(receiver.url, skip_refused=True)
    webhook.send(event(alert(1)))
    with pytest.raises(UserError, match="404"):
        webhook.send(event(alert(2)))


@pytest.mark.parametrize(
    "url", ["", "s3cret", "file:///s3cret", "http://127.0.0.1:x/s3cret", "http://[s3cret"]
)
def test_a_wrong_url_is_refused_without_being_shown(url):
    with pytest.raises(UserError, match="not valid") as caught:
        Webhook(url)
    assert "s3cret" not in str(caught.value)


def test_a_login_in_the_url_becomes_basic_authentication(receiver):
    Webhook(receiver.url.replace("//", "//ann:p%40ss@")).send(event(alert(1)))
    assert receiver.requests[0].headers["Authorization"] == "Basic YW5uOnBAc3M="


def test_a_post_mentions_nobody_on_slack(receiver):
    Slack(receiver.url).send(event(alert(1, "flu <!channel> & <@U1>", term="<!here>")))
    (body,) = receiver.bodies
    assert "flu &lt;!channel&gt; &amp; &lt;@U1&gt;" in body["text"]
    assert "<" not in body["text"] and body["mrkdwn"] is False


def test_slack_gets_signals_and_retractions_with_a_pause_between(receiver, pauses, monkeypatch):
    monkeypatch.setattr("monitor.delivery.webhook.time.monotonic", lambda: 100.0)
    slack = Slack(receiver.url)
    slack.send(event(SIGNAL, "signals"))
    slack.send(event(retraction(alert(1)), "retractions"))
    assert "31 reports of flu" in receiver.bodies[0]["text"] and alert(1)["id"] in receiver.bodies[1]["text"]
    assert pauses == [1]


def test_slack_is_told_that_a_drug_with_a_reaction_is_no_proof(receiver):
    pair = SIGNAL | {"kind": "pair", "term": "lisinopril", "reaction": "cough"}
    Slack(receiver.url).send(event(pair, "signals"))
    (body,) = receiver.bodies
    assert "cough with lisinopril" in body["text"] and "a lead and not proof" in body["text"]
