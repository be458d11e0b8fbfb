import re

from playwright.sync_api import expect


def verdict(visit, text, task="Illness"):
    page = visit("try")
    page.get_by_label("Text").fill(text)
    return page.locator(".verdict-card", has=page.get_by_text(task, exact=True))


def test_a_report_shows_each_views_score_and_the_threshold_and_raises_nothing(visit, daemon):
    shown = verdict(visit, "Just got diagnosed with diabetes")
    expect(shown.get_by_role("heading")).to_have_text("Alert: health mention")
    expect(shown).to_contain_text(re.compile(r"Its score, [\d.]+, reaches the threshold of 0\.02"))
    expect(shown.locator("dt")).to_contain_text(["the author, implied", "diabetes", "whole post"])
    assert "diabetes" not in daemon.stdout + daemon.stderr


def test_a_mere_mention_is_below_the_threshold(visit):
    shown = verdict(visit, "Earthquake drill at school tomorrow", "Disaster casualties")
    expect(shown.get_by_role("heading")).to_have_text("No alert")
    expect(shown).to_contain_text("is below the threshold")


def test_a_text_without_a_keyword_is_told_so(visit):
    expect(verdict(visit, "I feel awful")).to_contain_text("No keyword: the text names no disease")


def test_a_text_in_a_watched_language_is_judged_and_one_in_another_is_said_to_be_skipped(visit):
    shown = verdict(visit, "A mi madre le diagnosticaron neumonía ayer")
    expect(shown.get_by_role("heading")).to_have_text("Alert: health mention")
    expect(shown.locator(".post[lang=es] mark.keyword")).to_have_text("neumonía")
    shown.page.get_by_label("Text").fill("Ma mère est au lit depuis hier avec une rougeole")
    expect(shown.get_by_role("heading")).to_have_text("Skipped")
    expect(shown.page.locator(".note")).to_contain_text("No task watches French")


def test_a_text_past_the_limit_is_told_the_limit(visit):
    expect(verdict(visit, "flu " * 7501).page.locator(".problem")).to_contain_text("at most 30000 characters")
