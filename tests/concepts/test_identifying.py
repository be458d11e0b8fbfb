from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.identifying import identify

FIVE = ["en", "es", "fr", "de", "pt"]


@pytest.mark.parametrize("tag", [None, "en", "es", "ja"])
@pytest.mark.parametrize(
    ("text", "holding", "language"),
    [
        ("I have been in bed with the flu all week", ["en"], "en"),
        ("ugh im out of vyvanse again", FIVE, "en"),
        ("Tengo gripe", ["es", "pt"], "es"),
        ("ESTOU COM GRIPE DESDE ONTEM", ["es", "pt"], "pt"),
        ("@doctor_smith j'ai la grippe https://example.org/the-flu-is-here #sick #flu", FIVE, "fr"),
        ("what a lovely gift", ["de"], "en"),
        ("je vais acheter du pain", ["en"], "fr"),
        ("que no coma tanto azúcar", ["en", "es"], "es"),
        ("ho la febbre e il covid", FIVE, "it"),
        ("aquesta setmana tinc covid i molta febre", FIVE, "ca"),
        ("ik heb al een week covid en koorts", FIVE, "nl"),
        ("sudah tiga hari saya kena covid dan demam", FIVE, "id"),
        ("昨日からcovidで熱がある", FIVE, "ja"),
    ],
)
def test_the_words_outweigh_the_tag(text, holding, language, tag):
    assert identify(text, tag, FIVE, holding) == language


@pytest.mark.parametrize(
    ("text", "tag", "holding", "language"),
    [
        ("covid 😷", "fr", FIVE, "fr"),
        ("covid 😷", "it", FIVE, "it"),
        ("covid 😷", None, ["es", "en"], "en"),
        ("@ana fiebre 39", None, ["es"], "es"),
        ("#grippe", None, ["fr", "de"], "fr"),
        ("xanax & prozac", None, FIVE, "en"),
    ],
)
def test_too_few_words_go_by_the_tag_and_else_by_the_keyword(text, tag, holding, language):
    assert identify(text, tag, FIVE, holding) == language


def test_a_watched_language_is_preferred_to_its_close_relative():
    text = "anak saya demam sejak semalam"
    assert [identify(text, None, [each], [each]) for each in ("id", "ms")] == ["id", "ms"]


@pytest.mark.parametrize(
    ("text", "tag", "holding", "language"),
    [
        ("ina fama da zazzabi tun jiya", None, ["ha"], "ha"),
        ("ina fama da zazzabi tun jiya", "en", ["ha"], "ha"),
        ("ina fama da covid tun jiya", "ha", ["en", "ha"], "ha"),
        ("my brother has had covid since last week", "ha", ["en", "ha"], "en"),
        ("covid sucks ugh", None, ["en", "ha"], "en"),
    ],
)
def test_a_language_that_the_model_does_not_know_goes_by_tag_and_keyword(text, tag, holding, language):
    assert identify(text, tag, ["en", "ha"], holding) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [("我妈得了流感", "zh"), ("吃了布洛芬", "zh"), ("地震死者3人", "ja")],
)
def test_a_short_post_of_chinese_characters_is_in_the_language_of_its_keyword(text, language):
    assert identify(text, None, [language], [language]) == language


@pytest.mark.parametrize("text", ["Free flu shots in the student union til 3!", "mam covid od wczoraj"])
def test_a_shared_keyword_does_not_draw_a_post_into_a_language_without_lists(text):
    assert identify(text, None, ["id"], ["id"]) != "id"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\n\0\ud83d _#@")))
def test_any_text_gets_a_language(text):
    assert identify(text, None, FIVE, FIVE).isalpha()


def test_threads_get_the_same_answers():
    texts = ["tengo fiebre y tos", "ich habe Fieber", "j'ai de la fièvre", "I have a fever"] * 200
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda text: identify(text, None, FIVE, FIVE), texts))
            == ["es", "de", "fr", "en"] * 200
        )
