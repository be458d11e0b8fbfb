import pytest

from monitor.concepts.lexicon import load_lexicon
from monitor.errors import UserError
from monitor.facts.grammar import grammar_of
from monitor.facts.terms import reaction_keywords, term_of
from monitor.facts.vocabulary import read_vocabulary


@pytest.mark.parametrize(
    ("words", "term"),
    [
        ("couldn’t sleep a wink", "insomnia"),
        ("hair started falling out", "hair loss"),
        ("gained 20 pounds", "weight gain"),
        ("head was really pounding", "headache"),
        ("sick to my stomach", "nausea"),
        ("felt like death", "feeling ill"),
        ("nauseaous", "nausea"),
        ("pancreatitis", "pancreatitis"),
        ("got the runs", "diarrhea"),
        ("the third night running", None),
        ("can't finish breakfast", None),
        ("a houseplant", None),
    ],
)
def test_a_complaint_has_its_term_however_it_is_worded(words, term):
    assert term_of(words.split(), grammar_of()) == term


def test_every_listed_term_is_its_own_term():
    terms = {keyword.term for keyword in (*reaction_keywords(), *load_lexicon("symptoms"))}
    assert {
        term: term_of(term.split(), grammar_of())
        for term in terms
        if term_of(term.split(), grammar_of()) != term
    } == {}


@pytest.mark.parametrize(
    "table",
    [
        "term,own term\nrash,Rash NOS\nhair loss,Alopecia\nnausea,\n",
        "\ufeffOur mapping\r\n\r\nCode;Own_Term;TERM\r\n1;Rash NOS; Rash\r\n\r\n2;Alopecia;Hair-Loss\r\n",
    ],
)
def test_a_users_table_maps_our_terms_to_theirs(tmp_path, table):
    (path := tmp_path / "terms.csv").write_text(table)
    assert read_vocabulary(path) == {"rash": "Rash NOS", "hair loss": "Alopecia"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("term,own term\ninsomia,X\n", "line 2.*Did you mean 'insomnia'"),
        ("term,own term\nrash,X\nrash,Y\n", "line 3.*two terms"),
        ("rash,X\n", "header row"),
        ("term,meddra\nrash,X\n", "own term"),
        (None, "no file"),
    ],
)
def test_a_wrong_table_is_refused_with_the_cause(tmp_path, table, cause):
    if table:
        (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(UserError, match=cause):
        read_vocabulary(tmp_path / "terms.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_in_another_encoding_is_refused_with_a_remedy_that_applies_to_it(tmp_path, encoding):
    (path := tmp_path / "terms.csv").write_text("term,own term\nnausea,Nausée\n", encoding)
    with pytest.raises(UserError, match="Save it as “CSV UTF-8”"):
        read_vocabulary(path)
