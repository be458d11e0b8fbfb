"""Reading the facts out of texts, on the token vectors that judging them has made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.concepts.mention import Mention
from monitor.concepts.passages import Passage
from monitor.detection.featurizer import Featurizer
from monitor.detection.parts import in_parts
from monitor.detection.reading import all_passages
from monitor.detection.task import Task
from monitor.encoder.encoder import Encoder
from monitor.encoder.token_vectors import TokenVectors
from monitor.encoder.tokens import Tokens
from monitor.facts.clues import find_clues
from monitor.facts.fact import Fact
from monitor.facts.grammar import grammar_of
from monitor.facts.spans import Tagged
from monitor.facts.tagger import Tagger, file_for
from monitor.facts.terms import reaction_keywords
from monitor.facts.words import find_words
from monitor.language_folders import BASE_LANGUAGE, shipped_languages
from monitor.learning.bags import Floats

# Only the built-in list of drugs is masked, so a user's own are found as a set apart.
_OWN_DRUGS = "own drugs"


class Worded(NamedTuple):
    """A text's words, each with its vector, and the keywords among them."""

    words: list[Mention]
    keywords: list[Mention]
    vectors: Floats


class Extractor:
    """The shipped taggers, each on the encoder that it was trained on, whichever the tasks' models have.

    The multilingual one is loaded when a text first needs it. Loading either raises UserError if its
    encoder is not to be had.
    """

    def __init__(self, featurizer: Featurizer, tasks: Iterable[Task], vocabulary: Mapping[str, str]) -> None:
        """It knows the medicines that these tasks add."""
        self._featurizer = featurizer
        self._taggers: dict[Path, tuple[Tagger, Encoder]] = {}
        self._own_drugs = _own_drugs(tasks)
        self._vocabulary = vocabulary
        self._tagger(BASE_LANGUAGE)

    def token_vectors(self, language: str = BASE_LANGUAGE) -> TokenVectors:
        """An empty store, for one batch in this language."""
        tagger, encoder = self._tagger(language)
        return TokenVectors(encoder, tagger.tap)

    def __call__(
        self, texts: Sequence[str], tokens: TokenVectors | None = None, language: str = BASE_LANGUAGE
    ) -> list[list[Fact]]:
        """Each text's facts, with its places not yet resolved."""
        if not texts:
            return []
        (tagger, _), grammar = self._tagger(language), grammar_of(language)
        posts = read_words(texts, language, tokens or self.token_vectors(language), self._own_drugs)
        clues = [find_clues(post.words, post.keywords, grammar) for post in posts]
        chances = tagger.chances([post.vectors for post in posts], clues)
        return [
            list(map(self._in_own_terms, Tagged(text, post.words, post.keywords, own, grammar).facts()))
            for text, post, own in zip(texts, posts, chances, strict=True)
        ]

    def each_in(self, texts: Sequence[str], languages: Sequence[str]) -> list[list[Fact]]:
        """The same for any number of texts, each in its own language."""
        found: dict[str, Iterator[list[Fact]]] = {}
        for language in dict.fromkeys(languages):
            own = [text for text, its in zip(texts, languages, strict=True) if its == language]
            found[language] = iter([facts for part in in_parts(own) for facts in self(part, None, language)])
        return [next(found[language]) for language in languages]

    def _tagger(self, language: str) -> tuple[Tagger, Encoder]:
        if (path := file_for(language)) not in self._taggers:
            tagger = Tagger.load(path)
            encoder = self._featurizer.like(tagger.encoder).encoder
            tagger.narrow.to(encoder.device)
            self._taggers[path] = tagger, encoder
        return self._taggers[path]

    def _in_own_terms(self, fact: Fact) -> Fact:
        own = fact.kind == "reaction" and self._vocabulary.get(fact.term or "")
        return replace(fact, term=own) if own else fact


def read_words(
    texts: Sequence[str], language: str, tokens: TokenVectors, own_drugs: tuple[Keyword, ...] = ()
) -> list[Worded]:
    """The texts are cut into the very passages that were judged, so `tokens` already has most of them."""
    grammar = grammar_of(language)
    keywords = list(map(_finder(own_drugs, grammar.language).find, texts))
    words = [find_words(text, own, grammar) for text, own in zip(texts, keywords, strict=True)]
    posts = [
        all_passages(text, [*own_words, *own_keywords], tokens.encoder.masks, language)
        for text, own_words, own_keywords in zip(texts, words, keywords, strict=True)
    ]
    passages = [passage for post in posts for passage in post]
    encoded = zip(
        tokens.encoder.tokenizer(passages), tokens.of([each.text for each in passages]), strict=True
    )
    return [
        Worded(own_words, _with_one_set_of_drugs(own_keywords), _vectors(own_words, post, encoded))
        for own_words, own_keywords, post in zip(words, keywords, posts, strict=True)
    ]


@lru_cache(maxsize=len(shipped_languages()) + 1)
def _finder(own_drugs: tuple[Keyword, ...], language: str) -> KeywordFinder:
    sets = {name: load_lexicon(name, language) for name in BUILT_IN}
    return KeywordFinder(sets | {"reactions": reaction_keywords(language), _OWN_DRUGS: own_drugs}, language)


def _vectors(
    words: Sequence[Mention], passages: Sequence[Passage], encoded: Iterator[tuple[Tokens, Floats]]
) -> Floats:
    """Each word's mean token. Where passages overlap, it is from the one that shows most on both sides."""
    rows = {id(word): row for row, word in enumerate(words)}
    found = list(zip(passages, encoded, strict=False))
    # A text of nothing but invisible characters has words, and no token for them.
    vectors, margins = np.tile(found[0][1][1][0], (len(words), 1)), np.full(len(words), -1)
    for passage, (tokens, matrix) in found:
        ranges = zip(map(id, passage.mentions), tokens.ranges[1:], strict=True)
        own = [(rows[mention], *span) for mention, span in ranges if mention in rows]
        row, start, end = np.array(own, int).reshape(-1, 3).T
        token, margin = np.arange(len(matrix)), np.minimum(start, len(matrix) - end)
        shares = ((start[:, None] <= token) & (token < end[:, None])) / (end - start)[:, None]
        better = margin > margins[row]
        vectors[row[better]], margins[row[better]] = (
            shares[better].astype(np.float32) @ matrix,
            margin[better],
        )
    return vectors


def _own_drugs(tasks: Iterable[Task]) -> tuple[Keyword, ...]:
    own = {
        each: None
        for task in tasks
        if task.sets.get("drug") != "drugs"
        for each in task.keywords.get("drug", ())
    }
    built_in = set(load_lexicon("drugs")) if own else set()
    return tuple(keyword for keyword in own if keyword not in built_in)


def _with_one_set_of_drugs(keywords: list[Mention]) -> list[Mention]:
    """A user's name for a medicine outranks ours."""
    own = {(each.start, each.end) for each in keywords if each.concept == _OWN_DRUGS}
    return [
        replace(each, concept="drugs") if each.concept == _OWN_DRUGS else each
        for each in keywords
        if each.concept != "drugs" or (each.start, each.end) not in own
    ]
