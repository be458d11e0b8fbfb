"""What surveys add up to: how many reports a task misses, and which keywords would find them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import mode

from monitor.concepts.keywords import Keyword
from monitor.concepts.spelling import spellings
from monitor.detection.synonyms import Synonyms
from monitor.detection.task import Task
from monitor.language_folders import BASE_LANGUAGE
from monitor.misses.survey import Miss, Survey
from monitor.retraining.sieve import wording

# The model takes many an odd word for a keyword once. A word counts when this many people have used it so.
FEWEST_POSTS = 2
MOST_SUGGESTIONS = 20
EXAMPLES = 3

# A miss, and the number of posts that it stands for.
_Weighted = tuple[Miss, float]


@dataclass(frozen=True)
class Suggestion:
    """`sampled` reports, most of them in `language`, held the word. They stand for `missed` in all."""

    word: str
    concept: str
    sampled: int
    missed: int
    examples: list[str]
    language: str = BASE_LANGUAGE


@dataclass(frozen=True)
class Findings:
    """Among `posts` posts the task `found` so many reports, and `missed` others, give or take `margin`.

    The margin is of 95%, and for the chance of the sample alone: the model's errors come on top.
    """

    posts: int
    sampled: int
    found: int
    missed: int
    margin: int
    suggestions: list[Suggestion]


def add_up(task: Task, surveys: Sequence[Survey], ruled_on: Collection[str] = ()) -> Findings:
    """Words that are keywords by now, or that someone has ruled on, count for nothing."""
    known = Synonyms([task], {BASE_LANGUAGE: {"ruled on": list(map(Keyword, ruled_on))}})
    by_word: dict[str, list[_Weighted]] = defaultdict(list)
    for survey in surveys:
        for miss in survey.misses:
            by_word[miss.word].append((miss, survey.posts / survey.sampled))
    counted = {
        word: misses
        for word, misses in _merged(by_word).items()
        if not word or (_voices(misses) >= FEWEST_POSTS and not known.terms(word))
    }
    weights = [weight for misses in counted.values() for _, weight in misses]
    suggestions = [each for word, misses in counted.items() if (each := _suggestion(word, misses))]
    return Findings(
        posts=sum(survey.posts for survey in surveys),
        sampled=sum(survey.sampled for survey in surveys),
        found=round(sum(survey.found for survey in surveys)),
        missed=round(sum(weights)),
        margin=round(1.96 * math.sqrt(sum(weight * (weight - 1) for weight in weights))),
        suggestions=sorted(suggestions, key=lambda each: (-each.sampled, each.word))[:MOST_SUGGESTIONS],
    )


def _merged(by_word: dict[str, list[_Weighted]]) -> dict[str, list[_Weighted]]:
    """A word takes in the spellings that it would match as a keyword, such as its plural."""
    merged: dict[str, list[_Weighted]] = {}
    heads: dict[str, str] = {}
    for word in sorted(by_word, key=lambda word: -len(by_word[word])):
        head = heads.get(word, word)
        merged.setdefault(head, []).extend(by_word[word])
        for spelling in spellings(head, _language(by_word[head])):
            heads.setdefault(spelling, head)
    return merged


def _voices(misses: Sequence[_Weighted]) -> int:
    """Copies of one text are one voice, and so are the posts of one author."""
    authors = {miss.author or at for at, (miss, _) in enumerate(misses)}
    texts = {wording(miss.text) if miss.text else at for at, (miss, _) in enumerate(misses)}
    return min(len(authors), len(texts))


def _suggestion(word: str, misses: Sequence[_Weighted]) -> Suggestion | None:
    """None unless some of its posts may be shown."""
    shown = {wording(miss.text): (miss.text, miss.concept) for miss, _ in reversed(misses) if miss.text}
    if not shown:
        return None
    texts, concepts = zip(*list(shown.values())[:EXAMPLES], strict=True)
    missed, language = round(sum(weight for _, weight in misses)), _language(misses)
    return Suggestion(word, concepts[0], len(misses), missed, list(texts), language)


def _language(misses: Sequence[_Weighted]) -> str:
    return mode(miss.language or BASE_LANGUAGE for miss, _ in misses)
