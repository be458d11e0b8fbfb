"""From the tagger's probabilities for the words of one post to that post's facts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from monitor.concepts.lexicon import syndromes_of, word_classes
from monitor.concepts.mention import Mention
from monitor.facts.clues import words_of
from monitor.facts.fact import Fact, Harm
from monitor.facts.numbers import find_counts
from monitor.facts.terms import is_symptom, term_of
from monitor.facts.words import MARKUP, WORD

HARMS: tuple[Harm, ...] = get_args(Harm)
# `blamed` is for a medicine. `first` parts two spans that touch, as in "#Athens #Greece".
TAGS = ("place", "symptom", "reaction", *HARMS, "blamed", "first")
# The probability from which a word has a tag.
CUTS = dict.fromkeys(TAGS, 0.5) | {"place": 0.65, "reaction": 0.3}
# A reaction with no known term needs a blamed medicine, and one word as sure as this.
WITHOUT_A_TERM = 0.6
# A medicine may be the one blamed if its probability is at least this share of the likeliest one's.
NEAR_BEST = 0.6
LONGEST_SPAN = 12

_LOOSE_END = re.compile(r"[\W_].*|and|or|of|in|on|at|to")
_JOINTS = frozenset({",", "and", "n", "&", "&amp;", "+"})
_CLAUSE_BREAKS = frozenset({*_JOINTS, ";", "but", "while", "whereas", "then"})
_NAMES_THE_CAUSE = frozenset({"from", "on", "off", "with", "w", "after", "since", "to", "of", "by"})


class _Named(NamedTuple):
    span: slice
    term: str | None


@dataclass(frozen=True)
class Tagged:
    """`chances` has a row for each of `words`, and a column for each of TAGS."""

    text: str
    words: Sequence[Mention]
    keywords: Sequence[Mention]
    chances: NDArray[np.float32]

    def facts(self) -> list[Fact]:
        """In the order of the text. Places are not yet resolved."""
        spelled = [(word.term or "").lower() for word in self.words]
        facts = [
            Fact("place", *self._stretch(span)) for span in self._spans("place") if not self._is_surname(span)
        ]
        facts += [*self._symptoms(spelled), *self._reactions(spelled), *self._tolls(spelled)]
        return sorted(facts, key=lambda fact: fact.start)

    def _of(self, tag: str) -> NDArray[np.float32]:
        return self.chances[:, TAGS.index(tag)]

    def _has(self, tag: str) -> NDArray[np.bool_]:
        return self._of(tag) >= CUTS[tag]

    def _stretch(self, span: slice) -> tuple[str, int, int]:
        start, end = self.words[span.start].start, self.words[span.stop - 1].end
        return self.text[start:end], start, end

    def _spans(self, tag: str) -> Iterator[slice]:
        return self._runs(self._has(tag), self._has("first"))

    def _runs(self, tagged: NDArray[np.bool_], first: NDArray[np.bool_]) -> Iterator[slice]:
        """Runs of tagged words, less the signs and linking words at their ends."""
        runs: list[list[int]] = []
        for at in np.flatnonzero(tagged).tolist():
            if self.words[at].concept == MARKUP:
                continue
            touches = runs and runs[-1][-1] == at - 1 and len(runs[-1]) < LONGEST_SPAN
            if touches and not first[at]:
                runs[-1].append(at)
            else:
                runs.append([at])
        for run in runs:
            if kept := [at for at in run if not _LOOSE_END.fullmatch(self.words[at].term or "")]:
                yield slice(kept[0], kept[-1] + 1)

    def _is_surname(self, span: slice) -> bool:
        if not span.start or span.stop > span.start + 1:
            return False
        before, word = self.words[span.start - 1 : span.stop]
        name = before.term or ""
        is_first_name = name.istitle() and name.lower() in word_classes("names")["name"]
        return is_first_name and before.concept == word.concept == WORD

    def _named(self, concept: str) -> list[_Named]:
        own = (each for each in self.keywords if each.concept == concept)
        return [_Named(words_of(self.words, each.start, each.end), each.term) for each in own]

    def _symptoms(self, spelled: Sequence[str]) -> Iterator[Fact]:
        """The tagged keywords, as evidence names them, and then other wordings of the same terms."""
        named, tagged = self._named("symptoms"), self._has("symptom")
        found = [each for each in named if tagged[each.span].any()]
        covered = {at for span, _ in named for at in range(span.start, span.stop)}
        others = (span for span in self._spans("symptom") if covered.isdisjoint(range(span.start, span.stop)))
        found += [each for span in others for each in _listed(span, spelled, respell=False)]
        for span, term in found:
            if term and is_symptom(term):
                yield Fact("symptom", *self._stretch(span), term=term, syndromes=syndromes_of(term))

    def _reactions(self, spelled: Sequence[str]) -> Iterator[Fact]:
        """A keyword is tagged whole or not at all: "sleep" alone would lose the "can't"."""
        tagged, first = self._has("reaction"), self._has("first")
        for span, _ in self._named("symptoms") + self._named("reactions"):
            tagged[span] = tagged[span].any()
            first[span][1:] = False
        drugs = self._blamed_drugs()
        for run in self._runs(tagged, first):
            for span, term in _listed(run, spelled, respell=True):
                if term or (drugs and self._of("reaction")[span].max() >= WITHOUT_A_TERM):
                    yield Fact("reaction", *self._stretch(span), term=term, drug=_cause(span, drugs, spelled))

    def _blamed_drugs(self) -> list[_Named]:
        drugs = self._named("drugs")
        blame = [self._of("blamed")[drug.span].max(initial=0) for drug in drugs]
        least = NEAR_BEST * max(blame, default=0)
        blamed = (drug for drug, chance in zip(drugs, blame, strict=True) if chance >= least)
        # "my meds" can take the blame from a named medicine, but names none.
        return [drug for drug in blamed if drug.term != "medication"]

    def _tolls(self, spelled: Sequence[str]) -> Iterator[Fact]:
        columns = [TAGS.index(harm) for harm in HARMS]
        for first, last, count in find_counts(spelled):
            chances = self.chances[first:last, columns].mean(0)
            is_age = [*spelled[first - 1 : first], *spelled[last : last + 1]] == [",", ","]
            if count and not is_age and chances.max() >= CUTS[of := HARMS[chances.argmax()]]:
                yield Fact("toll", *self._stretch(slice(first, last)), count=count, of=of)


def _listed(span: slice, words: Sequence[str], *, respell: bool) -> list[_Named]:
    """The complaint in a span with its term, or several if it is a list of known ones."""
    joints = [span.start - 1, *(at for at in range(span.start, span.stop) if words[at] in _JOINTS), span.stop]
    parts = [slice(before + 1, after) for before, after in pairwise(joints) if after > before + 1]
    items = [_Named(part, term_of(words[part], respell=respell)) for part in parts]
    terms = {item.term for item in items}
    is_list = None not in terms and len(terms) == len(items)
    return items if is_list else [_Named(span, term_of(words[span], respell=respell))]


def _cause(reaction: slice, drugs: Sequence[_Named], words: Sequence[str]) -> str | None:
    """Of the blamed medicines on either side, the one in the reaction's own clause, else the one before."""
    at = bisect_left(drugs, reaction.start, key=lambda drug: drug.span.start)
    if at in (0, len(drugs)):
        return drugs[max(at - 1, 0)].term if drugs else None
    (before, earlier), (after, later) = drugs[at - 1 : at + 1]
    behind = words[max(before.stop, reaction.start - LONGEST_SPAN) : reaction.start]
    ahead = words[reaction.stop : min(after.start, reaction.stop + LONGEST_SPAN)]
    if _breaks(ahead):
        return earlier
    return later if _breaks(behind) or _NAMES_THE_CAUSE.intersection(ahead) else earlier


def _breaks(words: Sequence[str]) -> bool:
    return any(word in _CLAUSE_BREAKS or word[0] in ".!?" for word in words)
