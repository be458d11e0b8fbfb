"""Keywords, people and passages in languages other than English."""

import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.concepts.keywords import Keyword, KeywordFinder, PolyglotFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.concepts.passages import MAX_LENGTH, passages
from monitor.concepts.patterns import own_keyword
from monitor.concepts.people import find_people

FORMS = ("fièvre", "mal (de|à la) tête", "=séché", "côte", "*grippe", "erdbeben*", "übel", "<number> tote")
LISTED = {"set": [Keyword("term", FORMS, complete=True)]}


def words(text, mentions):
    return [text[mention.start : mention.end] for mention in mentions]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "FIÈVRE, fievre, fiévre, fie\u0300vre", ["FIÈVRE", "fievre", "fiévre", "fie\u0300vre"]),
        ("fr", "j'ai mal a la tete, l'côte", ["mal a la tete", "côte"]),
        ("fr", "seche, sèche, Séché, se\u0301che\u0301", ["Séché", "se\u0301che\u0301"]),
        ("fr", "cote, coté", ["cote"]),
        ("fr", "term, fièvres", []),
        ("de", "Vogelgrippe, Grippewelle, Erdbebenopfer", ["Vogelgrippe", "Erdbebenopfer"]),
        ("de", "#TürkeiErdbebenHilfe @erdbebenhilfe", ["Erdbeben"]),
        ("de", "uebel, ubel", ["uebel", "ubel"]),
        ("de", "1.200 Tote, zwölf Tote, zwoelf Tote, Tote", ["1.200 Tote", "zwölf Tote", "zwoelf Tote"]),
    ],
)
def test_a_listed_form_is_found_as_people_type_it(language, text, expected):
    assert words(text, KeywordFinder(LISTED, language).find(text)) == expected


@pytest.mark.parametrize(
    ("language", "keyword", "found", "not_found"),
    [
        ("ru", "прозак", "прозака Прозаком", "прозаический"),
        ("ru", "флуоксетин", "флуоксетином", "флуорит"),
        ("ru", "таблетка", "таблетки таблетками", "таблица"),
        ("ru", "тёмная", "темную", "тема"),
        ("ru", "=боль", "боль", "больше боли"),
        ("id", "demam", "demamnya", "demamdemaman"),
        ("tr", "deprem", "DEPREMDE depremlerde", "depo"),
        ("tr", "ağrı", "AĞRISI agrim", "agresif"),
        ("ar", "زلزال", "الزلزال والزلزال زِلْزَال", "زال"),
        ("ar", "إنفلونزا", "الانفلونزا", "نفل"),
        ("hi", "दवा", "दवाओं दवाई", "दवाखाना"),
        ("hi", "ज़ुकाम", "जुकाम", "काम"),
        ("vi", "ho", "ho", "họ hoa"),
        ("es", "cicatriz", "cicatrices", "cicatrizar"),
        ("fr", "hôpital", "hopitaux", "hospitalier"),
        ("de", "Wunde", "Wunden", "Wunder"),
        ("pt", "inundação", "inundações inundacoes", "inundar"),
    ],
)
def test_a_users_own_word_is_inflected(language, keyword, found, not_found):
    text = f"{found} {not_found}"
    assert words(text, KeywordFinder({"own": [own_keyword(keyword)]}, language).find(text)) == found.split()


@pytest.mark.parametrize(
    ("language", "keyword", "text", "expected"),
    [
        ("ru", "головная боль", "от головной боли, головная часть", ["головной боли"]),
        ("ru", "боль в горле", "с болью в горле", ["болью в горле"]),
        ("id", "sakit kepala", "sakit kepalaku, sakit hati", ["sakit kepalaku"]),
        ("ja", "地震", "震度5地震だ M7地震 地震2回 bigな地震news #熊本地震速報", ["地震"] * 5),
        ("ja", "<number>人死亡", "地震で１２人死亡", ["１２人死亡"]),
        ("ja", "かぜ", "かせ、かぜです", ["かぜ"]),
        ("th", "ไข้", "เป็นไข้3วัน ไข่", ["ไข้"]),
        ("ko", "독감", "A형독감에 걸렸다", ["독감"]),
    ],
)
def test_phrases_and_scripts_without_spaces_are_found(language, keyword, text, expected):
    assert words(text, KeywordFinder({"own": [own_keyword(keyword)]}, language).find(text)) == expected


def test_a_long_phrase_that_nearly_matches_is_not_tried_in_every_combination_of_its_stems():
    finder = KeywordFinder({"own": [own_keyword("luka " * 40 + "bakar")]}, "id")
    assert [len(finder.find("luka " * 40 + last)) for last in ("bakarnya", "ringan")] == [1, 0]


def test_a_language_with_no_folder_has_the_english_words_uninflected():
    finder = KeywordFinder({name: load_lexicon(name, "it") for name in ("diseases", "drugs")}, "it")
    assert [mention.term for mention in finder.find("come stai? covid e Zoloft")] == ["covid", "sertraline"]


ALL = {"en": {"set": [Keyword("flu"), Keyword("café")]}, "fr": LISTED, "ru": {"set": [Keyword("грипп")]}}
EACH = {language: KeywordFinder(sets, language) for language, sets in ALL.items()}
TOGETHER = PolyglotFinder(ALL)
PIECES = ["flu", "flú", "café", "cafe", "fievre", "гриппа", " ", "  ", "\u0301", "#", "x", "ﬁ", "İ", "\xad"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_one_pass_finds_what_each_language_finds_alone(text):
    alone = {language: found for language, finder in EACH.items() if (found := finder.find(text))}
    assert list(TOGETHER.find(text).items()) == list(alone.items())


def test_an_english_keyword_keeps_its_accents():
    assert words("flú cafe Café", EACH["en"].find("flú cafe Café")) == ["Café"]


@settings(derandomize=True, deadline=None)
@given(st.text("İßﬁ😷é\u0301\u0640 -\n\ud800x\xad"), st.sampled_from(["NFC", "NFD"]))
def test_what_comes_before_an_accented_keyword_never_shifts_its_offsets(before, form):
    typed = unicodedata.normalize(form, "Mal  à la TÊTE")
    text = f"{before} {typed} séché"
    assert words(text, EACH["fr"].find(text)) == [typed, "séché"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "es",
            "@ana el médico y mi mama, con Carlos Pérez",
            ["@ana", "médico", "mi", "mama", "Carlos Pérez"],
        ),
        ("es", "Tengo gripe", ["Tengo"]),
        ("fr", "J’étais chez l'infirmière de Mme Roux", ["J", "infirmière", "Mme Roux"]),
        ("de", "Seit gestern Grippe, meine Soehne auch", ["meine", "Soehne"]),
        ("pt", "a gripe derrubou-me", ["me"]),
        ("id", "Got demam, kata @budi dan Maria", ["@budi"]),
    ],
)
def test_people_are_found_by_the_languages_list_with_no_implied_subject(language, text, expected):
    assert words(text, find_people(text, language)) == expected


def test_a_long_post_without_spaces_is_cut_between_sentences():
    text = "昨日の夜から熱が出ていて今日は会社を休みました。" * 30 + "地震もあった。"
    found = passages(text, KeywordFinder({"own": [Keyword("地震")]}, "ja").find(text))
    assert all(each.text.endswith("。") and len(each.text) <= MAX_LENGTH for each in found)
    assert [found[-1].text[start:end] for start, end in found[-1].spans] == ["地震"]


def test_reading_english_opens_no_other_languages_file():
    script = """
import sys
sys.addaudithook(lambda event, given: event == "open" and "/languages/" in str(given[0]) and print(given[0]))
from monitor.concepts import identifying, keywords, lexicon, people
keywords.KeywordFinder({name: lexicon.load_lexicon(name) for name in lexicon.BUILT_IN}).find("la grippe")
people.find_people("my son")
identifying.identify("j'ai le covid", "fr", ["en"], ["en"])
"""
    opened = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {path.split("/")[-2] for path in opened.splitlines()} == {"en"}
