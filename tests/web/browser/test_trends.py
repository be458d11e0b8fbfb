import re

from playwright.sync_api import expect


def test_a_signal_leads_to_its_trend_and_the_posts_behind_it(visit):
    page = visit("alerts")
    page.get_by_role("link", name=re.compile("Rise measles")).click()
    expect(page.locator(".readout")).to_contain_text(re.compile(r"20 reports, [\d.]+ expected, limit"))
    expect(page.locator(".chart .flag")).to_have_text(["Rise"])
    expect(page.locator(".chart .bar.over")).to_have_count(1)
    expect(page.locator(".chart .band").last).to_be_visible()
    expect(page.locator(".behind .post")).to_have_text(["My son has measles, 0 to go"] * 20)


def test_a_click_or_an_arrow_key_chooses_a_point_and_an_outage_is_not_zero(visit):
    page = visit("trends?task=phm&term=measles")
    page.locator(".chart").get_by_role("radio", name="3 reports").last.click()
    expect(page.locator(".behind .post")).to_have_text(["My son has measles, 2 to go"] * 3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".behind")).to_contain_text("counts as missing, not as zero")
    expect(page.locator(".chart :focus")).to_have_attribute("aria-label", re.compile("no data"))


def test_a_day_opens_into_hours(visit):
    page = visit("trends?task=phm&term=measles")
    page.locator(".chart").get_by_role("radio", name="3 reports").last.click()
    page.get_by_role("link", name="Hours").click()
    expect(page.locator(".readout")).to_contain_text("00:00–01:00 UTC: 1 report")
    expect(page.locator(".behind .post")).to_have_text(["My son has measles, 2 to go"])
    expect(page.get_by_role("link", name="Hours")).to_be_focused()


def test_a_refusal_takes_the_place_of_the_wait(visit):
    page = visit("trends?end=never")
    expect(page.get_by_text("Wrong request: end")).to_be_visible()
    expect(page.get_by_text("Loading…")).to_be_hidden()


def test_too_little_history_is_said(visit, daemon):
    page = visit(f"trends?task=phm&term=measles&end={int(daemon.last_day) - 6 * 86_400}")
    expect(page.get_by_text("Too little history")).to_be_visible()


def test_a_task_in_aggregate_mode_shows_counts_and_says_why_it_shows_no_posts(visit, daemon):
    daemon.post("I just took two ibuprofen")
    page = visit("trends?task=intake&term=ibuprofen")
    expect(page.locator(".readout")).to_contain_text("1 report")
    expect(page.locator(".behind")).to_contain_text("aggregate mode")
    for view in ("Alerts", "Review"):
        page.get_by_role("link", name=view).click()
        expect(page.get_by_role("heading", name=view, exact=True)).to_be_visible()
        expect(page.get_by_text("Aggregate mode: intake")).to_be_visible()
