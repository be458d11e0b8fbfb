"""NB, and EM (Nigam et al. 2000), over unigrams and bigrams."""

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from monitor.evaluation.baselines.text import ngrams, tidy
from monitor.evaluation.baselines.tuning import tuned
from monitor.evaluation.method import Prediction, Predictor, Training


def naive_bayes(training: Training) -> Predictor:
    return _fit(training, 0)


def expectation_maximisation(training: Training) -> Predictor:
    return tuned(_fit, (10, 20, 50, 100), training)


def _fit(training: Training, unlabeled: int) -> Predictor:
    """Each unlabelled post counts once in every class, weighted by the last model's belief in that class."""
    counter, known = ngrams(), len(training.texts)
    counts = counter.fit_transform(tidy(training.texts + training.unlabeled[:unlabeled]))
    model, pool = MultinomialNB().fit(counts[:known], training.labels), counts[known:]
    counts = sparse.vstack([counts[:known], *[pool] * training.classes])
    labels = np.r_[training.labels, np.arange(training.classes).repeat(pool.shape[0])]
    for _ in range(5 if pool.shape[0] else 0):
        model.fit(counts, labels, np.r_[np.ones(known), model.predict_proba(pool).T.ravel()])
    return lambda texts: Prediction.likeliest(model.predict_proba(counter.transform(tidy(texts))))
