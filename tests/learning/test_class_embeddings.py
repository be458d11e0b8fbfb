import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save
from scipy.spatial import distance
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC, OneClassSVM

from monitor.errors import UserError
from monitor.learning.class_embeddings import ClassEmbeddings, measures

PHRASES = {
    "harm": ["gave me a rash", "gave me cramps", "made me dizzy", "made me sick"],
    "news": ["prices rise again", "shares rise today", "maker cuts prices", "shares fall again"],
    "took": ["just took one", "took two tonight", "just took my dose", "took one tonight"],
}
ROWS = [
    (f"{drug} {phrase}", name)
    for name, phrases in PHRASES.items()
    for drug, phrase in product(["aspirin", "lithium", "codeine"], phrases)
]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
NEW = ["statins gave me a headache", "statin prices rise", "just took statins", "", "🙂"]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(seed=st.integers(0, 999), unit=st.booleans(), signed=st.booleans())
def test_the_five_measures_are_scipys(seed, unit, signed):
    random = np.random.default_rng(seed)
    vectors = random.uniform(-signed, 1, (3, 30)) * (random.random((3, 30)) < 0.3)
    vectors[:, 0] = 1
    embeddings, members = random.uniform(-signed, 5, (2, 30)), random.random((3, 2)) < 0.5
    five = [np.dot, distance.euclidean, distance.chebyshev, distance.braycurtis, distance.correlation]
    for vector, member, row in zip(
        vectors, members, measures(vectors, embeddings, members, unit), strict=True
    ):
        sums = embeddings - member[:, None] * vector
        sums /= np.linalg.norm(sums, axis=1, keepdims=True) if unit else 1
        assert row == pytest.approx([measure(vector, total) for total in sums for measure in five])


@pytest.mark.parametrize("weighting", ["counts", "tfidf"])
@pytest.mark.parametrize("svd", [None, 8])
def test_each_representation_learns_three_classes(weighting, svd):
    assert cross_val_score(ClassEmbeddings(weighting, svd), TEXTS, LABELS, cv=3).mean() > 0.9


def test_the_papers_method_votes_as_an_rbf_svm_on_the_measures():
    model = ClassEmbeddings("counts", refined=False).fit(TEXTS, LABELS)
    svm = SVC().fit(model.transform(TEXTS), LABELS)
    assert model.predict(TEXTS + NEW).tolist() == svm.predict(model.transform(TEXTS + NEW)).tolist()


@pytest.mark.parametrize("modelled", ["harm", "news"])
def test_a_one_class_svm_gives_its_outliers_to_the_other_class(modelled):
    texts, labels = TEXTS[:24], np.array(LABELS[:24])
    model = ClassEmbeddings(one_class=modelled, refined=False).fit(texts, labels)
    features = model.transform(texts)
    svm = OneClassSVM(nu=0.1, gamma=1 / (10 * features.var())).fit(features[labels == modelled])
    margins = svm.decision_function(model.transform(texts + NEW))
    clear = np.abs(margins) > 1e-3
    assert ((model.predict(texts + NEW) == modelled) == (margins > 0))[clear].all()
    assert clear.sum() > 12


@pytest.mark.parametrize("count", [24, 36])
def test_probabilities_follow_the_order_of_the_classes(count):
    model = ClassEmbeddings().fit(TEXTS[:count], LABELS[:count])
    probabilities = model.predict_proba(NEW)
    assert model.classes_[probabilities[:2].argmax(1)].tolist() == ["harm", "news"]
    assert probabilities.sum(1) == pytest.approx(1)
    assert model.predict_proba([]).shape == (0, count // 12)


def test_a_posts_score_does_not_depend_on_its_batch():
    model = ClassEmbeddings().fit(TEXTS, LABELS)
    assert np.vstack([model.predict_proba([text]) for text in NEW]) == pytest.approx(model.predict_proba(NEW))


@pytest.mark.parametrize("options", [{}, {"svd": 500}, {"weighting": "counts", "refined": False}])
def test_a_model_survives_safetensors_and_json(options):
    model = ClassEmbeddings(**options).fit(TEXTS, LABELS)
    arrays, description = model.to_arrays()
    loaded = ClassEmbeddings.from_arrays(load(save(arrays)), json.loads(json.dumps(description)))
    assert loaded.predict_proba(NEW) == pytest.approx(model.predict_proba(NEW))
    assert loaded.predict(NEW).tolist() == model.predict(NEW).tolist()


def test_a_newer_or_damaged_model_is_refused():
    arrays, description = ClassEmbeddings().fit(TEXTS, LABELS).to_arrays()
    with pytest.raises(UserError, match="newer release"):
        ClassEmbeddings.from_arrays(arrays, description | {"format": 2})
    with pytest.raises(UserError, match="damaged"):
        ClassEmbeddings.from_arrays(arrays, description | {"terms": ["one"]})


@pytest.mark.parametrize(
    ("options", "texts", "labels", "cause"),
    [
        ({}, TEXTS[:3], LABELS[:3], "two classes"),
        ({}, ["!", "?"], ["a", "b"], "with words"),
        ({"one_class": "harm"}, TEXTS, LABELS, "one of two classes"),
        ({"weighting": "bm25"}, TEXTS, LABELS, "counts or tfidf"),
    ],
)
def test_what_cannot_be_learned_names_its_cause(options, texts, labels, cause):
    with pytest.raises(UserError, match=cause):
        ClassEmbeddings(**options).fit(texts, labels)


def test_one_post_of_each_class_is_enough_to_fit():
    model = ClassEmbeddings().fit(["gave me cramps", "prices rise"], [0, 1])
    assert np.isfinite(model.predict_proba(NEW)).all()
