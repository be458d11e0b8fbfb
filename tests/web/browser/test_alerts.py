import re

from playwright.sync_api import expect

from monitor.detection.model import Model
from monitor.detection.task import STARTERS, load_task
from monitor.posts.post import Deletion
from monitor.retraining.stores import open_stores
from monitor.settings import load_settings


def test_an_alert_appears_live_with_its_evidence_and_each_views_score(visit, daemon):
    page = visit("alerts?term=leukemia")
    expect(page.get_by_text("No alert matches")).to_be_visible()
    daemon.post("😢😢 My mom was diagnosed with leukemia")
    expect(page.locator(".alert mark.keyword")).to_have_js_property("textContent", "leukemia")
    (raised,) = daemon.wait_for(lambda: [a for a in daemon.printed() if "leukemia" in a["post"]["text"]])
    assert page.locator(".alert mark").all_text_contents() == [each["text"] for each in raised["evidence"]]
    expect(page.locator(".alert dt")).to_have_text(["person", "disease", "whole post"])
    for shown, score in zip(
        page.locator(".alert dd").all_inner_texts(), raised["views"].values(), strict=True
    ):
        assert abs(float(shown) - score) < 0.0051


def test_markup_in_a_post_stays_text(visit, daemon):
    text = (
        "My dad has shingles <img src=x onerror=alert(1)></p><script>alert(1)</script> &amp; \u202eit hurts"
    )
    daemon.post(text, source="<b>bold</b>")
    page = visit("alerts?term=shingles")
    expect(page.locator(".alert .post")).to_have_js_property("textContent", text)
    expect(page.locator(".alert .source")).to_have_text("<b>bold</b>")
    expect(page.locator("main img, main script, main b")).to_have_count(0)


def test_the_filters_narrow_the_list_and_survive_a_reload(visit, daemon):
    daemon.post("My sister has asthma, says our Zebra doctor")
    daemon.post("My brother has asthma too")
    page = visit("alerts")
    page.get_by_label("Term").fill("Asthma")
    expect(page.locator(".alert")).to_have_count(2)
    page.get_by_label("Text").fill("zebra")
    expect(page.locator(".alert .post")).to_have_text([re.compile("sister")])
    page.reload()
    expect(page.locator(".alert .post")).to_have_text([re.compile("sister")])
    page.get_by_role("radio", name="Disaster casualties").check()
    expect(page.get_by_text("No alert matches")).to_be_visible()


def test_enter_leads_from_a_search_back_to_the_lists_keys(visit, daemon):
    daemon.post("My nephew has mumps")
    page = visit("alerts")
    expect(page.get_by_label("Text")).to_be_visible()
    page.keyboard.type("/nephew has mumps\n")
    expect(page.locator(".alert")).to_have_count(1)
    page.keyboard.press("j")
    expect(page.locator(".alert")).to_be_focused()


def test_a_harm_is_found_under_the_hazard_that_it_counts_for_and_leads_to_its_trend(visit, daemon):
    with open_stores(load_settings(state=daemon.state), [load_task("crisis")]) as stores:
        # The first starter takes the harm for its evidence, and so do the models that were trained on it.
        stores.versions.release(Model.from_bytes((STARTERS / "1.0" / "crisis.safetensors").read_bytes()))
        daemon.wait_for(lambda: daemon.metric("monitor_model_version", task="crisis") == 1)
        post = daemon.post("Tsunami in the north has killed more than 900, aid agency says")
        (raised,) = daemon.wait_for(lambda: [a for a in daemon.printed() if a["post"]["id"] == post["id"]])
        stores.versions.rollback("crisis")
        stores.versions.resume("crisis")
    assert [each["term"] for each in raised["evidence"] if "term" in each] == ["casualties"]
    page = visit("alerts?term=Tsunami")
    page.locator(".alert").get_by_role("link", name="tsunami").click()
    expect(page.locator(".behind .alert .post")).to_have_text([post["text"]])


def test_an_alert_is_marked_wrong_by_keyboard_and_the_mark_can_be_undone(visit, daemon):
    daemon.post("My aunt was diagnosed with lupus")
    page = visit("alerts?term=lupus")

    def labels():
        return page.request.get(f"{daemon.url}/api/models?task=phm").json()["labels"]

    expect(page.locator(".alert")).to_have_count(1)
    before = labels()
    page.keyboard.type("jw")
    expect(page.locator(".alert.wrong")).to_have_count(1)
    assert labels() == before + 1
    page.reload()
    page.get_by_role("button", name="Undo mark").click()
    expect(page.get_by_role("button", name="Mark wrong")).to_be_visible()
    assert labels() == before


def test_a_list_being_read_holds_new_alerts_back_but_drops_a_deleted_one(visit, daemon):
    doomed = daemon.post("My uncle has malaria")
    daemon.post("My niece has malaria")
    page = visit("alerts?term=malaria")
    expect(page.locator(".alert")).to_have_count(2)
    page.keyboard.press("j")
    daemon.post("My cousin has malaria")
    daemon.process.stdin.write(Deletion(doomed["id"], doomed["author"], None).to_json() + b"\n")
    daemon.process.stdin.flush()
    expect(page.get_by_role("button", name="Show 1 new alert")).to_be_visible()
    expect(page.locator(".alert .post")).to_have_text(["My niece has malaria"])
    page.keyboard.press("n")
    expect(page.locator(".alert .post")).to_contain_text(["cousin", "niece"])


def test_older_alerts_come_a_page_at_a_time(visit, daemon):
    for number in range(55):
        daemon.post(f"My wife has pneumonia, day {number}", author="one and the same")
    page = visit("alerts?term=pneumonia")
    expect(page.locator(".alert").first).to_contain_text("day 54")
    expect(page.locator(".alert")).to_have_count(50)
    page.get_by_role("button", name="Show older alerts").click()
    expect(page.locator(".alert")).to_have_count(55)
    expect(page.get_by_role("button", name="Show older alerts")).to_be_hidden()
