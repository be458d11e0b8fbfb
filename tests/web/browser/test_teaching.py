import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from playwright.sync_api import expect

from monitor.detection.model import Model
from monitor.detection.task import STARTERS, load_task
from monitor.misses.stored import StoredSurveys
from monitor.misses.survey import Miss, Survey
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.retraining.stores import open_stores
from monitor.retraining.versions import LABELS_AFTER_ROLLBACK
from monitor.settings import load_settings
from monitor.store.state import State
from tests.retraining.teaching import lessons


def stores_of(daemon, task):
    return open_stores(load_settings(state=daemon.state), [load_task(task)])


def stored(daemon, task):
    with stores_of(daemon, task) as stores:
        return {lesson.label.post.text: lesson.label.label for lesson in stores.labels.of(task)}


def test_posts_are_labelled_once_each_and_the_last_step_can_be_undone(visit, daemon):
    page = visit("review?task=crisis")
    nothing = page.get_by_text("Nothing to review just now")
    # The daemon is shared, so other tests' posts may be waiting.
    while not nothing.is_visible():
        page.keyboard.press("s")
        expect(nothing.or_(page.locator(".stage .post"))).to_be_visible()
    for text in ("Flood warning", "A tornado drill at school", "Wildfire smoke", "A tsunami of email"):
        daemon.post(text)
    post, shown = page.locator(".stage .post"), []
    for key in (None, "n", "n", "s"):
        expect(post.locator("mark.keyword")).to_be_visible()
        shown.append(post.text_content())
        page.keyboard.press(key) if key else page.get_by_role("button", name="No", exact=True).dblclick()
    for text in shown[:1:-1]:
        page.keyboard.press("u")
        expect(post).to_have_text(text)
    daemon.wait_for(lambda: stored(daemon, "crisis") == dict.fromkeys(shown[:2], "none"))
    assert len(set(shown)) == 4


def test_an_answer_that_does_not_reach_the_worker_is_shown_as_unsaved_and_sent_later(visit, daemon):
    page = visit("review?task=phm")
    text = page.locator(".stage .post").text_content()
    page.route("**/api/labels", lambda route: route.abort())
    page.keyboard.press("1")
    expect(page.get_by_text("Not saved yet: 1 change")).to_be_visible()
    expect(page.locator(".answers .badge")).to_have_text("Unsaved")
    page.unroute_all()
    expect(page.locator(".answers .badge")).to_have_count(0)
    assert stored(daemon, "phm")[text] == "health_mention"
    page.keyboard.press("u")
    daemon.wait_for(lambda: text not in stored(daemon, "phm"))


def test_a_doubted_label_is_shown_again_and_can_be_found_corrected_and_brought_back(visit, daemon):
    wrong, right = "Ibuprofen gave me a terrible rash all over", "Ibuprofen is on sale this week"
    given = [Lesson("adr", Label(Post(text, text), "none")) for text in (wrong, right)]
    with stores_of(daemon, "adr") as stores:
        stores.labels.submit(given)
        page = visit("review?task=adr")
        expect(page.locator(".stage")).to_contain_text(re.compile(f"strongly doubts.*{wrong}"))
        page.get_by_role("link", name="Labels").click()
        page.get_by_label("Words").fill("RASH ibu")
        row = page.locator(".label")
        expect(row).to_have_text([re.compile(f"Doubted.*{wrong}")])
        row.get_by_role("button", name="Yes").click()
        expect(row).not_to_contain_text("Doubted")
        assert stored(daemon, "adr")[wrong] == "adverse_reaction"
        page.keyboard.press("u")
        expect(row).to_contain_text("Doubted")
        assert stored(daemon, "adr")[wrong] == "none"
        stores.withdraw(given)


def test_a_suggested_keyword_is_accepted_with_one_key_and_then_raises_alerts(visit, daemon):
    misses = [Miss("zorbitis", "disease", who, f"{who} has zorbitis <b>") for who in ("My son", "Our aunt")]
    surveys = StoredSurveys(load_settings(), State(daemon.state))
    with ThreadPoolExecutor() as apart:  # Playwright has this thread's event loop.
        apart.submit(asyncio.run, surveys.receive([Survey("phm", 500, 50, 7, misses).record()])).result()
    page = visit("misses?task=phm")
    expect(page.locator(".suggestion").first).to_contain_text(re.compile("about 20 in all.*zorbitis <b>"))
    page.keyboard.press("a")
    expect(page.locator(".rulings")).to_contain_text("zorbitis")
    daemon.post("My niece was diagnosed with zorbitis")
    expect(visit("alerts?text=niece+zorbitis").locator(".post mark.keyword")).to_have_text("zorbitis")


def test_a_reviewer_who_is_ahead_of_the_worker_is_not_told_that_nothing_is_left(visit):
    page = visit("review?task=phm")
    expect(page.locator(".stage .post")).to_be_visible()
    page.route("**/api/review", lambda route: route.abort())
    while page.locator(".stage .post").count():
        page.keyboard.press("s")
    expect(page.locator(".stage")).to_have_text("Choosing posts…")


def test_a_worse_version_says_so_and_is_rolled_back_after_a_question(visit, daemon):
    with stores_of(daemon, "adr") as stores:
        model = Model.from_bytes((STARTERS / "adr.safetensors").read_bytes())
        figures = {"posts": 80, "against": "adr-0", "f1": {"candidate": 0.41, "serving": 0.6}}
        assessment = {"verdict": "worse", "sentence": "It is worse."} | figures
        stores.versions.release(replace(model, card={**model.card, "assessment": assessment}))
    daemon.wait_for(lambda: daemon.metric("monitor_model_version", task="adr") == 1)
    page = visit("models?task=adr")
    expect(page.locator(".version").first).to_have_text(re.compile("Worse.*On 80 posts.*F10.4100.600"))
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
        expect(page.get_by_text("After a rollback, rounds wait")).to_be_visible()
        stores.labels.submit(added := lessons(0, LABELS_AFTER_ROLLBACK))
        expect(page.get_by_role("button", name="Pin this model")).to_be_visible()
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
