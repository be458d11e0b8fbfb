"""Co-Decomp (Karisani, Ho and Agichtein, 2020): Algorithm 1, with the selection rules of section 4.1."""

from collections.abc import Collection
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from monitor.learning.bags import Bags, Floats, Ints, View
from monitor.learning.calibration import best_threshold, calibrate, precision_curve
from monitor.learning.regression import fit_fresh, fit_from
from monitor.learning.scoring import Committee, Linear, decide, positivity, probabilities, vote

UNLABELED = -1
CALIBRATION_FOLDS = 5

# For each view, the class of each instance, or UNLABELED for one that is not trained on.
Targets = dict[str, Ints]


class CoDecomp(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One logistic regression for each view of `Bags`, co-trained, and joined by the product rule.

    Labels index the classes, the negative one last; UNLABELED marks the pool to co-train on.

    Args:
        n_classes: How many classes there are.
        prior: A committee to build on. Without one, every class must be among the labels.
        C: Inverse strength of regularisation: towards the prior if there is one, else towards zero.
        rounds: Rounds of co-training. Each takes one positive and one negative post from each view.
        selective: Views in which only one instance of a positive post is positive: the marked one, or
            else the likeliest. In the others all are.
        calibrated: Rescale the product on held-out labels and place the threshold for the best F1.
            False is the paper's rule, a threshold of 0.5 on the bare product.
    """

    def __init__(
        self,
        n_classes: int = 2,
        prior: Committee | None = None,
        C: float = 0.01,
        rounds: int = 0,
        selective: Collection[str] = ("person",),
        calibrated: bool = True,
    ) -> None:
        self.n_classes = n_classes
        self.prior = prior
        self.C = C
        self.rounds = rounds
        self.selective = selective
        self.calibrated = calibrated

    def fit(self, X: Bags, y: Ints, sample_weight: Floats | None = None) -> Self:
        """Posts with no instances are ignored. `sample_weight` counts only when there is a prior."""
        shares = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight)
        bags, labels, shares = X[X.present], np.asarray(y)[X.present], shares[X.present]
        self.classes_ = np.arange(self.n_classes)
        if self.prior is None and not np.isin(self.classes_, labels).all():
            raise ValueError("every class needs a labelled post with instances")
        classifiers = self._co_train(bags, labels, shares)
        self.committee_ = Committee(classifiers, 1.0, np.zeros(self.n_classes - 1))
        self.threshold_ = 0.5
        scores = self._calibrate(bags, labels, shares) if self.calibrated else self._scores(bags)
        self.precision_curve_ = precision_curve(scores)
        return self

    def predict_proba(self, X: Bags) -> Floats:
        return self.committee_.predict_proba(X)

    def predict(self, X: Bags) -> Ints:
        return decide(self.predict_proba(X), self.threshold_)

    def _co_train(self, bags: Bags, labels: Ints, shares: Floats) -> dict[str, Linear]:
        """Algorithm 1."""
        targets = {
            name: self._instance_labels(name, view, labels, shares) for name, view in bags.views.items()
        }
        pool = labels == UNLABELED
        classifiers = self._fit_views(bags, targets, shares)
        for _ in range(self.rounds):
            if not pool.any():
                break
            votes = {name: vote(classifiers[name], view) for name, view in bags.views.items()}
            for opinion in votes.values():
                ranked = np.flatnonzero(pool)[np.argsort(positivity(opinion.log_odds[pool]))]
                if len(ranked) < 2:
                    continue
                negative, positive = ranked[0], ranked[-1]
                for name, view in bags.views.items():
                    # A positive post gives its best instance in each view; a negative one gives all.
                    targets[name][votes[name].rows[positive]] = opinion.log_odds[positive].argmax()
                    targets[name][view.owners == negative] = self.n_classes - 1
                pool[[negative, positive]] = False
            classifiers = self._fit_views(bags, targets, shares)
        return classifiers

    def _instance_labels(self, name: str, view: View, labels: Ints, shares: Floats) -> Ints:
        """Each instance takes its post's label, but for the bystanders in a selective view."""
        targets = labels[view.owners]
        if name not in self.selective:
            return targets
        negative = targets == self.n_classes - 1
        has_mark = np.isin(view.owners, view.owners[view.marked])
        targets = np.where(negative | view.marked | ~has_mark, targets, UNLABELED)
        first = self.prior.classifiers[name] if self.prior else self._fit_view(name, view, targets, shares)
        best = np.isin(np.arange(len(targets)), vote(first, view).rows)
        return np.where(negative | has_mark | best, targets, UNLABELED)

    def _fit_views(self, bags: Bags, targets: Targets, shares: Floats) -> dict[str, Linear]:
        return {name: self._fit_view(name, view, targets[name], shares) for name, view in bags.views.items()}

    def _fit_view(self, name: str, view: View, targets: Ints, shares: Floats) -> Linear:
        used = targets != UNLABELED
        if self.prior is None:
            return fit_fresh(view.vectors[used], targets[used], self.C)
        if not used.any():
            return self.prior.classifiers[name]
        # A post counts once, however many instances it has.
        owners = view.owners[used]
        shares = shares[owners] / np.bincount(owners)[owners]
        return fit_from(self.prior.classifiers[name], view.vectors[used], targets[used], shares, self.C)

    def _calibrate(self, bags: Bags, labels: Ints, shares: Floats) -> Floats:
        """Sets the scale, shift and threshold. Returns every post's score, labelled ones held out."""
        sums = self.committee_.combine(self.committee_.votes(bags))
        labeled = np.flatnonzero(labels != UNLABELED)
        labeled = labeled[np.argsort(labels[labeled], kind="stable")]
        counts = np.bincount(labels[labeled], minlength=self.n_classes)
        if self.prior:
            scale, shift = self.prior.scale, self.prior.shift
        else:
            # Balanced classifiers know nothing of the base rate.
            scale, shift = 1 / len(bags.views), np.log(counts[:-1] / counts[-1])
        if counts.sum() >= CALIBRATION_FOLDS and (self.prior or counts.min() > 1):
            for fold in range(CALIBRATION_FOLDS):
                held = labeled[fold::CALIBRATION_FOLDS]
                rest = np.setdiff1d(labeled, held)
                judge = Committee(self._co_train(bags[rest], labels[rest], shares[rest]), 1.0, 0 * shift)
                sums[held] = judge.combine(judge.votes(bags[held]))
            scale, shift = calibrate(sums[labeled], labels[labeled], scale, shift, 0.5 if self.prior else 2.0)
        self.committee_ = Committee(self.committee_.classifiers, scale, shift)
        scores = 1 - probabilities(scale * sums + shift)[:, -1]
        self.threshold_ = best_threshold(scores)
        return scores

    def _scores(self, bags: Bags) -> Floats:
        return 1 - self.predict_proba(bags)[:, -1]
