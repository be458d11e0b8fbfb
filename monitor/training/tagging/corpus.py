"""The posts that the tagger learns from: our own examples, and samples of public sets."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from monitor.concepts.folding import unaccented
from monitor.concepts.identifying import identify
from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.facts.fact import HARMS
from monitor.facts.grammar import UNLISTED, grammar_of
from monitor.facts.places import is_demonym
from monitor.facts.spans import TAGS
from monitor.facts.terms import reaction_keywords
from monitor.language_folders import BASE_LANGUAGE, language_folder, shipped_languages
from monitor.training.recipe.corpus import background, is_english, read_rows
from monitor.training.tagging.guesses import Guesser
from monitor.training.tagging.marks import Mark, Marked, Writer
from monitor.training.tagging.recipe import recipe_of

Item = TypeVar("Item")

NO_REACTION = frozenset({"reaction"})
COMPLAINTS = frozenset({"reaction", "symptom"})
# The task `symptoms` is about the present, but a symptom of last week is still a fact.
_OF_THE_PAST = frozenset({"past", "history", "habit", "pair", "pairs"})
_LONGEST_REACTION = 40
_NO_SPACE_BEFORE = re.compile(r"[.,!?:;)]+|['’]\w+|n't")
# What the multilingual tagger takes of the base language's posts, and of each other one's real posts.
_OF_THE_BASE, _OF_EACH_OTHER = 8000, 1000
_TYPED_IN_HASTE = 0.2


def base_corpus(folder: Path) -> list[Marked]:
    random = Random(0)
    crises = [row["text"] for row in read_rows(folder / "crisislex_t26.jsonl") if is_english(row["text"])]
    ordinary = background(folder)
    guesser = Guesser([*ordinary, *crises], BASE_LANGUAGE)
    posts = [
        *_ours(random, BASE_LANGUAGE, guesser),
        *_psytar(folder, random),
        *_broad_twitter(folder, random),
    ]
    unmarked = [*_sample(random, crises, guesser.may_hold_a_toll, 1200, 1500), *random.sample(ordinary, 1200)]
    return list(map(guesser.complete, posts + [Marked(text, [], NO_REACTION) for text in unmarked]))


def multilingual_corpus(folder: Path) -> list[Marked]:
    """Real posts in languages that have no folder show the tagger how it is to read with no word lists."""
    random, crises = Random(0), defaultdict[str, list[str]](list)
    for row in read_rows(folder / "crisislex_t26.jsonl"):
        if not is_english(row["text"]):
            crises[grammar_of(identify(row["text"], None, (), ())).language].append(row["text"])
    posts = random.sample(base_corpus(folder), _OF_THE_BASE)
    for language in (*shipped_languages()[1:], UNLISTED):
        written = [
            row["text"] for task in ("adr", "crisis", "phm", "symptoms") for row in _examples(task, language)
        ]
        guesser = Guesser([*written, *crises[language]], language)
        real = _sample(
            random, dict.fromkeys(crises[language]), guesser.may_hold_a_toll, *[_OF_EACH_OTHER // 2] * 2
        )
        own = [*_ours(random, language, guesser), *(Marked(text, [], NO_REACTION) for text in real)]
        posts += [_in_haste(guesser.complete(post), random)._replace(language=language) for post in own]
    return posts


def _in_haste(post: Marked, random: Random) -> Marked:
    """Now and then without capitals and accents, which the multilingual student sees."""
    typed = unaccented(post.text.lower())
    is_chosen = random.random() < _TYPED_IN_HASTE and len(typed) == len(post.text)
    return post._replace(text=typed) if is_chosen else post


def _ours(random: Random, language: str, guesser: Guesser) -> Iterator[Marked]:
    if (language_folder(language) / "facts" / "places.txt").is_file():
        yield from _written(Writer(random, language))
    yield from _reactions(random, language)
    yield from _symptoms(random, language)
    crises, illnesses = ([row["text"] for row in _examples(task, language)] for task in ("crisis", "phm"))
    unmarked = _sample(random, crises, guesser.may_hold_a_toll, 500, 300) + _some(random, illnesses, 500)
    yield from (Marked(text, [], NO_REACTION) for text in unmarked)


def _written(writer: Writer) -> Iterator[Marked]:
    for name in ("places", "tolls"):
        yield from (Marked(*each, NO_REACTION | {"place", *HARMS}) for each in writer.examples(name, 4))
    for text, marks in writer.examples("complaints", 6):
        blames = {"blamed"} if any(mark.tag == "blamed" for mark in marks) else set()
        yield Marked(text, _as_symptoms_too(marks), frozenset(TAGS) - {"blamed"} | blames)


def _reactions(random: Random, language: str) -> Iterator[Marked]:
    rows = _examples("adr", language)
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


def _symptoms(random: Random, language: str) -> Iterator[Marked]:
    """These examples mark keywords alone, so any other wording of a complaint is unsure."""
    sets = {"drugs": load_lexicon("drugs", language), "other": reaction_keywords(language)}
    finder = KeywordFinder(sets, language)
    rows = [row for row in _examples("symptoms", language) if _OF_THE_PAST.isdisjoint(row["kind"].split("_"))]
    for row in _some(random, [row for row in rows if row["label"] == "none" or "affirmed" in row], 1800):
        found = finder.find(row["text"])
        marks = [Mark(start, end, "symptom") for start, end in row.get("affirmed", ())]
        complete = COMPLAINTS - {"reaction" for each in found if each.concept == "drugs"}
        yield Marked(
            row["text"], marks, complete, [Mark(each.start, each.end, "symptom") for each in found if marks]
        )


def _psytar(folder: Path, random: Random) -> Iterator[Marked]:
    """Most sentences leave the drug to the review's heading, so it is put in. Some reactions lack a span."""
    finder = KeywordFinder({"symptoms": load_lexicon("symptoms"), "reactions": reaction_keywords()})
    lead_ins = recipe_of(BASE_LANGUAGE).lead_in.listed
    rows = [row for row in read_rows(folder / "reactions_psytar.jsonl") if len(row["text"]) < 200]
    for row in _sample(random, rows, lambda row: bool(row["label"] or row["withdrawal"]), 1800, 800):
        drug = row["topic"].removesuffix("xr")
        lead_in = "{text}" if drug in row["text"].lower() else random.choice(lead_ins)
        text, shift = (
            lead_in.format(drug=drug, text=row["text"]),
            lead_in.replace("{drug}", drug).index("{text}"),
        )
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
        places = [mark for mark in marks if not is_demonym(text[mark.start : mark.end], grammar_of())]
        # It marks a hashtag whole, or not at all.
        tags = [Mark(*tag.span(), "place") for tag in re.finditer(r"#\w+", text) if not tag[0][1:].istitle()]
        places = [mark for mark in places if not any(tag.start <= mark.start < tag.end for tag in tags)]
        yield Marked(text, places, NO_REACTION | {"place"}, tags)


def _as_symptoms_too(marks: list[Mark]) -> list[Mark]:
    return marks + [mark._replace(tag="symptom") for mark in marks if mark.tag == "reaction"]


def _examples(task: str, language: str) -> list[Any]:
    path = language_folder(language) / "examples" / f"{task}.jsonl"
    return list(read_rows(path)) if path.is_file() else []


def _some(random: Random, items: Sequence[Item], most: int) -> list[Item]:
    return random.sample(items, min(most, len(items)))


def _sample(
    random: Random, items: Iterable[Item], test: Callable[[Item], bool], passing: int, others: int
) -> list[Item]:
    """At most so many that pass the test, and so many that do not."""
    shuffled = list(items)
    random.shuffle(shuffled)
    return [each for each in shuffled if test(each)][:passing] + [
        each for each in shuffled if not test(each)
    ][:others]
