"""What the tagger is taught."""

import json
from random import Random

from monitor.detection.task import DATA
from monitor.facts.spans import TAGS
from monitor.training.tagging.guesses import Guesser
from monitor.training.tagging.marks import Marked, Writer


def test_every_written_example_has_known_tags_and_no_notation_left():
    writer = Writer(Random(0), "en")
    examples = [each for name in ("places", "tolls", "complaints") for each in writer.examples(name, 1)]
    assert {mark.tag for _, marks in examples for mark in marks} == set(TAGS) - {"first"}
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
