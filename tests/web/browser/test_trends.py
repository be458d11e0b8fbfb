import csv
import re

import pytest
from playwright.sync_api import expect

from tests.web.browser.conftest import DAY, iso


@pytest.fixture(scope="module")
def typhoid(daemon):
    """Reports on the last day: three from Colorado, one from Texas, one from Kenya and five from nowhere."""
    places = [{"region": "US-CO"}] * 3 + [{"region": "US-TX"}, {"country": "KE"}] + [{}] * 5
    names = ["son", "daughter", "wife", "brother", "sister", "dad", "mum", "aunt", "uncle", "nephew"]
    for name, place in zip(names, places, strict=True):
        daemon.post(f"My {name} has typhoid", **place)


def altered(page, route, change):
    """The worker's answers on this route pass through `change`."""
    pattern = re.compile(rf"/api/{route}\?")
    page.route(pattern, lambda asked: asked.fulfill(json=change(asked.fetch().json())))


def test_a_signal_leads_to_its_trend_and_the_posts_behind_it(visit):
    page = visit("trends")
    page.get_by_role("link", name=re.compile("Rise measles.*; now 20")).click()
    expect(page.locator(".readout")).to_contain_text(re.compile(r"20 reports, [\d.]+ expected, limit"))
    expect(page.locator(".chart .flag")).to_have_text(["Rise"])
    expect(page.locator(".chart .bar.over")).to_have_count(1)
    expect(page.locator(".behind .post").first).to_contain_text("measles")
    with page.expect_download() as saved:
        page.get_by_role("group", name="Export").get_by_role("button", name="CSV").click()
    rows = list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row["term"], row["reports"]) for row in rows[-4:]] == [
        ("measles", n) for n in ("", "3", "2", "20")
    ]


def test_a_click_or_an_arrow_key_chooses_a_point_and_an_outage_is_not_zero(visit):
    page = visit("trends?task=phm&term=measles")
    page.locator(".chart").get_by_role("radio", name="3 reports").last.click()
    expect(page.locator(".behind .post").first).to_contain_text("2 to go")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".behind")).to_contain_text("counts as missing, not as zero")
    expect(page.locator(".chart :focus")).to_have_attribute("aria-label", re.compile("no data"))


@pytest.mark.parametrize("spans", [["Hours", "Minutes"], ["Minutes"]])
def test_zooming_into_a_day_lands_on_its_reports(visit, typhoid, spans):
    page = visit("trends?task=phm&term=typhoid")
    page.locator(".chart").get_by_role("radio", name="10 reports").click()
    for span in spans:
        page.get_by_role("link", name=span, exact=True).click()
        began = "23:00" if span == "Hours" else "23:58"
        expect(page.locator(".readout")).to_contain_text(f"{began}–00:00 UTC: 10 reports")
        expect(page.get_by_role("link", name=span, exact=True)).to_be_focused()


def test_the_map_leads_by_keyboard_from_the_world_to_the_posts_of_a_region(visit, typhoid):
    page = visit("trends?show=map&task=phm&term=typhoid")
    expect(page.locator(".placed")).to_contain_text("50% of the 10 reports")
    expect(page.locator(".figures tbody tr")).to_have_text(
        [re.compile("^United States4"), re.compile("^Kenya1")]
    )
    page.locator(".map [tabindex='0']").press("Enter")
    page.locator(".map").get_by_role("button", name="Colorado: 3 reports").press("ArrowRight")
    expect(page.locator(".readout")).to_contain_text("Texas: 1 report")
    page.keyboard.press("Enter")
    expect(page.locator(".behind .post")).to_have_text([re.compile("My brother has typhoid")])
    assert "place=US-TX" in page.url
    page.get_by_role("link", name="See its trend").click()
    expect(page.locator(".readout")).to_contain_text("1 report")
    page.get_by_label("Place").select_option("US-CO")
    expect(page.locator(".readout")).to_contain_text("3 reports")


def test_a_disaster_lies_on_its_region_with_its_toll_and_source(page, visit, daemon):
    at = iso(daemon.last_day)
    toll = {"of": "dead", "count": 1200, "at": at, "alert": "a", "source": "<b>", "url": "javascript:1"}
    disaster = {
        "id": "q",
        "at": at,
        "task": "crisis",
        "term": "flood",
        "start": daemon.last_day,
        "reports": 40,
    }
    disaster |= {"place": "US-AK", "place_name": "Alaska", "name": "Fairbanks", "lat": 64.8, "lon": -147.7}
    altered(page, "map", lambda answer: answer | {"disasters": [disaster | {"toll": [toll]}]})
    visit("trends?show=map&place=Alaska")
    point = page.locator(".map").get_by_role("button", name="Flood: Fairbanks, Alaska, 40 posts, 1,200 dead")
    expect(page.locator(".event")).to_contain_text("Dead: from a post on <b>")
    expect(page.locator(".event [href^=javascript]")).to_have_count(0)
    on_land = (
        "node => [...document.querySelectorAll('.land')].some(land => land.isPointInFill(node.getBBox()))"
    )
    assert point.evaluate(on_land)
    point.press("Enter")
    expect(page.locator(".behind h2").first).to_have_text("Flood: Fairbanks, Alaska")


def test_pairs_are_called_leads_and_a_watchlist_takes_any_name(page, visit):
    pair = {"task": "adr", "drug": "sertraline", "reaction": "nausea", "stands_out": True, "reports": 9}
    pair |= {"authors": 8, "expected": 2, "prr": 4.5, "low": 2.1, "high": 9.6}
    altered(page, "reactions", lambda answer: answer | {"pairs": [pair], "total": 1})
    visit("trends?show=reactions")
    expect(page.get_by_text("a lead, not proof")).to_be_visible()
    expect(page.locator(".figures tbody tr")).to_contain_text("4.5 (2.1 to 9.6)")
    page.get_by_label("Products to watch").fill("Zoloft, qwxz")
    page.keyboard.press("Enter")
    expect(page.locator(".watchlist .chip")).to_have_text(["sertraline"])
    expect(page.get_by_text("No medicine is known as qwxz")).to_be_visible()
    page.get_by_role("link", name="Show all drugs").click()
    expect(page.locator(".watchlist")).to_have_text("Showing all drugs.Back to the watchlist")


def test_an_outage_is_told_while_it_lasts_and_the_reader_keeps_their_place(page, visit, daemon):
    def later(answer):
        trend, last = answer["trend"], answer["trend"]["points"][-1]
        trend["points"].append(last | {"start": last["end"], "end": last["end"] + DAY, "count": 1})
        return answer | {"trend": trend | {"down_since": last["end"], "signals": []}}

    visit("trends?task=phm&term=measles")
    page.locator(".behind .post").first.hover()
    expect(page.get_by_text("No posts are arriving")).to_be_hidden()
    page.wait_for_url(re.compile("at="))
    altered(page, "trends", later)
    expect(page.get_by_text("No posts are arriving")).to_be_visible()
    expect(page.locator(".readout")).to_contain_text("20 reports")


@pytest.mark.parametrize(
    ("address", "sentence"),
    [
        ("end=never", "The value of “end” cannot be used"),
        ("show=map&place=Qwxz", "No country or region is called"),
    ],
)
def test_a_refusal_takes_the_place_of_the_wait(visit, address, sentence):
    page = visit(f"trends?{address}")
    expect(page.get_by_text(sentence)).to_be_visible()
    expect(page.get_by_text("Loading…")).to_be_hidden()


def test_too_little_history_is_said(visit, daemon):
    page = visit(f"trends?task=phm&term=measles&end={int(daemon.last_day) - 6 * DAY}")
    expect(page.get_by_text("Too little history")).to_be_visible()


def test_a_task_in_aggregate_mode_shows_counts_and_says_why_it_shows_no_posts(visit, daemon):
    daemon.post("I just took two ibuprofen", country="PE")
    page = visit("trends?task=intake&term=ibuprofen")
    expect(page.locator(".readout")).to_contain_text("1 report")
    expect(page.locator(".behind")).to_contain_text("aggregate mode")
    page.get_by_role("link", name="Show on the map").click()
    expect(page.locator(".figures tbody tr")).to_contain_text("Peruunder 5")
    for tab, view in (("Trends", "Trends"), ("Alerts", "Alerts"), ("Teach", "Review")):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.get_by_role("heading", name=view, exact=True)).to_be_visible()
        expect(page.get_by_text("Aggregate mode: ")).to_be_visible()
