"""An encoder's per-concept classifiers and character n-grams, learning together from hard or soft labels."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from monitor.learning.bags import Bags, Floats, Ints
from monitor.learning.ngrams import Ngrams, hashed
from monitor.learning.regression import basis, correct
from monitor.learning.scoring import Committee, Linear, positivity

# A task with more classes than this gets fewer buckets, so that its n-grams stay within 2 MB.
BUCKETS, MOST_CLASSES = 2**17, 8
# Wording that only one post has leaves no trace in a model.
FEWEST_POSTS = 2
# Log-odds that put a marked instance before all others.
MARKED = 1e3


class Freedom(NamedTuple):
    """The variance expected of what the vectors, and the n-grams, add to a post's log-odds."""

    vectors: float
    ngrams: float
    whitening: float


# Chosen on development folds: for classifiers that know the task already, and for blank ones.
CORRECTING, FRESH = Freedom(4, 3, 0.25), Freedom(8, 15, 0)


class Fitted(NamedTuple):
    """`grams` has a weight for each column of `Grams.rows`."""

    committee: Committee
    grams: Floats

    def rescaled(self, scale: float, shift: Floats) -> "Fitted":
        """Gives `scale` times its log-odds, plus `shift`."""
        old = self.committee
        committee = Committee(old.classifiers, scale * old.scale, scale * old.shift + shift)
        return Fitted(committee, scale * self.grams)


class Grams:
    """Texts as rows of n-gram counts, weighted by rarity, with a mean square length of 1."""

    def __init__(self, texts: Sequence[str], classes: int = 2) -> None:
        self._size = BUCKETS * MOST_CLASSES // max(classes - 1, MOST_CLASSES)
        buckets, shares = zip(*(hashed(text, self._size) for text in texts), strict=True)
        lengths = list(map(len, buckets))
        parts = (
            np.repeat(np.array(shares, np.float32), lengths),
            np.concatenate(buckets),
            np.cumsum([0, *lengths]),
        )
        counts = sparse.csr_array(parts, (len(texts), self._size))
        counts.sum_duplicates()
        posts = np.bincount(counts.indices, minlength=self._size)
        self._columns = np.flatnonzero(posts >= FEWEST_POSTS)
        counts, rarity = counts[:, self._columns], np.log(1 + len(texts) / posts[self._columns])
        self._scales = rarity / np.sqrt(max(np.sum(counts.power(2) @ rarity**2) / len(texts), 1e-9))
        self.rows: sparse.csr_array = (counts * self._scales).tocsr()

    def model(self, weights: Floats, bias: Floats) -> Ngrams:
        """What gives any text the log-odds that `rows @ weights + bias` gives these."""
        stored = np.zeros((self._size, weights.shape[1]), np.float16)
        stored[self._columns] = weights * self._scales[:, None]
        return Ngrams(stored, bias)


class Views:
    """Some posts as one encoder and the n-grams see them. Every post must have instances."""

    def __init__(self, bags: Bags, grams: sparse.csr_array, freedom: Freedom) -> None:
        self.bags = bags
        self.grams = grams
        self._freedom = freedom

    def fit(self, prior: Fitted, posts: Ints, targets: Floats, weights: Floats) -> Fitted:
        """Stays the nearer to the prior, the fewer the posts. Each target has every class's probability."""
        bags, grams, spread = self.bags[posts], self.grams[posts], self._freedom.ngrams**0.5
        has_choice = any(view.counts.max(initial=0) > 1 for view in bags.views.values())
        fitted = prior
        # Choose each post's best instances, or those that a person marked; fit on those; and once more.
        for _ in range(1 + has_choice if len(posts) else 0):
            vectors = {
                name: view.vectors[view.best(positivity(classifier(view.vectors)) + MARKED * view.marked)]
                for name, classifier in fitted.committee.classifiers.items()
                for view in [bags.views[name]]
            }
            committee, change = correct(
                prior.committee, vectors, self._bases, targets, weights, spread * grams, grams @ prior.grams
            )
            fitted = Fitted(
                committee, committee.scale / prior.committee.scale * prior.grams + spread * change
            )
        return fitted

    def log_odds(self, fitted: Fitted, posts: Ints) -> Floats:
        votes = fitted.committee.votes(self.bags[posts])
        log_odds: Floats = fitted.committee.combine(votes) + self.grams[posts] @ fitted.grams
        return log_odds

    @cached_property
    def _bases(self) -> dict[str, Linear]:
        each, whitening = self._freedom.vectors / len(self.bags.views), self._freedom.whitening
        return {name: basis(view.vectors, each, whitening) for name, view in self.bags.views.items()}


def blank(views: Sequence[str], width: int, shift: Floats) -> Committee:
    """A committee that gives every post the same log-odds."""
    nothing = Linear(np.zeros((width, len(shift))), np.zeros(len(shift)))
    return Committee(dict.fromkeys(views, nothing), 1.0, shift)
