"""Guessing which word of a post could be a keyword: the one that most resembles those on a task's list."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from monitor.concepts.folders import BASE_LANGUAGE
from monitor.concepts.folding import fold
from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon, word_classes
from monitor.concepts.notation import NUMBER
from monitor.concepts.passages import Passage
from monitor.detection.task import Task, languages_of, load_tasks
from monitor.learning.bags import Floats
from monitor.learning.regression import fit_fresh
from monitor.learning.scoring import Linear
from monitor.settings import BUILT_IN_TASKS
from monitor.training.examples import shipped_examples

if TYPE_CHECKING:
    from monitor.encoder.encoder import Encoder

_KEYWORDS_TO_LEARN_FROM = 300
_COMMON_WORDS = 600
_WORDS_OF_A_POST = 40
# Few, as a daemon's posts queue behind them.
_ENCODED_AT_ONCE = 64

_WORD = re.compile(r"https?://\S+|[@&]\w+|\b([^\W\d_]{3,30}(?:'s)?)\b")


class Guess(NamedTuple):
    word: str
    concept: str


class _Kind(NamedTuple):
    """The log-odds that a word belongs on a list, and the words that are known to belong on another."""

    likeness: Linear
    foreign: set[str]


class Guesser:
    """Learns what a list's words have in common from their vectors, each word encoded on its own."""

    def __init__(self, encoder: "Encoder") -> None:
        self._encoder = encoder
        self._kinds: dict[tuple[str, str], _Kind] = {}

    def guess(self, texts: Sequence[str], tasks: Sequence[Task]) -> dict[str, list[Guess | None]]:
        """For each task and text, the best guess, if any is good. Blocks."""
        found = [phrases(text) for text in texts]
        vocabulary = list(dict.fromkeys(phrase for each in found for phrase in each))
        vectors = self._vectors(vocabulary)
        guesses = {}
        for task in tasks:
            like: dict[str, tuple[float, str]] = {}
            for concept in task.keywords if vocabulary else ():
                kind = self._kind(task, concept)
                for phrase, odds in zip(vocabulary, kind.likeness(vectors)[:, 0], strict=True):
                    if odds > like.get(phrase, (0,))[0] and phrase not in kind.foreign:
                        like[phrase] = (odds, concept)
            everyday = _everyday_abroad(task)
            like = {phrase: each for phrase, each in like.items() if everyday.isdisjoint(phrase.split())}
            guesses[task.name] = [_best(each, like) for each in found]
        return guesses

    def _kind(self, task: Task, concept: str) -> _Kind:
        """A built-in list serves as a contrast, unless it is of the same kind."""
        if (task.name, concept) not in self._kinds:
            names = _names(task.keywords[concept], _KEYWORDS_TO_LEARN_FROM)
            unlike = [each for each in map(load_lexicon, BUILT_IN) if _share_listed(names, each) < 1 / 3]
            contrasts = [word for lexicon in unlike for word in _names(lexicon, 150)]
            finder = KeywordFinder({concept: task.keywords[concept]})
            others = np.vstack([self._ordinary, self._vectors(contrasts)])
            others = others[[not finder.find(phrase) for phrase in (*_ordinary_phrases(), *contrasts)]]
            labels = np.repeat([0, 1], [len(names), len(others)])
            likeness = fit_fresh(np.vstack([self._vectors(names), others]), labels, C=0.01)
            is_known_kind = len(unlike) < len(BUILT_IN)
            foreign = {form for lexicon in unlike for form in _forms(lexicon)} if is_known_kind else set()
            self._kinds[task.name, concept] = _Kind(likeness, foreign)
        return self._kinds[task.name, concept]

    @cached_property
    def _ordinary(self) -> Floats:
        return self._vectors(_ordinary_phrases())

    def _vectors(self, words: Sequence[str]) -> Floats:
        alone = [Passage(word, (), ((0, len(word)),)) for word in words]
        parts = (alone[at : at + _ENCODED_AT_ONCE] for at in range(0, len(alone), _ENCODED_AT_ONCE))
        rows = [matrix[1] for part in parts for matrix in self._encoder.encode(part)]
        return np.array(rows).reshape(-1, self._encoder.width)


def phrases(text: str) -> list[str]:
    """The words that could name something, and then each two of them that stand side by side.

    >>> phrases("@ann My dad had a Heart Attack https://t.co/x")
    ['dad', 'heart', 'attack', 'heart attack']
    """
    folded = fold(text)
    found = [each for each in _WORD.finditer(folded) if each[1] and each[1] not in ENGLISH_STOP_WORDS]
    words = found[:_WORDS_OF_A_POST]
    pairs = (f"{a[1]} {b[1]}" for a, b in pairwise(words) if folded[a.end() : b.start()] == " ")
    return [*(word[1] for word in words), *pairs]


def _everyday_abroad(task: Task) -> set[str]:
    """The commonest words of its other languages, which an English encoder takes for rare names."""
    others = (language for language in languages_of([task]) if language != BASE_LANGUAGE)
    return {word for language in others for word in word_classes("everyday", language).get("everyday", ())}


def _names(keywords: Sequence[Keyword], most: int) -> list[str]:
    """Each term, and its first other form, which for a medicine is its brand."""
    names = {name for each in keywords for name in (each.term, *each.forms[:2]) if NUMBER not in name}
    return random.Random(0).sample(sorted(names), min(most, len(names))) or [keywords[0].term]


def _best(found: Sequence[str], like: Mapping[str, tuple[float, str]]) -> Guess | None:
    """A word outranks a pair. A common one such as "diagnosed" is seldom a name, so it comes last."""
    common = _ordinary_phrases()[:_COMMON_WORDS]
    ranked = (
        (phrase not in common, " " not in phrase, like[phrase], phrase) for phrase in found if phrase in like
    )
    best = max(ranked, default=None)
    return best and Guess(best[-1], like[best[-1]][1])


def _share_listed(names: Sequence[str], keywords: Sequence[Keyword]) -> float:
    return len(_forms(keywords).intersection(map(str.lower, names))) / len(names)


def _forms(keywords: Sequence[Keyword]) -> set[str]:
    return {form for keyword in keywords for form in (keyword.term, *keyword.forms)}


@cache
def _ordinary_phrases() -> list[str]:
    """What a keyword is to be told from: the common words, then rare ones, pairs and hashtags."""
    texts = (example.text for task in load_tasks(BUILT_IN_TASKS) for example in shipped_examples(task)[::3])
    finder = KeywordFinder({name: load_lexicon(name) for name in BUILT_IN})
    counts = Counter(phrase for text in texts for phrase in phrases(text))
    ranked = [phrase for phrase, _ in counts.most_common() if not finder.find(phrase)]
    words, pairs = ([phrase for phrase in ranked if (" " in phrase) == two] for two in (False, True))
    draw, common = random.Random(0), words[:_COMMON_WORDS]
    hashtags = ["".join(draw.sample(common, draw.choice((2, 3)))) for _ in range(150)]
    return [*common, *draw.sample(words[_COMMON_WORDS:], 500), *draw.sample(pairs, 500), *hashtags]
