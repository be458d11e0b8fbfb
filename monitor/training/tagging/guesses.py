"""Marks by rule, for real posts that nobody has marked. What a rule cannot tell is left unsure."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from monitor.concepts.lexicon import word_classes
from monitor.concepts.mention import Mention
from monitor.facts.clues import find_names
from monitor.facts.numbers import find_counts
from monitor.facts.places import is_demonym
from monitor.facts.spans import HARMS
from monitor.facts.words import IN_HASHTAG, find_words
from monitor.training.tagging.marks import Mark, Marked

SURE_PROMINENCE = 5.7

_STORM = re.compile(r"hurricane|typhoon|storm|superstorm|cyclone", re.IGNORECASE)
_BETWEEN = r"(?:(?:\+|more|others?|people|persons|workers|now|are|were|have|been|confirmed|reported|still) )*"
_ABOUT = r"(?:(?:at least|over|more than|nearly|about|some|around) )?"
_STATES = {
    "dead": r"dead|died?|deaths|fatalities|bodies|(?:killed|feared dead)(?= (?:in|as|by|after|and|\W)|$)",
    "injured": "injured|hurt|wounded|injuries",
    "missing": "missing|unaccounted",
}
_VERBS = {
    "dead": r"kill(?:s|ed|ing)?|death toll [^\d.:]{0,40}(?:(?:rises|rose|climbs|up) to|reaches|hits|tops)",
    "injured": "injur(?:es|ing)|wound(?:s|ing)",
    "missing": "(?!)",
}
_NO_NOUN = re.compile(r"(?:people|in|as|and|after|at|on|http\S*|\W+)?(?: |$)")
_THINGS = re.compile(
    r"(?:- )?(?:homes|houses|acres|years?|days?|hours?|km|magnitude|evacuated|displaced|families)\b"
)
HARM = re.compile(
    r"dead|death|die|kill|injur|hurt|wound|missing|casualt|fatal|toll|bod(?:y|ies)|lives|victim", re.I
)


class Guesser:
    """It learns from `texts` which words are common ones, by how often they are in lower case."""

    def __init__(self, texts: Iterable[str]) -> None:
        spelled = Counter(word for text in texts for word in re.findall(r"(?<![#@/\w])[A-Za-z]+", text))
        self._common = {
            word
            for word, count in spelled.items()
            if word.islower() and count > max(1, spelled[word.title()] / 8)
        }
        self._common |= {"i", "i'm", "i've"}
        self._names = {name.lower() for names in word_classes("names").values() for name in names}

    def complete(self, post: Marked) -> Marked:
        """With places and tolls too, unless it has them."""
        words = find_words(post.text, [])
        marks, unsure = list(post.marks), list(post.unsure)
        if "place" not in post.complete:
            self._places(words, marks, unsure)
        if "dead" not in post.complete and HARM.search(post.text):
            _tolls(words, marks, unsure)
        return Marked(post.text, marks, post.complete | {"place", *HARMS}, unsure)

    def _places(self, words: Sequence[Mention], marks: list[Mark], unsure: list[Mark]) -> None:
        spelled = [word.term or "" for word in words]
        rare = [
            word[0].isalpha() and word.lower() not in self._common and not is_demonym(word)
            for word in spelled
        ]
        doubtful = {
            at
            for at, word in enumerate(words)
            if rare[at] and (word.concept == IN_HASHTAG or not spelled[at].islower())
        }
        for span, size in find_names(spelled):
            name, before = " ".join(spelled[span]), spelled[span.start - 1] if span.start else ""
            if any(rare[span]) and not _STORM.fullmatch(before):
                doubtful.update(range(span.start, span.stop))
                if size >= SURE_PROMINENCE and len(name) > 3 and name.lower() not in self._names:
                    marks.append(Mark(words[span.start].start, words[span.stop - 1].end, "place"))
        # A common word with a capital may belong to the name beside it: Boulder County.
        doubtful |= {at for at, word in enumerate(spelled) if word.istitle() and doubtful & {at - 1, at + 1}}
        unsure += [Mark(words[at].start, words[at].end, "place") for at in sorted(doubtful)]


def _tolls(words: Sequence[Mention], marks: list[Mark], unsure: list[Mark]) -> None:
    spelled = [(word.term or "").lower() for word in words]
    for first, last, count in find_counts(spelled):
        before, after = " ".join(spelled[:first]) + " ", " ".join(spelled[last:])
        start, end = words[first].start, words[last - 1].end
        harms = [harm for harm in HARMS if re.match(rf"{_BETWEEN}(?:{_STATES[harm]})\b", after)]
        if not harms and _NO_NOUN.match(after):
            harms = [harm for harm in HARMS if re.search(rf"\b(?:{_VERBS[harm]}) {_ABOUT}$", before)]
        if harms and count not in (0, *range(1990, 2030)):
            marks.append(Mark(start, end, harms[0]))
        elif not _THINGS.match(after):
            unsure += [Mark(start, end, harm) for harm in HARMS]
