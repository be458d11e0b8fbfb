"""The server under test always listens on loopback, whatever `host` its settings name."""

import asyncio

import pytest
from aiohttp.test_utils import TestClient, TestServer

from monitor.privacy.authors import Authors
from monitor.retraining.learner import Learner
from monitor.retraining.stores import Stores
from monitor.settings import load_settings
from monitor.store.state import State
from monitor.web.page import make_page
from tests.daemon.scripted import ScriptedDetector

TOKEN = "correct-horse-battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PUBLIC = {"host": "0.0.0.0", "web": {"token": TOKEN}}


@pytest.fixture
def ask(tmp_path):
    """Sends one request to each of the targets, such as "GET /", or else to every route of the API."""

    def ask(*targets, settings=None, **options):
        settings = load_settings(state=tmp_path, **settings or {})
        state, detector = State(tmp_path), ScriptedDetector()
        page = make_page(state, Learner(Stores(settings, detector.tasks, state, Authors(settings)), detector))
        routes = [(route.method, route.resource.canonical) for route in page.router.routes()]
        requests = [target.split() for target in targets] or [r for r in routes if r[1].startswith("/api/")]

        async def send():
            async with TestClient(TestServer(page)) as client:
                responses = []
                for method, path in requests:
                    responses.append(await client.request(method, path, **options))
                    responses[-1].message = await responses[-1].text()
                return responses

        return asyncio.run(send())

    return ask


def statuses(responses):
    return {response.status for response in responses}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8080", "127.0.0.1:9", "[::1]:8080", "[::1]"])
def test_on_loopback_its_own_names_need_no_token(ask, host):
    assert statuses(ask("GET /", "GET /api/alerts", headers={"Host": host})) == {200}


@pytest.mark.parametrize(
    "host", ["a.example", "localhost.example:80", "127.0.0.1.example", "localhost:1@a", ""]
)
def test_a_name_rebound_to_loopback_is_refused(ask, host):
    assert statuses(ask(headers={"Host": host}) + ask("GET /", headers={"Host": host})) == {403}


@pytest.mark.parametrize("settings", [{}, PUBLIC])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://a.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_is_refused_on_every_route(ask, settings, headers):
    assert statuses(ask(settings=settings, headers=headers | BEARER, json={})) == {403}


def test_a_link_from_another_site_opens_the_page_but_a_frame_does_not(ask):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert statuses(ask("GET /", headers=link)) == {200}
    assert statuses(ask("GET /", headers=link | {"Sec-Fetch-Dest": "iframe"})) == {403}


def test_every_answer_has_the_policy_and_none_allows_another_origin(ask):
    for response in ask("GET /", "GET /static/main.js", "GET /missing", "OPTIONS /api/labels"):
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert not [name for name in response.headers if name.lower().startswith("access-control")]


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data"])
def test_what_a_form_can_send_is_refused(ask, kind):
    body = b'{"task": "phm", "action": "pin"}'
    assert statuses(ask("POST /api/models", data=body, headers={"Content-Type": kind})) == {415}


def test_beyond_loopback_with_no_token_the_refusal_names_the_setting(ask):
    public = {"host": "0.0.0.0"}
    for response in ask(settings=public) + ask("GET /", "GET /static/main.js", settings=public):
        assert response.status == 403
        assert "web.token" in response.message or response.method == "HEAD"


@pytest.mark.parametrize("settings", [PUBLIC, {"web": {"token": TOKEN}}])
@pytest.mark.parametrize("given", ["", "Bearer", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer fièvre"])
def test_once_set_the_token_is_needed_on_every_route(ask, settings, given):
    options = {"settings": settings, "headers": {"Authorization": given}}
    assert statuses(ask(**options) + ask("GET /", **options)) == {401}


def test_the_token_admits_under_any_name(ask):
    headers = BEARER | {"Host": "monitor.example", "Origin": "https://monitor.example"}
    assert statuses(ask("GET /", "GET /api/alerts", settings=PUBLIC, headers=headers)) == {200}


def test_a_path_that_climbs_out_of_the_assets_gets_nothing(ask):
    climbs = ["GET /static/..%2fguard.py", "GET /static/..%2f..%2fapi/alerts", "GET /static/"]
    assert statuses(ask(*climbs, settings=PUBLIC)) <= {401, 403, 404}


@pytest.mark.parametrize(
    ("target", "body", "status", "cause"),
    [
        ("POST /api/try", b"{", 400, "Invalid JSON"),
        ("POST /api/try", b"[" * 100_000, 400, "Invalid JSON"),
        ("POST /api/try", b'{"text": "\\ud800"}', 400, "Invalid JSON"),
        ("POST /api/try", b'{"text": "%s"}' % (b"a" * 30_001), 400, "at most 30000 characters"),
        ("POST /api/try", b" " * (2**20 + 1), 413, "1048576"),
        ("GET /api/stories?status=done", b"", 400, "“status” must be 'new', 'seen',"),
        ("POST /api/triage", b'{"subjects": ["phm/gone"], "status": "seen"}', 400, "no longer stored"),
        ("POST /api/labels", b"{}", 400, "needs a task, a label and a post"),
        ("POST /api/labels", b'{"alert": "gone"}', 400, "no longer stored"),
        ("POST /api/models", b'{"task": "../phm", "action": "pin"}', 400, "Its tasks are phm"),
        ("POST /api/models", b'{"task": "phm", "action": "rollback"}', 400, "nothing to roll back to"),
        ("GET /api/alerts?before=99999999999999999999", b"", 400, "before"),
        ("GET /api/trends?span=years", b"", 400, "span"),
    ],
    ids=lambda value: value[:20] if isinstance(value, bytes) else None,
)
def test_a_wrong_request_is_told_its_cause(ask, target, body, status, cause):
    (response,) = ask(target, data=body, headers={"Content-Type": "application/json"})
    assert (response.status, response.content_type) == (status, "text/plain")
    assert cause in response.message
