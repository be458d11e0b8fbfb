"""What the tagger is taught."""

import json
from random import Random

import pytest

from monitor.detection.task import DATA
from monitor.facts.spans import TAGS
from monitor.language_folders import shipped_languages
from monitor.training.tagging.guesses import Guesser
from monitor.training.tagging.marks import Marked, Writer


@pytest.mark.parametrize("language", shipped_languages())
def test_every_written_example_has_known_tags_and_no_notation_left(language):
    writer = Writer(Random(0), language)
    examples = [each for name in ("places", "tolls", "complaints") for each in writer.examples(name, 1)]
    assert {mark.tag for _, marks in examples for mark in marks} | {"blamed"} == set(TAGS) - {"first"}
    assert [text for text, _ in examples if set(text) & set("[]{}")] == []


def test_the_reactions_marked_in_the_starters_examples_lie_in_their_texts():
    rows = map(json.loads, (DATA / "languages" / "en" / "examples" / "adr.jsonl").read_bytes().splitlines())
    spans = [row["text"][start:end] for row in rows for start, end in row.get("reactions", ())]
    assert spans and all(span and span == span.strip() for span in spans)


def test_rules_mark_what_is_plain_and_leave_the_rest_unsure():
    text = "nice: 12 dead in Nepal, 40 homes lost, 7 of Zorbu hurt"
    post = Guesser(["nice dead in homes lost of hurt"] * 2, "en").complete(Marked(text, [], frozenset()))
    marks, unsure = (
        {(text[start:end], tag) for start, end, tag in each} for each in (post.marks, post.unsure)
    )
    assert marks == {("12", "dead"), ("Nepal", "place")}
    assert {words for words, _ in unsure - marks} == {"7", "Zorbu"}


@pytest.mark.parametrize(
    ("language", "text", "marks", "unsure"),
    [
        ("es", "deja 1.200 muertos, 40 casas y 7 niños", {("1.200", "dead")}, {"7"}),
        ("de", "Zwölf Menschen sind verletzt, 40 Häuser", {("Zwölf", "injured")}, set()),
        ("it", "12 morti", set(), {"12"}),
    ],
)
def test_tolls_are_guessed_by_a_languages_own_rules_and_with_none_all_are_unsure(
    language, text, marks, unsure
):
    post = Guesser([], language).complete(Marked(text, [], frozenset({"place"})))
    assert {(text[start:end], tag) for start, end, tag in post.marks} == marks
    assert {text[start:end] for start, end, _ in post.unsure} == unsure
