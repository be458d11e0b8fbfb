"""What all views share: layout, accessibility, sign-in, outages, and other sites."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.daemon.posts import sick, write_lines

TOKEN = "correct-horse-battery"
# Each view, with something that it shows once its data has come.
VIEWS = {
    "today?task=adr": ".alert",
    "alerts?term=gout": ".alert",
    "trends?task=phm&term=gout": ".behind .alert",
    "trends?show=map&place=US": ".map",
    "trends?show=reactions": ".note",
    "review": ".post",
    "labels": ".labels [role=status]",
    "misses": ".misses section > h2",
    "models": ".version",
    "try": ".example",
}
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def faults(page, *rules):
    options = {"runOnly": list(rules or WCAG_AA), "resultTypes": ["violations"]}
    found = page.evaluate("(options) => axe.run(options)", options)["violations"]
    return [(fault["id"], node["html"]) for fault in found for node in fault["nodes"]]


def test_every_view_fits_a_phone_and_passes_wcag_aa_in_light_and_dark(visit, daemon, page):
    daemon.post("My boss has gout " + "a" * 300, url="https://example.org/1")
    daemon.post("Sertraline gave me a seizure and I ended up in hospital in Denver")
    visit("try").evaluate(Axe().axe_script)
    for view, content in VIEWS.items():
        shown = visit(view).locator(f"main[data-view={view.split('?')[0]}] {content}").first
        expect(shown).to_be_visible()
        if content == ".alert":
            page.keyboard.type("joxe")
            expect(page.locator(".steps")).to_be_visible()
        elif view == "try":
            shown.click()
            expect(page.locator(".why").first).to_be_visible()
        page.emulate_media(color_scheme="light")
        page.set_viewport_size({"width": 1100, "height": 700})
        assert not faults(page), view
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 320, "height": 700})
        assert not faults(page, "color-contrast", "target-size", "scrollable-region-focusable"), view
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view


def test_the_tab_key_reaches_the_views_with_a_visible_focus(visit):
    page = visit("try")
    expect(page.get_by_label("Text")).to_be_visible()
    for _ in range(4):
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
