import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.mention import PERSON, Mention
from monitor.concepts.passages import MAX_LENGTH, passages
from monitor.concepts.people import find_people

FINDER = KeywordFinder(
    {
        "disease": [Keyword("flu"), Keyword("quake")],
        "drug": [Keyword("advil")],
        "brand": [Keyword("advil pm")],
    }
)
PIECES = [
    *("flu", "Advil", "#NepalQuake", "#flu2026", "my", "mom", "I’m", "got", "is", "RT", "@ann", "sooooo"),
    *("https://example.org/a", "&amp;", "&#10;", "İ", "😷", "\ud800", "\x00", "\ufe0f", "x" * 7, "ab" * 90),
    *(" ", " ", " ", " ", "  ", "\n", ". ", "!!!!!", "#", "@", "_", "\n> ", "word " * 30),
]
POSTS = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=200)


def read(text, masks=None):
    """The one passage's text, and the words under its spans."""
    [passage] = passages(text, FINDER.find(text) + find_people(text), masks or {})
    return passage.text, [passage.text[start:end] for start, end in passage.spans]


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("a &amp; b &amp;lt;3 &#8217;", "a & b <3 '"),
        ("see https://example.org/a http://example.org/b.", "see link."),
        ("RT @a: hello @b, @c there", "@user: hello @user there"),
        ("#UKFloods#pray_now #SSRIs", "UK Floods pray now SSRIs"),
        ("“it’s”", '"it\'s"'),
        ("Nooooo!!!!! 10000", "Nooo!!! 10000"),
        (" a\x00b\ud800 \n\t c\xadd ", "a b cd"),
        ("\n", ""),
        ("&gt; so cold\n\nWear a hat", "> [quote] so cold [/quote] Wear a hat"),
        ("> be me\n> so cold", "> be me > so cold"),
    ],
)
def test_text_is_cleaned_for_the_encoder(text, cleaned):
    assert [passage.text for passage in passages(text, [])] == [cleaned]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Got flu", ("i Got flu", ["flu", "i"])),
        ("is down with flu", ("i am down with flu", ["flu", "i"])),
        ("@a @b been ill", ("@user i have been ill", ["@user", "@user", "i"])),
        ("#nepalquake", ("nepalquake", ["quake"])),
    ],
)
def test_each_mention_keeps_its_words(text, expected):
    assert read(text) == expected


def test_a_subject_is_no_part_of_the_keyword_it_precedes():
    [passage] = passages("Injured today", [Mention("harm", 0, 7), Mention(PERSON, 0, 0, implied="i am")])
    assert (passage.text, passage.spans) == ("i am Injured today", ((5, 12), (0, 1)))


@pytest.mark.parametrize(
    ("text", "masks", "expected"),
    [
        ("Advil200mg", {"drug": "pill"}, ("pill 200mg", ["pill"])),
        ("#myadvillife", {"drug": "pill"}, ("my pill life", ["pill"])),
        ("advil pm", {"drug": "pill", "brand": "pill"}, ("pill", ["pill", "pill"])),
        ("advil pm", {"drug": "pill"}, ("pill pm", ["pill", "pill pm"])),
        ("is with mom", {PERSON: "[MASK]"}, ("[MASK] am with [MASK]", ["[MASK]", "[MASK]"])),
    ],
)
def test_a_masked_concept_is_replaced(text, masks, expected):
    assert read(text, masks) == expected


def test_a_long_post_is_cut_between_sentences_and_its_last_keyword_keeps_its_context():
    text = "The weather here is fine today. " * 156 + "Now the flu."
    found = passages(text, FINDER.find(text))
    assert all(passage.text.startswith("The") and passage.text.endswith(".") for passage in found)
    assert [passage.text[-19:] for passage in found if passage.mentions] == ["today. Now the flu."]


@pytest.mark.parametrize("paragraphs", [7, 8, 9, 15, 720])
def test_a_report_in_the_last_paragraph_lies_whole_in_one_passage_however_long_the_post(paragraphs):
    report = "Anyway, my sister came home early from work today and the doctor says that it is the flu."
    text = "We talked about the garden for a while.\n\n" * paragraphs + report
    found = passages(text, FINDER.find(text) + find_people(text))
    [last] = [passage for passage in found if any(mention.term for mention in passage.mentions)]
    assert last.text.endswith(report)
    assert [last.text[start:end] for start, end in last.spans][-3:] == ["my", "sister", "doctor"]


@seeded
@given(POSTS)
def test_every_mention_lies_in_a_passage_over_its_own_words(text):
    mentions = FINDER.find(text) + find_people(text)
    placed = set()
    for passage in passages(text, mentions):
        assert len(passage.text) <= MAX_LENGTH
        assert passage.text == " ".join(passage.text.encode().decode().split())
        for mention, (start, end) in zip(passage.mentions, passage.spans, strict=True):
            words = text[mention.start : mention.end]
            expected = "i" if mention.implied else "@user" if words[0] == "@" else words
            assert passage.text[start:end] == expected
            placed.add(mention)
    assert placed == set(mentions)


@seeded
@given(POSTS)
def test_the_keywords_passed_do_not_change_the_text(text):
    people = find_people(text)
    with_keywords = passages(text, people + FINDER.find(text))
    assert [one.text for one in with_keywords] == [one.text for one in passages(text, people)]


@seeded
@given(
    POSTS, st.lists(st.tuples(st.integers(0, 2000), st.integers(1, 600), st.sampled_from("ab")), max_size=4)
)
def test_any_marked_stretch_gets_a_span(text, marks):
    text += " end"
    mentions = [
        Mention(concept, start % len(text), min(start % len(text) + size, len(text)))
        for start, size, concept in marks
    ]
    found = passages(text, mentions, {"a": "thing"})
    assert {mention for passage in found for mention in passage.mentions} == set(mentions)
    assert all(0 <= start < end <= len(one.text) <= MAX_LENGTH for one in found for start, end in one.spans)
