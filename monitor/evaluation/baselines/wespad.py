"""WESPAD (Karisani & Agichtein 2018): n-grams, and flags from a partitioned and a distorted word space.

Not built: its dependency subtrees, which need a parser of tweets, and its features of the author's previous
and next post, which the data lacks. The encoder's word-piece vectors stand in for word2vec.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import rel_entr
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

from monitor.encoder.spec import PINNED
from monitor.evaluation.baselines.text import ngrams, tidy
from monitor.evaluation.baselines.tuning import tuned
from monitor.evaluation.method import Prediction, Predictor, Training


def wespad(training: Training, model: str) -> Predictor:
    return tuned(partial(_fit, model), list(product((4, 3, 5), (0.15, 0.05, 0.3))), training)


@cache
def _word_space(model: str) -> tuple[Callable[[str], list[int]], Any]:
    network = AutoModel.from_pretrained(model, revision=PINNED.get(model))
    vectors = network.get_input_embeddings().weight.detach().float().numpy()
    words = AutoTokenizer.from_pretrained(model, revision=PINNED.get(model))
    return cache(partial(words.encode, add_special_tokens=False)), normalize(vectors)


def _fit(model: str, training: Training, setting: tuple[int, float]) -> Predictor:
    (clusters, margin), (tokenize, vectors) = setting, _word_space(model)
    posts, positive = tidy(training.texts), training.labels < training.classes - 1
    seen = np.unique(np.concatenate([tokenize(post) for post in posts])).astype(int)
    gain = _information_gain(np.array([np.isin(seen, tokenize(post)) for post in posts]), positive)

    def centroids(texts: list[str]) -> list[Any]:
        """Plain, then distorted: a word weighs what its nearest training word tells of the class."""
        words = np.unique(np.concatenate([tokenize(text) for text in texts])).astype(int)
        present = np.array([np.isin(words, tokenize(text)) for text in texts], dtype=np.float32)
        weights = gain[(vectors[words] @ vectors[seen].T).argmax(1)]
        return [normalize(bag @ vectors[words]) for bag in (present, present * weights)]

    regions = KMeans(min(clusters, len(posts)), random_state=training.seed)
    spaces = [
        (clone(regions).fit(space), LogisticRegression(C=10).fit(space, positive))
        for space in centroids(posts)
    ]
    counter = ngrams().fit(posts)

    def features(texts: Sequence[str]) -> Any:
        columns = [counter.transform(tidy(texts))]
        for space, (partition, judge) in zip(centroids(tidy(texts)), spaces, strict=True):
            region, lean = (
                np.eye(clusters)[partition.predict(space)],
                judge.predict_proba(space)[:, [1]] - 0.5,
            )
            columns += [region * (lean >= margin), region * (lean <= -margin)]
        return sparse.hstack(columns)

    final = LogisticRegression(C=10).fit(features(training.texts), training.labels)
    return lambda texts: Prediction.likeliest(final.predict_proba(features(texts)))


def _information_gain(present: Any, positive: Any) -> Any:
    cells = product((present, ~present), (positive, ~positive))
    return sum(rel_entr(word[side].sum(0) / len(word), word.mean(0) * side.mean()) for word, side in cells)
