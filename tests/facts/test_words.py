from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.lettering import plain_letters
from monitor.concepts.mention import Mention
from monitor.facts.clues import CLUES, find_clues
from monitor.facts.grammar import grammar_of
from monitor.facts.words import find_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Côte d'Ivoire's U.S. envoy couldn't", "Côte d'Ivoire 's U.S. envoy couldn't"),
        (
            "#prayforperu #NZQuake2016 #bostonstrong #new_york",
            "prayfor peru NZ Quake 2016 boston strong new york",
        ),
        (
            "@ann: 1,200 hurt!!! https://example.org/a",
            "@ann : 1,200 hurt ! https://example.org/a".replace("!", "!!!"),
        ),
        ("𝐋𝐢𝐦𝐚 flo\xadods", "Lima floods"),
    ],
)
def test_a_post_falls_into_words_numbers_and_signs(text, words):
    assert [word.term for word in find_words(text, [], grammar_of())] == words.split()


def test_an_elided_word_is_one_of_its_own_in_a_language_that_lists_it():
    words = find_words("L'Italie, d’Haïti jusqu'à aujourd'hui", [], grammar_of("fr"))
    assert [word.term for word in words] == ["L'", "Italie", ",", "d’", "Haïti", "jusqu'", "à", "aujourd'hui"]


def test_a_keyword_cuts_a_hashtag_and_no_other_word():
    keywords = [Mention("hazards", 5, 10), Mention("hazards", 15, 20)]
    assert [word.term for word in find_words("#peruquake peruquake", keywords, grammar_of())] == [
        "peru",
        "quake",
        "peruquake",
    ]


PIECES = st.sampled_from(
    [*" #@'._,-1aB\u0301\u200b\ud800地𝐋ﬁİ", "Lima", "l'", " 200", "floods", "&amp;", "http://a.co/b"]
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.characters()).map("".join), st.sampled_from(["en", "fr", "de", "id"]))
def test_the_words_of_any_text_lie_in_order_where_they_say_and_have_clues(text, language):
    words = find_words(text, [], grammar_of(language))
    assert all(one.start < other.end and one.end <= other.end for one, other in pairwise(words))
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    if plain_letters(text) == text:
        assert [text[word.start : word.end] for word in words] == [word.term for word in words]
    assert find_clues(words, [], grammar_of(language)).shape == (len(words), len(CLUES))
