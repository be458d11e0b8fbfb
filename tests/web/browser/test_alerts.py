import csv
import re

import pytest
from playwright.sync_api import expect

from monitor.posts.post import Deletion


def test_an_alert_appears_live_with_its_evidence_and_each_views_score(visit, daemon):
    page = visit("alerts?term=leukemia")
    expect(page.get_by_text("No alert matches")).to_be_visible()
    daemon.post("😢😢 My mom was diagnosed with leukemia")
    expect(page.locator(".alert mark.keyword")).to_have_js_property("textContent", "leukemia")
    (raised,) = daemon.wait_for(lambda: [a for a in daemon.printed() if "leukemia" in a["post"]["text"]])
    assert page.locator(".alert mark").all_text_contents() == [each["text"] for each in raised["evidence"]]
    page.get_by_role("button", name="Details").click()
    expect(page.locator(".alert dt")).to_have_text(["person", "disease", "whole post"])
    for shown, score in zip(
        page.locator(".alert dd").all_inner_texts(), raised["views"].values(), strict=True
    ):
        assert abs(float(shown) - score) < 0.0051


def test_markup_in_a_post_stays_text(visit, daemon):
    text = (
        "My dad has shingles <img src=x onerror=alert(1)></p><script>alert(1)</script> &amp; \u202eit hurts"
    )
    daemon.post(text, source="<b>bold</b>", url="javascript:alert(1)")
    page = visit("alerts?term=shingles")
    expect(page.locator(".alert .post")).to_have_js_property("textContent", text)
    expect(page.locator(".alert .source")).to_have_text("<b>bold</b>")
    expect(page.locator("main img, main script, main b, main a[href^=javascript]")).to_have_count(0)


def test_alerts_name_their_language_and_can_be_narrowed_to_it(visit, daemon):
    daemon.post("My cousin has hepatitis")
    daemon.post("Mi sobrino tiene hepatitis y está en cama")
    page = visit("alerts?term=hepatitis")
    expect(page.locator(".post[lang=en][dir=auto], .post[lang=es][dir=auto]")).to_have_count(2)
    expect(page.get_by_label("Language").locator("option")).to_have_text(["Any", "English", "Spanish"])
    page.get_by_label("Language").select_option("Spanish")
    expect(page.locator(".alert")).to_have_text([re.compile("in Spanish.*Mi sobrino")])
    assert page.url.endswith("term=hepatitis&language=es")


def test_one_language_needs_no_filter(visit):
    draw = """async (languages) => {
        const { filterForm } = await import("./static/filters.js");
        return filterForm([{ languages }], {}).textContent.includes("Language");
    }"""
    assert [visit("try").evaluate(draw, each) for each in (["es"], ["es", "id"])] == [False, True]


def test_the_filters_narrow_the_list_and_its_export_and_survive_a_reload(visit, daemon):
    daemon.post("My sister has asthma, says our Zebra doctor")
    daemon.post("My brother has asthma too")
    page = visit("alerts")
    page.get_by_label("Term").fill("Asthma")
    expect(page.locator(".alert")).to_have_count(2)
    page.get_by_label("Words").fill("zebra sister")
    expect(page.locator(".alert .post")).to_have_text([re.compile("sister")])
    page.reload()
    expect(page.locator(".alert .post")).to_have_text([re.compile("sister")])
    page.get_by_role("button", name="Export").click()
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save").click()
    (row,) = csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines())
    assert (saved.value.suggested_filename, row["status"]) == ("alerts.csv", "new") and "Zebra" in row["text"]
    page.get_by_label("Serious only").check()
    expect(page.get_by_text("No alert matches")).to_be_visible()
    page.get_by_role("radio", name="Illness").check()
    expect(page).to_have_url(re.compile(r"#alerts\?task=phm&text=zebra\+sister&term=Asthma&serious=1"))


def test_enter_leads_from_a_search_back_to_the_lists_keys(visit, daemon):
    daemon.post("My nephew has mumps")
    page = visit("alerts")
    expect(page.get_by_label("Words")).to_be_visible()
    page.keyboard.type("/nephew has mumps\n")
    expect(page.locator(".alert")).to_have_count(1)
    page.keyboard.press("j")
    expect(page.locator(".alert")).to_be_focused()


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


def test_the_row_under_the_pointer_stays_there_while_alerts_come_and_go(visit, daemon):
    daemon.post("My niece has malaria")
    doomed = daemon.post("My uncle has malaria")
    page = visit("alerts?term=malaria")
    expect(page.locator(".alert")).to_have_count(2)
    niece = page.locator(".alert", has_text="niece")
    niece.hover()
    pointed = niece.bounding_box()
    daemon.post("My cousin has malaria")
    daemon.process.stdin.write(Deletion(doomed["id"], doomed["author"], None).to_json() + b"\n")
    daemon.process.stdin.flush()
    expect(page.get_by_role("button", name="Show 1 new alert")).to_be_visible()
    expect(page.locator(".alert .post")).to_have_text(["My niece has malaria"])
    assert niece.bounding_box() == pytest.approx(pointed, abs=1)
    page.keyboard.press("n")
    expect(page.locator(".alert .post")).to_contain_text(["cousin", "niece"])


def test_a_long_list_comes_in_pages_takes_few_tabs_and_is_as_it_was_after_back(visit, daemon):
    for number in range(55):
        daemon.post(f"My wife has pneumonia, day {number}", author="one and the same")
    page = visit("alerts?term=pneumonia")
    expect(page.locator(".alert").first).to_contain_text("day 54")
    expect(page.locator(".alert")).to_have_count(50)
    page.get_by_role("button", name="Show older alerts").click()
    expect(page.locator(".alert")).to_have_count(55)
    expect(page.get_by_role("button", name="Show older alerts")).to_be_hidden()

    for _ in range(12):
        page.keyboard.press("Tab")
    expect(page.locator(".alerts :focus")).to_have_count(0)

    link = page.locator(".alert").nth(52).get_by_role("link", name="pneumonia")
    link.scroll_into_view_if_needed()
    daemon.post("My wife has pneumonia again")
    expect(page.get_by_role("button", name="Show 1 new alert")).to_be_in_viewport()
    left = link.bounding_box()
    link.click()
    expect(page.get_by_role("heading", name="Trends")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Term")).to_have_value("pneumonia")
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == pytest.approx(left, abs=1)


def test_a_wrong_value_in_the_address_gets_a_sentence(visit):
    expect(visit("alerts?start=soon").locator(".problem")).to_have_text(
        "The value of “start” cannot be used. Correct it, or leave it out."
    )
