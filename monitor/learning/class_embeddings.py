"""Class embeddings (Barathi Ganesh et al., SMM4H 2017): a text classifier that needs no neural model."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, OneClassSVM
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from monitor.errors import UserError

FORMAT = 1
"""The part of a model's file that belongs to the method `class-embeddings`."""
MAX_TERMS = 50_000
_CHUNK = 64
Floats = NDArray[np.float64]


def measures(vectors: Any, embeddings: Floats, members: NDArray[np.bool_], unit: bool) -> Floats:
    """Equation 5: dot product and Euclidean, Chebyshev, Bray-Curtis and correlation distance to each class.

    A vector is first taken out of the embeddings that `members` marks for it; `unit` then scales them to
    length 1. Only the terms that occur in `vectors` are spelled out, the rest being summed once.
    """
    vectors = sparse.csr_array(vectors)
    width, used, columns = vectors.shape[1], np.unique(vectors.indices), []
    post = vectors[:, used].toarray()
    for embedding, member in zip(embeddings, members.T, strict=True):
        near, rest = embedding[used] - post * member[:, None], np.delete(embedding, used)
        scale = 1 / np.sqrt((near**2).sum(1) + rest @ rest).clip(1e-6) if unit else np.ones(len(post))
        near *= scale[:, None]
        rest_squares, rest_size = scale**2 * (rest @ rest), scale * np.abs(rest).sum()
        gap, dot = np.abs(post - near), (post * near).sum(1)
        post_sum, class_sum = post.sum(1), near.sum(1) + scale * rest.sum()
        post_spread = (post**2).sum(1) - post_sum**2 / width
        class_spread = (near**2).sum(1) + rest_squares - class_sum**2 / width
        columns += [
            dot,
            np.sqrt((gap**2).sum(1) + rest_squares),
            np.maximum(gap.max(1, initial=0), scale * np.abs(rest).max(initial=0)),
            (gap.sum(1) + rest_size) / (np.abs(post + near).sum(1) + rest_size).clip(1e-12),
            1 - (dot - post_sum * class_sum / width) / np.sqrt((post_spread * class_spread).clip(1e-24)),
        ]
    return np.column_stack(columns)


class ClassEmbeddings(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Each class is the sum of its posts' vectors; an SVM judges a post by five measures against each.

    `svd` is the number of singular vectors kept, or None for plain term vectors. `one_class` names the
    class that a one-class SVM is fitted to, of two; None fits an RBF SVM to each pair of classes.
    `refined=False` is the paper's method to the letter. Refined, a training post is left out of its own
    class's sum, as new posts are; the sums have length 1 and the classes equal weight, which mends the
    bias to large classes that the paper reports; and the measures are decorrelated.

    >>> texts = ["this pill gave me a rash", "gave me a headache", "pill prices rise", "prices fall"]
    >>> ClassEmbeddings().fit(texts, ["adr", "adr", "none", "none"]).predict(["it gave me cramps"]).tolist()
    ['adr']
    """

    def __init__(
        self,
        weighting: Literal["counts", "tfidf"] = "tfidf",
        svd: int | None = None,
        one_class: str | int | None = None,
        refined: bool = True,
    ) -> None:
        self.weighting = weighting
        self.svd = svd
        self.one_class = one_class
        self.refined = refined

    def fit(self, texts: Sequence[str], y: ArrayLike) -> Self:
        """Raises UserError if the labels or the options leave nothing to learn."""
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._check(texts)
        self.counter_ = _counter().fit(texts)
        self.arrays_: dict[str, NDArray[Any]] = {}
        if self.weighting == "tfidf":
            self.arrays_["idf"] = TfidfTransformer().fit(self.counter_.transform(texts)).idf_
        if self.svd:
            _, strengths, terms = randomized_svd(self._vectors(texts), self.svd, random_state=0)
            kept = strengths > 1e-8
            self.arrays_["projection"] = (terms[kept].T / strengths[kept]).astype(np.float32)
        vectors, members = self._vectors(texts), labels[:, None] == np.arange(len(self.classes_))
        self.arrays_["embeddings"] = np.asarray(members.T.astype(float) @ vectors)
        features = self._measures(vectors, members & self.refined)
        self.arrays_["scaling"] = _scaling(features, self.refined)
        self._fit_svms(features @ self.arrays_["scaling"], labels)
        platt = LogisticRegression().fit(self._margins(features), labels)
        reference = [(int(len(self.classes_) == 2), 0), (0, 0)]
        self.arrays_["platt"] = np.pad(np.column_stack([platt.coef_, platt.intercept_]), reference)
        return self

    def predict(self, texts: Sequence[str]) -> NDArray[Any]:
        """The SVMs' vote. As with scikit-learn's SVC, it need not be the likeliest of `predict_proba`."""
        pairs = np.array(list(combinations(range(len(self._fitted_classes())), 2)))
        winners = np.where(self._margins(self.transform(texts)) > 0, pairs[:, 1], pairs[:, 0])
        votes = (winners[..., None] == np.arange(len(self.classes_))).sum(1)
        return np.asarray(self.classes_[votes.argmax(1)])

    def predict_proba(self, texts: Sequence[str]) -> Floats:
        """A column for each of `classes_`, from a logistic regression on the SVMs' margins."""
        margins, platt = self._margins(self.transform(texts)), self.arrays_["platt"]
        return np.asarray(softmax(margins @ platt[:, :-1].T + platt[:, -1], axis=1))

    def transform(self, texts: Sequence[str]) -> Floats:
        """The paper's feature matrix: five measures for each class."""
        members = np.zeros((len(texts), len(self._fitted_classes())), dtype=bool)
        return self._measures(self._vectors(texts), members) if len(texts) else np.tile(members * 0.0, 5)

    def to_arrays(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        """The fitted model as numeric arrays and a JSON description. The latter holds the posts' words."""
        description = {
            "format": FORMAT,
            "options": self.get_params(),
            "classes": self._fitted_classes().tolist(),
        }
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays_.items()}
        return arrays, description | {"terms": self.counter_.get_feature_names_out().tolist()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], description: Mapping[str, Any]) -> Self:
        """The inverse of `to_arrays`. Raises UserError for a damaged model or a newer format."""
        try:
            if description["format"] > FORMAT:
                raise UserError("A newer release wrote this class-embeddings model. Upgrade to use it.")
            model = cls(**description["options"])
            model.classes_, model.arrays_ = np.array(description["classes"]), dict(arrays)
            model.counter_ = _counter(description["terms"])
            model.predict_proba([""])
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise UserError(f"The class-embeddings model is damaged ({error!r}). Train it again.") from error
        return model

    def _fitted_classes(self) -> NDArray[Any]:
        check_is_fitted(self)
        return np.asarray(self.classes_)

    def _check(self, texts: Sequence[str]) -> None:
        classes = self.classes_.tolist()
        if self.weighting not in ("counts", "tfidf"):
            raise UserError(f"Unknown weighting {self.weighting!r}. Use counts or tfidf.")
        if len(classes) < 2 or not any(map(_counter().build_analyzer(), texts)):
            raise UserError("Class embeddings need posts with words, of at least two classes. Label more.")
        if self.one_class is not None and (len(classes) > 2 or self.one_class not in classes):
            raise UserError(f"A one-class SVM needs one of two classes, not {self.one_class!r} of {classes}.")

    def _vectors(self, texts: Sequence[str]) -> Any:
        vectors = self.counter_.transform(texts).astype(float)
        if self.weighting == "tfidf":
            vectors = normalize(vectors @ sparse.diags_array(self.arrays_["idf"]))
        return vectors @ self.arrays_["projection"] if "projection" in self.arrays_ else vectors

    def _measures(self, vectors: Any, members: NDArray[np.bool_]) -> Floats:
        chunks = [slice(start, start + _CHUNK) for start in range(0, vectors.shape[0], _CHUNK)]
        embeddings = self.arrays_["embeddings"]
        return np.vstack([measures(vectors[c], embeddings, members[c], self.refined) for c in chunks])

    def _fit_svms(self, features: Floats, labels: NDArray[np.int64]) -> None:
        """Keeps one column of weights for each pair of classes; a positive margin favours the second."""
        pairs = list(combinations(range(len(self.classes_)), 2))
        weights, intercepts = np.zeros((len(labels), len(pairs))), np.zeros(len(pairs))
        for column, (first, second) in enumerate(pairs):
            if self.one_class is None:
                rows, sign = np.flatnonzero((labels == first) | (labels == second)), 1
                svm = SVC(gamma="auto", class_weight="balanced" if self.refined else None)
            else:
                rows = np.flatnonzero(self.classes_[labels] == self.one_class)
                svm, sign = OneClassSVM(gamma="auto", nu=0.1), 1 if labels[rows[0]] == second else -1
            svm.fit(features[rows], labels[rows])
            weights[rows[svm.support_], column] = sign * svm.dual_coef_[0]
            intercepts[column] = sign * svm.intercept_[0]
        support = weights.any(axis=1)
        self.arrays_ |= {"support": features[support], "weights": weights[support], "intercepts": intercepts}

    def _margins(self, features: Floats) -> Floats:
        arrays = self.arrays_
        scaled = features @ arrays["scaling"]
        margins = np.empty((len(scaled), len(arrays["intercepts"])))
        for start in range(0, len(scaled), 1024):
            kernel = rbf_kernel(scaled[start : start + 1024], arrays["support"])
            margins[start : start + 1024] = kernel @ arrays["weights"] + arrays["intercepts"]
        return margins


def _scaling(features: Floats, whiten: bool) -> Floats:
    """The matrix after which the kernel's usual width fits: damped whitening, or one scale for all."""
    if not whiten:
        return np.eye(features.shape[1]) / (features.std() or 1)
    spread = features.std(0).clip(1e-9)
    variances, directions = np.linalg.eigh(np.cov(features / spread, rowvar=False))
    return np.asarray(directions / np.sqrt(variances + 1) / spread[:, None])


def _counter(terms: Sequence[str] | None = None) -> CountVectorizer:
    return CountVectorizer(vocabulary=terms, max_features=MAX_TERMS)
