"""From the tagger's probabilities for the words of one post to that post's facts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monitor.concepts.lexicon import syndromes_of, word_classes
from monitor.concepts.mention import Mention
from monitor.facts.clues import words_of
from monitor.facts.fact import HARMS, Fact
from monitor.facts.grammar import Grammar, plain
from monitor.facts.numbers import find_counts
from monitor.facts.places.roles import Role, role_of
from monitor.facts.terms import is_symptom, term_of
from monitor.facts.words import MARKUP, WORD

# `blamed` is for a medicine. `first` parts two spans that touch, as in "#Athens #Greece".
TAGS = ("place", "symptom", "reaction", *HARMS, "blamed", "first")
# The probability from which a word has a tag.
CUTS = dict.fromkeys(TAGS, 0.5) | {"place": 0.65, "reaction": 0.3}
# A reaction with no known term needs a blamed medicine, and one word as sure as this.
WITHOUT_A_TERM = 0.6
# A medicine may be the one blamed if its probability is at least this share of the likeliest one's.
NEAR_BEST = 0.6
# An ordinary word is a place only after a word such as "in", or with a capital and as sure as this.
AS_A_NAME = 0.9
LONGEST_SPAN = 12

_JOINING_SIGNS = frozenset({",", "&", "&amp;", "+"})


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
    grammar: Grammar

    def facts(self) -> list[Fact]:
        """In the order of the text. Places are not yet resolved."""
        spelled = [plain(word.term or "") for word in self.words]
        readers = (
            (self._places, ["place"]),
            (self._symptoms, ["symptom"]),
            (self._reactions, ["reaction"]),
            (self._tolls, HARMS),
        )
        highest = dict(zip(TAGS, self.chances.max(0, initial=0).tolist(), strict=True))
        wanted = (read for read, tags in readers if any(highest[tag] >= CUTS[tag] for tag in tags))
        facts = [fact for read in wanted for fact in read(spelled)]
        return sorted(facts, key=lambda fact: fact.start)

    def _of(self, tag: str) -> NDArray[np.float32]:
        return self.chances[:, TAGS.index(tag)]

    def _has(self, tag: str) -> NDArray[np.bool_]:
        return self._of(tag) >= CUTS[tag]

    def _stretch(self, span: slice) -> tuple[str, int, int]:
        start, end = self.words[span.start].start, self.words[span.stop - 1].end
        return self.text[start:end], start, end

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
            if kept := [at for at in run if not self._is_loose(self.words[at].term or "")]:
                yield slice(kept[0], kept[-1] + 1)

    def _is_loose(self, word: str) -> bool:
        return not word[0].isalnum() or (word.islower() and plain(word) in self.grammar.loose_end)

    def _places(self, spelled: Sequence[str]) -> Iterator[Fact]:
        """A name does not stop at its "San"."""
        tagged, first = self._has("place"), self._has("first")
        for at in np.flatnonzero(tagged[:-1]).tolist():
            if spelled[at] in self.grammar.name_opener:
                after = at + 1 + (spelled[at + 1] == "-" and at + 2 < len(spelled))
                if tagged[after] or (self.words[after].term or "").istitle():
                    tagged[at + 1 : after + 1], first[at + 1 : after + 1] = True, False
        for span in self._runs(tagged, first):
            if span.stop > span.start + 1 or not (self._is_surname(span.start) or self._is_word(span.start)):
                yield Fact("place", *self._stretch(span))

    def _is_word(self, at: int) -> bool:
        word = self.words[at]
        if plain(word.term or "") not in self.grammar.ordinary:
            return False
        is_name = not (word.term or "").islower() and self._of("place")[at] >= AS_A_NAME
        return not is_name and role_of(self.text, word.start, self.grammar) is not Role.THERE

    def _is_surname(self, at: int) -> bool:
        if not at:
            return False
        before, word = self.words[at - 1 : at + 1]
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
        spans = self._runs(tagged, self._has("first"))
        others = (span for span in spans if covered.isdisjoint(range(span.start, span.stop)))
        found += [each for span in others for each in self._listed(span, spelled, respell=False)]
        for span, term in found:
            if term and is_symptom(term):
                yield Fact("symptom", *self._stretch(span), term=term, syndromes=syndromes_of(term))

    def _reactions(self, spelled: Sequence[str]) -> Iterator[Fact]:
        """A keyword is tagged whole or not at all: "sleep" alone would lose the "can't"."""
        tagged, first = self._has("reaction"), self._has("first")
        named = self._named("symptoms") + self._named("reactions")
        for span, _ in named:
            tagged[span] = tagged[span].any()
            first[span][1:] = False
        drugs = self._blamed_drugs()
        for run in self._runs(tagged, first):
            for span, term in self._listed(run, spelled, respell=True):
                # Only the keywords know a compound, such as Spannungskopfschmerzen.
                term = term or next(
                    (each.term for each in named if span.start <= each.span.start < span.stop), None
                )
                if term or (drugs and self._of("reaction")[span].max() >= WITHOUT_A_TERM):
                    yield Fact(
                        "reaction", *self._stretch(span), term=term, drug=self._cause(span, drugs, spelled)
                    )

    def _blamed_drugs(self) -> list[_Named]:
        drugs = self._named("drugs")
        blame = [self._of("blamed")[drug.span].max(initial=0) for drug in drugs]
        least = NEAR_BEST * max(blame, default=0)
        blamed = (drug for drug, chance in zip(drugs, blame, strict=True) if chance >= least)
        # "my meds" can take the blame from a named medicine, but names none.
        return [drug for drug in blamed if drug.term != "medication"]

    def _tolls(self, spelled: Sequence[str]) -> Iterator[Fact]:
        columns = [TAGS.index(harm) for harm in HARMS]
        for first, last, count in find_counts(spelled, self.grammar):
            chances = self.chances[first:last, columns].mean(0)
            is_age = [*spelled[first - 1 : first], *spelled[last : last + 1]] == [",", ","]
            if count and not is_age and chances.max() >= CUTS[of := HARMS[chances.argmax()]]:
                yield Fact("toll", *self._stretch(slice(first, last)), count=count, of=of)

    def _listed(self, span: slice, words: Sequence[str], *, respell: bool) -> list[_Named]:
        """The complaint in a span with its term, or several if it is a list of known ones."""

        def named(part: slice) -> _Named:
            return _Named(part, term_of(words[part], self.grammar, respell=respell))

        joints = [at for at in range(span.start, span.stop) if self._joins(words[at])]
        edges = pairwise([span.start - 1, *joints, span.stop])
        items = [named(slice(before + 1, after)) for before, after in edges if after > before + 1]
        terms = {item.term for item in items}
        is_list = None not in terms and len(terms) == len(items)
        return items if is_list or not joints else [named(span)]

    def _cause(self, reaction: slice, drugs: Sequence[_Named], words: Sequence[str]) -> str | None:
        """Of the blamed medicines on either side, the one in the reaction's clause, else the one before."""
        at = bisect_left(drugs, reaction.start, key=lambda drug: drug.span.start)
        if at in (0, len(drugs)):
            return drugs[max(at - 1, 0)].term if drugs else None
        (before, earlier), (after, later) = drugs[at - 1 : at + 1]
        behind = words[max(before.stop, reaction.start - LONGEST_SPAN) : reaction.start]
        ahead = words[reaction.stop : min(after.start, reaction.stop + LONGEST_SPAN)]
        if any(map(self._breaks, ahead)):
            return earlier
        names_the_cause = any(word in self.grammar.cause for word in ahead)
        return later if names_the_cause or any(map(self._breaks, behind)) else earlier

    def _joins(self, word: str) -> bool:
        return word in _JOINING_SIGNS or word in self.grammar.joint

    def _breaks(self, word: str) -> bool:
        return self._joins(word) or word in self.grammar.clause_break or word.startswith((".", "!", "?", ";"))
