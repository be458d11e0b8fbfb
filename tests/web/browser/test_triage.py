from playwright.sync_api import expect

STORY = (
    "My whole family has been in bed with whooping cough since Monday, {} of us and no thermometer #a{} #b"
)


def test_a_story_a_selection_and_one_copy_are_triaged_by_keyboard_and_undone(visit, daemon):
    daemon.post("My son has whooping cough")
    daemon.post("My son has whooping cough")
    for number in range(3):
        daemon.post(STORY.format(number, "x" * number))
    page = visit("alerts?term=pertussis&order=newest")
    story, dismissed = page.locator(".alert", has_text="3 copies"), page.locator(".alert.dismissed")
    expect(story).to_be_visible()
    expect(page.locator(".alert")).to_have_count(3)

    page.keyboard.type("jsxjxd")
    expect(dismissed).to_have_count(2)
    expect(story).to_contain_class("seen")
    page.keyboard.press("u")
    expect(dismissed).to_have_count(0)
    expect(story).to_contain_class("seen")

    story.get_by_role("link", name="3 copies").click()
    expect(page.locator(".alert.seen")).to_have_count(3)
    page.keyboard.type("jc<b>Rang</b> the school")
    page.get_by_role("dialog").get_by_label("Status").select_option("escalated")
    page.get_by_label("Your name").fill("Ann")
    page.keyboard.press("Enter")
    expect(page.locator(".alert.escalated .steps")).to_contain_text("<b>Rang</b> the schoolAnn")
    page.get_by_role("link", name="Alerts", exact=True).click()
    page.get_by_label("Words").fill("whooping")
    page.get_by_label("Status").select_option("escalated")
    expect(page.locator(".alert .copies")).to_contain_text(["1 escalated, 2 seen"])


def test_a_refused_undo_blocks_no_other_and_an_unsaved_decision_does_not_look_saved(visit, daemon):
    daemon.post("My gran has scabies")
    page = visit("alerts?term=scabies")
    page.get_by_role("button", name="Seen").click()
    expect(page.locator(".alert.seen")).to_be_visible()
    page.route(
        "**/api/labels",
        lambda route: route.fulfill(json={}, status=200 if route.request.method == "POST" else 400),
    )
    page.keyboard.type("wuu")
    expect(page.locator(".alert.new")).to_be_visible()

    page.route("**/api/triage", lambda route: route.abort())
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#toast")).to_contain_text("Not saved")
    expect(page.locator(".alert.new")).to_have_count(1)
