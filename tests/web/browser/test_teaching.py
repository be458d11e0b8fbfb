import re

from playwright.sync_api import expect

from monitor.detection.model import Model
from monitor.detection.task import STARTERS, load_task
from monitor.retraining.stores import open_stores
from monitor.retraining.versions import LABELS_AFTER_ROLLBACK
from monitor.settings import load_settings
from tests.retraining.teaching import lessons


def stores_of(daemon, task):
    return open_stores(load_settings(state=daemon.state), [load_task(task)])


def test_posts_are_labelled_by_keyboard_and_the_last_label_can_be_undone(visit, daemon):
    page = visit("review?task=crisis")
    nothing = page.get_by_text("Nothing to review just now")
    # The daemon is shared, so other tests' posts may be waiting.
    while not nothing.is_visible():
        page.keyboard.press("s")
        expect(nothing.or_(page.locator(".stage .post"))).to_be_visible()
    for text in (
        "Two killed in the flood",
        "A tornado drill at school",
        "Wildfire smoke",
        "A tsunami of email",
    ):
        daemon.post(text)
    post, expected = page.locator(".stage .post"), {}
    for key, label in [("1", "casualty_report"), ("s", None), ("n", "none"), ("y", "casualty_report")]:
        expect(post.locator("mark.keyword")).to_be_visible()
        text = post.text_content()
        expected[text] = label
        page.keyboard.press(key)
    page.keyboard.press("u")
    expect(post).to_have_text(text)
    with stores_of(daemon, "crisis") as stores:
        stored = {lesson.label.post.text: lesson.label.label for lesson in stores.labels.of("crisis")}
    assert len(expected) == 4
    assert stored == {each: label for each, label in expected.items() if label and each != text}


def test_a_label_that_was_not_saved_says_so_and_its_post_comes_back(visit):
    page = visit("review?task=phm")
    text = page.locator(".stage .post").text_content()
    page.route("**/api/labels", lambda route: route.abort())
    page.keyboard.press("1")
    expect(page.get_by_text("Not saved")).to_be_visible()
    expect(page.locator(".stage .post")).to_have_text(text)


def test_a_reviewer_who_is_ahead_of_the_worker_is_not_told_that_nothing_is_left(visit):
    page = visit("review?task=phm")
    expect(page.locator(".stage .post")).to_be_visible()
    page.route("**/api/review", lambda route: route.abort())
    while page.locator(".stage .post").count():
        page.keyboard.press("s")
    expect(page.locator(".stage")).to_have_text("Choosing posts…")


def test_a_rollback_is_confirmed_first_and_changes_the_model_that_judges(visit, daemon):
    with stores_of(daemon, "adr") as stores:
        stores.versions.release(Model.from_bytes((STARTERS / "adr.safetensors").read_bytes()))
    daemon.wait_for(lambda: daemon.metric("monitor_model_version", task="adr") == 1)
    page = visit("models?task=adr")
    serving = page.locator(".version", has_text="Serving").get_by_role("heading")
    page.get_by_role("button", name="Roll back to adr-0").click()
    page.keyboard.press("Escape")
    expect(serving).to_have_text("adr-1")
    page.get_by_role("button", name="Roll back to adr-0").click()
    page.get_by_role("dialog").get_by_role("button", name="Roll back").click()
    expect(serving).to_have_text("adr-0")
    daemon.wait_for(lambda: daemon.metric("monitor_model_version", task="adr") == 0)
    page.get_by_role("button", name="Resume retraining").click()
    expect(page.get_by_role("button", name="Pin this model")).to_be_focused()


def test_the_wait_after_a_rollback_is_shown_only_until_the_labels_have_come(visit, daemon):
    with stores_of(daemon, "phm") as stores:
        stores.versions.rollback("phm", 0)
        page = visit("models?task=phm")
        expect(page.get_by_text("Promotions wait for new labels")).to_be_visible()
        stores.labels.submit(added := lessons(0, LABELS_AFTER_ROLLBACK))
        expect(page.get_by_text("only if it passes the gate")).to_be_visible()
        stores.withdraw(added)
        stores.versions.resume("phm")


def test_a_gate_decision_shows_its_reason_and_figures(visit, daemon):
    figures = {"candidate": 0.612, "serving": 0.75, "baseline": 0.7}
    decision = {"task": "intake", "at": "2026-01-05T10:00:00Z", "promoted": False, "model": "intake-0"}
    decision |= {"reason": "F1 fell.", "labels": 0, "f1": figures, "precision": figures}
    with stores_of(daemon, "intake") as stores:
        stores.versions.record(decision | {"alert_rate": {"candidate": 0.2, "serving": 0.1}})
    shown = visit("models?task=intake").locator(".decision")
    expect(shown).to_contain_text(re.compile(r"Kept intake-0.*F1 fell\."))
    expect(shown.locator("tbody tr").first.locator("td")).to_have_text(["0.612", "0.750", "0.700"])
