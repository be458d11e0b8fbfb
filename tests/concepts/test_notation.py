from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.notation import Form, expand, parse
from monitor.concepts.patterns import own_keyword

LETTERS = st.text("abé", max_size=3)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(LETTERS, min_size=1, max_size=3), max_size=4))
def test_brackets_stand_for_every_combination(parts):
    written = "x" + "".join(f"({'|'.join(part)})" if len(part) > 1 else part[0] for part in parts)
    assert expand(written) == list(dict.fromkeys("x" + "".join(each) for each in product(*parts)))


def test_brackets_may_nest_and_an_empty_alternative_leaves_no_gap():
    assert set(expand("(me |)duele (la cabeza|tod(o|a)|)")) == {
        *("me duele la cabeza", "me duele todo", "me duele toda", "me duele"),
        *("duele la cabeza", "duele todo", "duele toda", "duele"),
    }


def test_brackets_that_stand_for_too_many_forms_are_refused():
    with pytest.raises(ValueError, match="too many forms"):
        own_keyword("(a|b)" * 40)


@pytest.mark.parametrize("form", ["f*ck", "A*", "=)", "covid (long)", "a|b", "*", "5 *", "E=mc2"])
def test_a_sign_in_any_other_place_stands_for_itself(form):
    assert [parse(each) for each in expand(form)] == [Form(form)]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("ab é*=(|)\u0301-", max_size=10), st.sampled_from(["en", "de", "id"]))
def test_no_keyword_breaks_the_finder(written, language):
    text = f"a {written} ab"
    for mention in KeywordFinder({"own": [own_keyword(written)]}, language).find(text):
        assert 0 <= mention.start < mention.end <= len(text)


def test_a_keyword_written_with_signs_is_named_without_them():
    finder = KeywordFinder({"own": [own_keyword("diabet*"), own_keyword("=pain")]})
    assert [mention.term for mention in finder.find("diabetic pains, pain")] == ["diabet", "pain"]
