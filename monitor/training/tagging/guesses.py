"""Marks by rule, for real posts that nobody has marked. What a rule cannot tell is left unsure."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from monitor.concepts.lexicon import word_classes
from monitor.concepts.mention import Mention
from monitor.facts.clues import find_names
from monitor.facts.fact import HARMS
from monitor.facts.grammar import grammar_of, plain
from monitor.facts.numbers import find_counts
from monitor.facts.places import is_demonym, prominence
from monitor.facts.words import IN_HASHTAG, find_words
from monitor.training.tagging.marks import Mark, Marked
from monitor.training.tagging.recipe import recipe_of

SURE_PROMINENCE = 5.7


class Guesser:
    """It learns from `texts` which words are common ones, by how often they are in lower case."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._grammar, self._recipe = grammar_of(language), recipe_of(language)
        spelled = Counter(word for text in texts for word in re.findall(r"(?<![#@/\w])[^\W\d_]+", text))
        self._common = {
            word
            for word, count in spelled.items()
            if word.islower() and count > max(1, spelled[word.title()] / 8)
        }
        if "capitalised" in self._recipe.nouns:
            frequent = (word for word, count in spelled.items() if count > 1)
            self._common |= {word.lower() for word in frequent if prominence(word, self._grammar) < 4}
        self._common |= {*self._recipe.common.listed, *self._grammar.ordinary.listed}
        self._names = {name.lower() for names in word_classes("names").values() for name in names}

    def may_hold_a_toll(self, text: str) -> bool:
        return self._may_tell_of_harm(text) and bool(re.search(r"\s\d", text))

    def _may_tell_of_harm(self, text: str) -> bool:
        """Always, in a language whose words for harm are unknown."""
        return not self._recipe.harm.listed or bool(re.search(self._recipe.harm.pattern, plain(text)))

    def complete(self, post: Marked) -> Marked:
        """With places and tolls too, unless it has them."""
        words = find_words(post.text, [], self._grammar)
        marks, unsure = list(post.marks), list(post.unsure)
        if "place" not in post.complete:
            self._places(words, marks, unsure)
        if "dead" not in post.complete and self._may_tell_of_harm(post.text):
            self._tolls(words, marks, unsure)
        return post._replace(marks=marks, complete=post.complete | {"place", *HARMS}, unsure=unsure)

    def _places(self, words: Sequence[Mention], marks: list[Mark], unsure: list[Mark]) -> None:
        spelled = [word.term or "" for word in words]
        rare = [
            word[0].isalpha() and word.lower() not in self._common and not is_demonym(word, self._grammar)
            for word in spelled
        ]
        doubtful = {
            at
            for at, word in enumerate(words)
            if rare[at] and (word.concept == IN_HASHTAG or not spelled[at].islower())
        }
        for span, size in find_names(spelled, self._grammar):
            name, before = " ".join(spelled[span]), spelled[span.start - 1] if span.start else ""
            if any(rare[span]) and plain(before) not in self._recipe.storm:
                doubtful.update(range(span.start, span.stop))
                if size >= SURE_PROMINENCE and len(name) > 3 and name.lower() not in self._names:
                    marks.append(Mark(words[span.start].start, words[span.stop - 1].end, "place"))
        # A common word with a capital may belong to the name beside it: Boulder County.
        doubtful |= {at for at, word in enumerate(spelled) if word.istitle() and doubtful & {at - 1, at + 1}}
        unsure += [Mark(words[at].start, words[at].end, "place") for at in sorted(doubtful)]

    def _tolls(self, words: Sequence[Mention], marks: list[Mark], unsure: list[Mark]) -> None:
        spelled = [plain(word.term or "") for word in words]
        for first, last, count in find_counts(spelled, self._grammar):
            before, after = " ".join(spelled[:first]) + " ", " ".join(spelled[last:])
            start, end = words[first].start, words[last - 1].end
            if (harm := self._harm(before, after)) and count not in (0, *range(1990, 2030)):
                marks.append(Mark(start, end, harm))
            elif not re.match(rf"(?:- )?{self._recipe.thing.pattern}\b", after):
                unsure += [Mark(start, end, harm) for harm in HARMS]

    def _harm(self, before: str, after: str) -> str | None:
        """Of a count between these words."""
        recipe = self._recipe
        for harm, state in zip(HARMS, (recipe.are_dead, recipe.are_injured, recipe.are_missing), strict=True):
            if re.match(rf"(?:(?:\+|{recipe.between.pattern}) )*{state.pattern}\b", after):
                return harm
        if re.match(rf"(?:{recipe.no_noun.pattern}|http\S*|\W+)?(?: |$)", after):
            for harm, verb in zip(HARMS, (recipe.kills, recipe.injures), strict=False):
                if re.search(rf"\b{verb.pattern} (?:{recipe.about.pattern} )*$", before):
                    return harm
        return None
