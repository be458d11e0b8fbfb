"""The second paper's systems as its authors' scripts compute them, where these differ from its text.

The scripts are at github.com/BarathiGanesh-HB/hlp-2017. They also count the test posts' words into the
vocabulary and the document frequencies, which these do not.
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.svm import SVC, OneClassSVM

from monitor.evaluation.method import Method, Prediction, Predictor, Training
from monitor.learning.class_embeddings import ClassEmbeddings


def _run_4(training: Training) -> Predictor:
    """No SVD and no class embedding: a one-class SVM on the TF-IDF vectors of the ADR posts."""
    weights = TfidfVectorizer().fit(training.texts)
    svm = OneClassSVM(nu=0.1, gamma=0.1).fit(weights.transform(training.texts)[training.labels == 0])

    def predict(texts):
        inside = svm.predict(weights.transform(texts)) > 0
        return Prediction(inside.astype(float), np.where(inside, 0, 1))

    return predict


def _intake(training: Training) -> Predictor:
    """Three measures in place of five: correlation, cosine and Euclidean distance, unscaled."""
    model = ClassEmbeddings("counts", refined=False).fit(training.texts, training.labels)

    def features(texts):
        five, cosine = (
            model.transform(texts),
            cosine_distances(model.counter_.transform(texts), model.arrays_["embeddings"]),
        )
        return np.hstack([five[:, 1::5], five[:, 4::5], cosine])

    svm = SVC(gamma="auto").fit(features(training.texts), training.labels)

    def predict(texts):
        labels = svm.predict(features(texts))
        return Prediction((labels < training.classes - 1).astype(float), labels)

    return predict


RUN_4, INTAKE = Method("script run 4", _run_4), Method("script intake", _intake)
