"""static/post.js on its own, for the texts and offsets that a detector seldom gives."""

import pytest

DRAW = """async ([text, evidence]) => {
    const { postText } = await import("./static/post.js");
    const post = postText({ text, evidence });
    document.body.append(post);
    return { text: post.textContent, marks: Array.from(post.querySelectorAll("mark"), (m) => m.textContent) };
}"""
LEFT_EDGES = """() => Array.from(document.querySelectorAll("body > .post mark"), (mark) => mark.offsetLeft)"""


def mention(start, end):
    return {"concept": "disease", "start": start, "end": end, "implied": start == end}


@pytest.mark.parametrize(
    ("text", "spans", "marks"),
    [
        ("👩‍👧 mum has 𝐟𝐥𝐮", [(12, 15), (4, 7)], ["mum", "𝐟𝐥𝐮"]),
        ("flu again", [(0, 3), (0, 0)], ["", "flu"]),
        ("baby blues", [(0, 4), (0, 10), (5, 7)], ["baby", " blues"]),
    ],
)
def test_marks_go_by_code_points_and_add_no_text(visit, text, spans, marks):
    drawn = visit("try").evaluate(DRAW, [text, [mention(*span) for span in spans]])
    assert drawn == {"text": text, "marks": marks}


def test_a_direction_override_does_not_reorder_the_words(visit):
    page = visit("try")
    page.evaluate(DRAW, ["so \u202emum has flu", [mention(4, 7), mention(12, 15)]])
    mum, flu = page.evaluate(LEFT_EDGES)
    assert mum < flu


@pytest.mark.parametrize("opening", ["", "@amal.example ", "RT @amal: ", "https://a.example/x "])
@pytest.mark.parametrize("words", ["أمي عندها إنفلونزا", "אמא חולה בשפעת"])
def test_a_post_runs_from_the_right_whatever_handle_or_link_opens_it(visit, opening, words):
    page, at = visit("try"), len(opening)
    text = opening + words
    assert page.evaluate(DRAW, [text, [mention(at, at + 3), mention(at + 10, len(text))]])["text"] == text
    mother, flu = page.evaluate(LEFT_EDGES)
    assert page.viewport_size["width"] / 2 < flu < mother


def test_who_and_how_bad_are_shown_only_where_the_model_says(visit):
    draw = """async (results) => {
        const { details } = await import("./static/post.js");
        const { el } = await import("./static/dom.js");
        return results.map((result) => Array.from(el("p", details(result)).childNodes, (n) => n.textContent));
    }"""
    results = [{"about": "other", "serious": True}, {"about": "self", "serious": False}, {}]
    assert visit("try").evaluate(draw, results) == [
        ["Serious", "about someone else"],
        ["about the author"],
        [],
    ]


def test_each_fact_is_listed_once(visit):
    draw = """async (alert) => {
        const { factList } = await import("./static/post.js");
        return Array.from(factList(alert).children, (item) => item.lastChild.textContent);
    }"""
    facts = [
        {"kind": "reaction", "text": "dizzy", "start": 0, "term": "dizziness", "drug": "sertraline"},
        {"kind": "symptom", "text": "dizzy", "start": 0, "term": "dizziness"},
        {"kind": "toll", "text": "1200", "start": 9, "count": 1200, "of": "dead"},
        {"kind": "place", "text": "#napa", "start": 20, "name": "Napa"},
        {"kind": "place", "text": "Valdora", "start": 30},
    ]
    listed = visit("try").evaluate(draw, {"facts": facts, "place": {"name": "Napa"}})
    assert listed == ["dizziness, from sertraline", "1,200 dead", "Valdora"]
