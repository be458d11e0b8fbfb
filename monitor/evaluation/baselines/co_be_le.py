"""Co-BE-LE: co-training of Naive Bayes over n-grams with a logistic regression over whole-post vectors."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import StandardScaler

from monitor.evaluation.baselines.text import ngrams, tidy
from monitor.evaluation.method import Prediction, Predictor, Training

ROUNDS = 25


def co_be_le(training: Training, encode: Callable[[Sequence[str]], Any]) -> Predictor:
    """Each round, each learner labels the post it is surest of for each class. Their beliefs multiply."""
    posts = training.texts + training.unlabeled
    counter, scaler = ngrams(), StandardScaler()
    counts, vectors = counter.fit_transform(tidy(posts)), scaler.fit_transform(encode(posts))
    learners = [MultinomialNB(), LogisticRegression(max_iter=1000, warm_start=True)]
    labels = np.r_[training.labels, np.full(len(training.unlabeled), -1)]
    for turn in range(ROUNDS + 1):
        known, pool = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)
        # Smoothing over the whole pool's vocabulary would drown a hundred posts' counts.
        words = np.flatnonzero(counts[known].getnnz(axis=0))
        views = [counts[:, words], vectors]
        for learner, view in zip(learners, views, strict=True):
            learner.fit(view[known], labels[known])
        if turn == ROUNDS or not len(pool):
            break
        for learner, view in zip(learners, views, strict=True):
            labels[pool[learner.predict_proba(view)[pool].argmax(0)]] = range(training.classes)

    def predict(texts: Sequence[str]) -> Prediction:
        lexical = learners[0].predict_proba(counter.transform(tidy(texts))[:, words])
        contextual = learners[1].predict_proba(scaler.transform(encode(texts)))
        return Prediction.likeliest(
            softmax(np.log(lexical.clip(1e-30)) + np.log(contextual.clip(1e-30)), axis=1)
        )

    return predict
