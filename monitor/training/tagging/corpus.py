"""The posts that the tagger learns from: our own examples, and samples of public sets."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.detection.task import DATA
from monitor.facts.places import is_demonym
from monitor.facts.spans import HARMS, TAGS
from monitor.facts.terms import reaction_keywords
from monitor.training.recipe.corpus import background, is_english, read_rows
from monitor.training.tagging.guesses import HARM, Guesser
from monitor.training.tagging.marks import Mark, Marked, Writer

Item = TypeVar("Item")

NO_REACTION = frozenset({"reaction"})
COMPLAINTS = frozenset({"reaction", "symptom"})
# The task `symptoms` is about the present, but a symptom of last week is still a fact.
_OF_THE_PAST = ("past", "history", "habit", "pair")
_LONGEST_REACTION = 40
_LEAD_INS = (("{}: ", ""), ("", " #{}"), ("On {}. ", ""), ("since starting {} ", ""), ("", " Thanks {}"))
_NO_SPACE_BEFORE = re.compile(r"[.,!?:;)]+|['’]\w+|n't")


def corpus(folder: Path) -> list[Marked]:
    random = Random(0)
    crises = [row["text"] for row in read_rows(folder / "crisislex_t26.jsonl") if is_english(row["text"])]
    ordinary = background(folder)
    posts = [
        *_written(Writer(random)),
        *_reactions(random),
        *_symptoms(random),
        *_psytar(folder, random),
        *_broad_twitter(folder, random),
    ]
    unmarked = [
        *_sample(random, crises, _may_hold_a_toll, 1200, 1500),
        *_sample(random, [row["text"] for row in _examples("crisis")], _may_hold_a_toll, 500, 300),
        *random.sample([row["text"] for row in _examples("phm")], 500),
        *random.sample(ordinary, 1200),
    ]
    posts += [Marked(text, [], NO_REACTION) for text in unmarked]
    return list(map(Guesser([*ordinary, *crises]).complete, posts))


def _written(writer: Writer) -> Iterator[Marked]:
    for name in ("places", "tolls"):
        yield from (Marked(*each, NO_REACTION | {"place", *HARMS}) for each in writer.examples(name, 4))
    for text, marks in writer.examples("complaints", 6):
        blames = {"blamed"} if any(mark.tag == "blamed" for mark in marks) else set()
        yield Marked(text, _as_symptoms_too(marks), frozenset(TAGS) - {"blamed"} | blames)


def _reactions(random: Random) -> Iterator[Marked]:
    rows = _examples("adr")
    for row in _sample(random, rows, lambda row: row["label"] == "none", 1500, len(rows)):
        reactions = [Mark(start, end, "reaction") for start, end in row.get("reactions", ())]
        blamed = [Mark(start, end, "blamed") for start, end in row.get("affirmed", ())]
        complete = {"reaction"} if reactions or row["label"] == "none" else set()
        if complete or row["kind"].endswith("_mentions"):
            yield Marked(
                row["text"],
                _as_symptoms_too(reactions) + blamed,
                frozenset(complete | {each.tag for each in blamed}),
            )


def _symptoms(random: Random) -> Iterator[Marked]:
    """These examples mark keywords alone, so any other wording of a complaint is unsure."""
    finder = KeywordFinder({"drugs": load_lexicon("drugs"), "other": reaction_keywords()})
    rows = [row for row in _examples("symptoms") if row["kind"] not in _OF_THE_PAST]
    for row in random.sample([row for row in rows if row["label"] == "none" or "affirmed" in row], 1800):
        found = finder.find(row["text"])
        marks = [Mark(start, end, "symptom") for start, end in row.get("affirmed", ())]
        complete = COMPLAINTS - {"reaction" for each in found if each.concept == "drugs"}
        yield Marked(
            row["text"], marks, complete, [Mark(each.start, each.end, "symptom") for each in found if marks]
        )


def _psytar(folder: Path, random: Random) -> Iterator[Marked]:
    """Most sentences leave the drug to the review's heading, so it is put in. Some reactions lack a span."""
    finder = KeywordFinder({"symptoms": load_lexicon("symptoms"), "reactions": reaction_keywords()})
    rows = [row for row in read_rows(folder / "reactions_psytar.jsonl") if len(row["text"]) < 200]
    for row in _sample(random, rows, lambda row: bool(row["label"] or row["withdrawal"]), 1800, 800):
        drug = row["topic"].removesuffix("xr")
        before, after = ("", "") if drug in row["text"].lower() else random.choice(_LEAD_INS)
        text, shift = before.format(drug) + row["text"] + after.format(drug), len(before.format(drug))
        spans = [Mark(each["start"] + shift, each["end"] + shift, each["kind"]) for each in row["spans"]]
        own = [span._replace(tag="reaction") for span in spans if span.tag in ("ADR", "WD")]
        treated = {at for span in spans if span.tag in ("SSI", "DI") for at in range(span.start, span.end)}
        missed = [
            Mark(each.start, each.end, "reaction") for each in finder.find(text) if each.start not in treated
        ]
        if own or not (row["label"] or row["withdrawal"]):
            marks = [mark for mark in own if mark.end - mark.start <= _LONGEST_REACTION]
            yield Marked(text, _as_symptoms_too(marks), NO_REACTION, own + missed)


def _broad_twitter(folder: Path, random: Random) -> Iterator[Marked]:
    """Its tokens are joined up again. It counts some demonyms as places, and we do not."""
    rows = list(read_rows(folder / "mentions_btc.jsonl"))
    for row in _sample(random, rows, lambda row: "B-LOC" in row["ner"], 2000, 1800):
        text, marks = "", list[Mark]()
        for token, label in zip(row["tokens"], row["ner"], strict=True):
            text += " " * (text[-1:] not in "@#(" and not _NO_SPACE_BEFORE.fullmatch(token)) + token
            if label == "I-LOC" and marks:
                marks[-1] = marks[-1]._replace(end=len(text))
            elif label == "B-LOC":
                marks.append(Mark(len(text) - len(token), len(text), "place"))
        places = [mark for mark in marks if not is_demonym(text[mark.start : mark.end])]
        # It marks a hashtag whole, or not at all.
        tags = [Mark(*tag.span(), "place") for tag in re.finditer(r"#\w+", text) if not tag[0][1:].istitle()]
        places = [mark for mark in places if not any(tag.start <= mark.start < tag.end for tag in tags)]
        yield Marked(text, places, NO_REACTION | {"place"}, tags)


def _as_symptoms_too(marks: list[Mark]) -> list[Mark]:
    return marks + [mark._replace(tag="symptom") for mark in marks if mark.tag == "reaction"]


def _may_hold_a_toll(text: str) -> bool:
    return bool(HARM.search(text) and re.search(r"\s\d", text))


def _examples(task: str) -> list[Any]:
    return list(read_rows(DATA / "languages" / "en" / "examples" / f"{task}.jsonl"))


def _sample(
    random: Random, items: Iterable[Item], test: Callable[[Item], bool], passing: int, others: int
) -> list[Item]:
    """At most so many that pass the test, and so many that do not."""
    shuffled = list(items)
    random.shuffle(shuffled)
    return [each for each in shuffled if test(each)][:passing] + [
        each for each in shuffled if not test(each)
    ][:others]
