import string
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.lettering import plain_letters
from monitor.concepts.passages import passages
from monitor.concepts.people import find_people

FINDER = KeywordFinder({"disease": [Keyword("flu"), Keyword("heart attack"), Keyword("covid-19")]})


def alphabet(capital, small):
    """A style whose letters have the Unicode names `capital` and `small`, with {} for the letter."""
    names = [name.format(letter) for name in (capital, small) for letter in string.ascii_uppercase]
    return str.maketrans(
        string.ascii_uppercase + string.ascii_lowercase, "".join(map(unicodedata.lookup, names))
    )


STYLES = [
    {},
    alphabet("MATHEMATICAL SANS-SERIF BOLD CAPITAL {}", "MATHEMATICAL SANS-SERIF BOLD SMALL {}"),
    alphabet("FULLWIDTH LATIN CAPITAL LETTER {}", "FULLWIDTH LATIN SMALL LETTER {}"),
    alphabet("CIRCLED LATIN CAPITAL LETTER {}", "CIRCLED LATIN SMALL LETTER {}"),
]
WORDS = [
    "Got",
    "is",
    "the",
    "flu",
    "heart attack",
    "my",
    "mom",
    "I’m",
    "@ann",
    "#UKFlu",
    "soooo",
    "😷",
    "a" * 150,
]
WORDS += ["John Smith", "https://example.org/flu", "&amp;", "ill.", "RT"]


@st.composite
def disguised(draw):
    """A plain post, the same in mixed styles with invisible characters, and where each character went."""
    plain = " ".join(draw(st.lists(st.sampled_from(WORDS), max_size=12)))
    random, text, places = draw(st.randoms(use_true_random=True)), "", []
    for character in plain:
        places.append(len(text))
        text += character.translate(random.choice(STYLES))
        if character != "😷":
            text += random.choice(["", "", "", "\xad", "\u200b", "\u200d\u2060", "\u0332"])
    return plain, text, places


def read(text):
    mentions = FINDER.find(text) + find_people(text)
    return mentions, [(one.text, one.spans) for one in passages(text, mentions, {"disease": "illness"})]


@settings(derandomize=True, deadline=None, database=None)
@given(disguised())
def test_a_styled_post_reads_as_the_plain_one_with_offsets_into_itself(post):
    plain, text, places = post
    (expected, plain_passages), (mentions, styled_passages) = read(plain), read(text)
    assert styled_passages == plain_passages
    assert [(one.start, one.end, one.term) for one in mentions] == [
        (places[one.start], places[one.start] if one.implied else places[one.end - 1] + 1, one.term)
        for one in expected
    ]


@pytest.mark.parametrize(
    ("styled", "plain"),
    [
        ("𝑡ℎ𝑒 𝑓𝑙𝑢", "the flu"),
        ("ℋ𝒶𝒹 𝔣𝔩𝔲", "Had flu"),
        ("ʙᴀᴅ ꜰʟᴜ", "bad flu"),
        ("ʙᴀᴅ ғʟᴜ", "bad flu"),
        ("ᵇᵃᵈ ᶠˡᵘ", "bad flu"),
        ("🅱️🅰️🅳 🅕🅛🅤", "BAD FLU"),
        ("🄱🄰🄳 ⒡⒧⒰", "BAD flu"),
        ("bad ﬂu", "bad flu"),
        ("ｉｔ＇ｓ　ＣＯＶＩＤ－１９", "it's COVID-19"),
    ],
)
def test_each_style_gives_its_keyword_and_the_encoder_plain_letters(styled, plain):
    [mention] = FINDER.find(styled)
    [passage] = passages(styled, [mention])
    assert styled[mention.start : mention.end] == styled.split()[-1]
    assert (passage.text, passage.text[slice(*passage.spans[0])]) == (plain, plain.split()[-1])


@pytest.mark.parametrize(
    "text",
    ["café™ ½ m² ①…", "👩\u200d⚕️ 🇺🇸 1️⃣ ℹ️", "感冒了，好难受！", "می\u200cروم", "ไข้\u200bหวัด", "ауырған"],
)
def test_symbols_emoji_and_the_spelling_of_other_scripts_are_left_alone(text):
    assert plain_letters(text) == text


def test_a_keyword_that_was_pasted_in_a_style_finds_plain_posts():
    finder = KeywordFinder({"own": [Keyword("ᴍᴜ\xadᴍᴘs")]})
    assert [(one.start, one.end) for one in finder.find("has mumps")] == [(4, 9)]
