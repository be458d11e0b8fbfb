import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.keywords import Keyword, KeywordFinder

FINDER = KeywordFinder(
    {
        "disease": [
            Keyword("flu", ("influenza", "swine flu")),
            Keyword("heart attack"),
            Keyword("parkinson's"),
            Keyword("allergy"),
            Keyword("covid", ("covid-19",)),
            Keyword("tuberculosis", ("tb",)),
        ],
        "hazard": [
            Keyword("earthquake", ("quake",)),
            Keyword("flood"),
            Keyword("casualties", ("<number> dead", "kills <number>")),
        ],
        "drug": [Keyword("ibuprofen", ("advil",)), Keyword("ambien"), Keyword("retin-a")],
    }
)


def found(text, finder=FINDER):
    return [text[mention.start : mention.end] for mention in finder.find(text)]


@pytest.mark.parametrize(
    ("text", "words", "term"),
    [
        ("FLU again", "FLU", "flu"),
        ("the flu's worst day", "flu", "flu"),
        ("flu-like", "flu", "flu"),
        ("❤️flu😷", "flu", "flu"),
        ("ＦＬＵ", "ＦＬＵ", "flu"),
        ("Parkinson’s", "Parkinson’s", "parkinson's"),
        ("parkinsons", "parkinsons", "parkinson's"),
        ("Parkinson&#39;s", "Parkinson&#39;s", "parkinson's"),
        ("two heart attacks", "heart attacks", "heart attack"),
        ("allergies", "allergies", "allergy"),
        ("heart-attack", "heart-attack", "heart attack"),
        ("a   heart \n attack", "heart \n attack", "heart attack"),
        ("heartattack", "heartattack", "heart attack"),
        ("COVID19", "COVID19", "covid"),
        ("advil200mg", "advil", "ibuprofen"),
        ("İİİ flu", "flu", "flu"),
        ("\ud83d flu", "flu", "flu"),
        ("#NepalQuake", "Quake", "earthquake"),
        ("#nepalquakerelief", "quake", "earthquake"),
        ("#nepal_quake", "quake", "earthquake"),
        ("#coflood", "flood", "flood"),
        ("#flu2026", "flu", "flu"),
        ("#UKFluWatch", "Flu", "flu"),
        ("#ihavetheflu", "flu", "flu"),
        ("#flusucks", "flu", "flu"),
        ("#HeartAttack", "HeartAttack", "heart attack"),
        ("at least 1,250 dead.", "1,250 dead", "casualties"),
        ("dozens dead", "dozens dead", "casualties"),
        ("it kills 45, they say", "kills 45", "casualties"),
    ],
)
def test_a_keyword_is_found_as_people_type_it(text, words, term):
    [mention] = FINDER.find(text)
    assert (text[mention.start : mention.end], mention.term) == (words, term)


@pytest.mark.parametrize(
    "text",
    [
        "fluent",
        "fluß",
        "#influencer",
        "#fluffy",
        "#quakers",
        "#AmbientMusic",
        "a 2TB disk",
        "retina",
        "5 deadlines",
    ],
)
def test_letters_inside_another_word_are_no_keyword(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "markup",
    [
        "https://example.org/flu-season?x=1#flu",
        "www.flu.example",
        "flu.gov",
        "bit.ly/flu",
        "@flu",
        "@the_flu_guy",
        "@flu.bsky.social",
        "@ann@flu.example",
    ],
)
def test_links_and_handles_hold_no_keywords(markup):
    assert found(f"see {markup} on the quake") == ["quake"]


def test_a_missing_space_after_a_full_stop_makes_no_link():
    assert found("got the flu.so tired") == ["flu"]


def test_the_longest_match_wins_within_a_set_and_sets_leave_each_other_alone():
    finder = KeywordFinder({"a": [Keyword("flu"), Keyword("flu shot")], "b": [Keyword("flu")]})
    assert [(one.concept, one.term) for one in finder.find("flu shot")] == [("b", "flu"), ("a", "flu shot")]


def test_a_listed_form_outranks_another_keywords_plural():
    finder = KeywordFinder({"a": [Keyword("glass"), Keyword("spectacles", ("glasses",))]})
    assert [mention.term for mention in finder.find("glasses")] == ["spectacles"]


@pytest.mark.parametrize(
    ("keyword", "text", "expected"),
    [
        ("C++", "c++ and C and abc++", ["c++"]),
        ("1918", "1918, 19180, 21918", ["1918"]),
        ("грипп", "ГРИПП, гриппозный", ["ГРИПП"]),
        ("σεισμός", "ΣΕΙΣΜΌΣ", ["ΣΕΙΣΜΌΣ"]),
        ("地震", "今日地震があった", ["地震"]),
        ("iPhone", "我的iPhone坏了", ["iPhone"]),
        ("दवा", "दवा, दवाई", ["दवा"]),
        ("café", "cafe\u0301", ["cafe\u0301"]),
        ("Straße", "STRASSE", ["STRASSE"]),
        ("AT&T", "AT&amp;T", ["AT&amp;T"]),
        ("amp", "this &amp; that amp", ["amp"]),
        ("#metoo", "#MeToo", ["#MeToo"]),
        ("booking.com", "on Booking.com now", ["Booking.com"]),
        ("don", "I don’t, Don", ["Don"]),
        (" ", "a b", []),
    ],
)
def test_a_users_own_keyword_may_be_any_text(keyword, text, expected):
    assert found(text, KeywordFinder({"own": [Keyword(keyword)]})) == expected


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("İßﬁ😷\u0301 -\n\ud800x#") | st.characters(exclude_characters="/@&.")))
def test_what_comes_before_a_keyword_never_shifts_its_offsets(before):
    mention = FINDER.find(f"{before} Heart  Attack")[-1]
    assert (mention.start, mention.end) == (len(before) + 1, len(before) + 14)
