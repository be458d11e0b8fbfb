"""Guessing which word of a post could be a keyword: the one that most resembles those on a task's list."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from monitor.concepts.folding import fold
from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon, word_classes
from monitor.concepts.notation import NUMBER, parse
from monitor.concepts.passages import Passage
from monitor.detection.task import Task, load_tasks
from monitor.language_folders import BASE_LANGUAGE, shipped_or_base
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
    """Learns what a list's words have in common from their vectors, each word encoded on its own.

    It guesses in one language, with an encoder that knows that language.
    """

    def __init__(self, encoder: "Encoder", language: str = BASE_LANGUAGE) -> None:
        self._encoder = encoder
        self._language = language
        self._ordinary_phrases = _ordinary_phrases(shipped_or_base(language))
        self._kinds: dict[tuple[str, str], _Kind] = {}

    def guess(self, texts: Sequence[str], tasks: Sequence[Task]) -> dict[str, list[Guess | None]]:
        """For each task and text, the best guess, if any is good. Blocks."""
        found = [phrases(text, self._language) for text in texts]
        vocabulary = list(dict.fromkeys(phrase for each in found for phrase in each))
        vectors = self._vectors(vocabulary)
        guesses, common = {}, set(self._ordinary_phrases[:_COMMON_WORDS])
        for task in tasks:
            like: dict[str, tuple[float, str]] = {}
            for concept in task.keywords if vocabulary else ():
                kind = self._kind(task, concept)
                for phrase, odds in zip(vocabulary, kind.likeness(vectors)[:, 0], strict=True):
                    if odds > like.get(phrase, (0,))[0] and phrase not in kind.foreign:
                        like[phrase] = (odds, concept)
            guesses[task.name] = [_best(each, like, common) for each in found]
        return guesses

    def _kind(self, task: Task, concept: str) -> _Kind:
        """A built-in list serves as a contrast, unless it is of the same kind."""
        if (task.name, concept) not in self._kinds:
            keywords = task.keywords_in(self._language)[concept]
            names = _names(keywords, _KEYWORDS_TO_LEARN_FROM)
            lexicons = (load_lexicon(name, self._language) for name in BUILT_IN)
            unlike = [each for each in lexicons if _share_listed(names, each) < 1 / 3]
            contrasts = [word for lexicon in unlike for word in _names(lexicon, 150)]
            finder = KeywordFinder({concept: keywords}, self._language)
            others = np.vstack([self._ordinary, self._vectors(contrasts)])
            others = others[[not finder.find(phrase) for phrase in (*self._ordinary_phrases, *contrasts)]]
            labels = np.repeat([0, 1], [len(names), len(others)])
            likeness = fit_fresh(np.vstack([self._vectors(names), others]), labels, C=0.01)
            is_known_kind = len(unlike) < len(BUILT_IN)
            foreign = {form for lexicon in unlike for form in _forms(lexicon)} if is_known_kind else set()
            self._kinds[task.name, concept] = _Kind(likeness, foreign)
        return self._kinds[task.name, concept]

    @cached_property
    def _ordinary(self) -> Floats:
        return self._vectors(self._ordinary_phrases)

    def _vectors(self, words: Sequence[str]) -> Floats:
        alone = [Passage(word, (), ((0, len(word)),)) for word in words]
        parts = (alone[at : at + _ENCODED_AT_ONCE] for at in range(0, len(alone), _ENCODED_AT_ONCE))
        rows = [matrix[1] for part in parts for matrix in self._encoder.encode(part)]
        return np.array(rows).reshape(-1, self._encoder.width)


def phrases(text: str, language: str = BASE_LANGUAGE) -> list[str]:
    """The words that could name something, and then each two of them that stand side by side.

    >>> phrases("@ann My dad had a Heart Attack https://t.co/x")
    ['dad', 'heart', 'attack', 'heart attack']
    """
    folded, stop_words = fold(text), _stop_words(language)
    found = [each for each in _WORD.finditer(folded) if each[1] and each[1] not in stop_words]
    words = found[:_WORDS_OF_A_POST]
    pairs = (f"{a[1]} {b[1]}" for a, b in pairwise(words) if folded[a.end() : b.start()] == " ")
    return [*(word[1] for word in words), *pairs]


def _stop_words(language: str) -> frozenset[str]:
    if language == BASE_LANGUAGE:
        return frozenset(ENGLISH_STOP_WORDS)
    return word_classes("everyday", language).get("everyday", frozenset())


def _names(keywords: Sequence[Keyword], most: int) -> list[str]:
    """Each keyword's first few forms, among them a medicine's brand."""
    own = (each.forms[:3] if each.complete else (each.term, *each.forms[:2]) for each in keywords)
    names = {parse(name).words for forms in own for name in forms if NUMBER not in name}
    return random.Random(0).sample(sorted(names), min(most, len(names))) or [keywords[0].term]


def _best(found: Sequence[str], like: Mapping[str, tuple[float, str]], common: set[str]) -> Guess | None:
    """A word outranks a pair. A common one such as "diagnosed" is seldom a name, so it comes last."""
    ranked = (
        (phrase not in common, " " not in phrase, like[phrase], phrase) for phrase in found if phrase in like
    )
    best = max(ranked, default=None)
    return best and Guess(best[-1], like[best[-1]][1])


def _share_listed(names: Sequence[str], keywords: Sequence[Keyword]) -> float:
    return len(_forms(keywords).intersection(map(str.lower, names))) / len(names)


def _forms(keywords: Sequence[Keyword]) -> set[str]:
    return {parse(form).words for keyword in keywords for form in (keyword.term, *keyword.forms)}


@cache
def _ordinary_phrases(language: str) -> list[str]:
    """What a keyword is to be told from: the common words, then rare ones, pairs and hashtags."""
    step = 3 if language == BASE_LANGUAGE else 1  # English has many more.
    examples = (
        each for task in load_tasks(BUILT_IN_TASKS) for each in shipped_examples(task, [language])[::step]
    )
    finder = KeywordFinder({name: load_lexicon(name, language) for name in BUILT_IN}, language)
    counts = Counter(phrase for example in examples for phrase in phrases(example.text, language))
    ranked = [phrase for phrase, _ in counts.most_common() if not finder.find(phrase)]
    words, pairs = ([phrase for phrase in ranked if (" " in phrase) == two] for two in (False, True))
    draw, common = random.Random(0), words[:_COMMON_WORDS]
    hashtags = ["".join(draw.sample(common, draw.choice((2, 3)))) for _ in range(150)]
    rarer = (draw.sample(each, min(len(each), 500)) for each in (words[_COMMON_WORDS:], pairs))
    return [*common, *chain(*rarer), *hashtags]
