"""What all views share: layout, keyboard, sign-in, outages, and other workers and sites."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.daemon.posts import sick, write_lines

TOKEN = "correct-horse-battery"


def test_no_view_is_wider_than_a_phone(visit, daemon, page):
    daemon.post("My boss has gout " + "a" * 300)
    page.set_viewport_size({"width": 320, "height": 700})
    views = {
        "alerts?term=gout": ".alert",
        "trends": ".behind .alert",
        "review": ".post",
        "models": ".version",
    }
    for view, content in (views | {"try": ".example"}).items():
        expect(visit(view).locator(f"main[data-view={view.split('?')[0]}] {content}").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view


def test_the_tab_key_reaches_the_views_with_a_visible_focus(visit):
    page = visit("try")
    expect(page.get_by_label("Text")).to_be_visible()
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Trends")).to_have_css("outline-style", "solid")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Trends")).to_be_visible()
    expect(page.locator("main")).to_be_focused()


def test_signing_in_opens_the_page_and_the_token_is_in_no_log(page, monitor):
    worker = monitor(
        "run", "--input", "-", "--stay", env={"MONITOR_WEB__TOKEN": TOKEN, "MONITOR_LOG__LEVEL": "debug"}
    ).ready()
    assert [worker.get(path)[0] for path in ("/", "/metrics", "/healthz", "/readyz")] == [401, 200, 200, 200]
    page.goto(worker.url)
    page.get_by_label("Token").fill("a-wrong-guess")
    page.keyboard.press("Enter")
    expect(page.get_by_text("not this worker's token")).to_be_visible()
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No alerts yet")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert TOKEN not in worker.stop().stderr


def test_an_outage_is_shown_and_the_page_recovers_by_itself(page, monitor, tmp_path):
    worker = monitor("run", "--input", "-", "--stay").ready()
    page.goto(worker.url)
    expect(page.get_by_text("No alerts yet")).to_be_visible()
    worker.kill()
    expect(page.locator("#status")).to_have_text("Disconnected")
    expect(page.get_by_text("may be out of date")).to_be_visible()
    posts = write_lines(tmp_path / "posts.jsonl", sick([1]))
    monitor("run", "--stay", "--input", posts, "--port", worker.url.rpartition(":")[2])
    expect(page.locator(".alert .post")).to_have_text("I have the flu, day 1")
    expect(page.get_by_text("may be out of date")).to_be_hidden()


def test_a_page_of_another_origin_can_neither_read_nor_change_anything(page, daemon, tmp_path):
    attempt = """async ([url, body]) => {
        const outcome = (promise) => promise.then((response) => response.text(), () => "");
        const headers = { "Content-Type": "application/json" };
        return Promise.all([
            outcome(fetch(`${url}/api/alerts`)),
            outcome(fetch(`${url}/api/models`, { method: "POST", body, headers })),
            outcome(fetch(`${url}/api/models`, { method: "POST", body, headers, mode: "no-cors" })),
        ]);
    }"""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        read = page.evaluate(attempt, [daemon.url, json.dumps({"task": "phm", "action": "pin"})])
        other.shutdown()
    assert read == ["", "", ""]
    assert json.loads(daemon.get("/api/models?task=phm")[1])["pinned"] is False


def test_each_workers_page_shows_the_alerts_of_both(page, apache_kafka, topics, monitor, tmp_path):
    first = monitor("run", env=topics.env | {"MONITOR_STATE": tmp_path / "first"}).ready()
    topics.send(sick([1, 2]))
    first.wait_for(lambda: first.metric("monitor_alerts_total") == 2 and not topics.uncommitted())
    second = monitor("run", env=topics.env | {"MONITOR_STATE": tmp_path / "second"}).ready()
    page.goto(second.url)
    expect(page.locator(".alert")).to_have_count(2)
    assert second.metric("monitor_alerts_total") == 0
    topics.send(sick([3, 4]))  # One on each partition, and so for each worker.
    second.wait_for(lambda: second.metric("monitor_alerts_total") == 1)
    for worker in (second, first):
        page.goto(worker.url)
        expect(page.locator(".alert")).to_have_count(4)
