import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from monitor.evaluation.method import Prediction
from monitor.evaluation.metrics import Outcome, calibration_error, estimates


def outcome(truth, decided, scores=None, topic="all", fold=0, negative=1):
    scores = np.array(scores if scores is not None else np.not_equal(decided, negative), dtype=float)
    return Outcome(topic, fold, np.array(truth), Prediction(scores, np.array(decided)), negative)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 4)), max_size=30))
def test_figures_are_scikit_learns_micro_averaged_over_the_positive_classes(posts):
    truth, decided, scores = np.array([(0, 0, 2), *posts]).T
    figures = estimates([outcome(truth, decided, scores / 4, fold=fold, negative=2) for fold in range(3)])
    precision, recall, f1, _ = precision_recall_fscore_support(truth, decided, labels=[0, 1], average="micro")
    expected = [f1, precision, recall, average_precision_score(truth < 2, scores)]
    assert [figure.mean for figure in figures.values()] == pytest.approx(expected)


def test_topics_weigh_the_same_whatever_their_size():
    outcomes = [outcome([0] * 50, [0] * 50, topic="large"), outcome([0, 1], [1, 0], topic="small")]
    assert estimates(outcomes)["f1"].mean == 0.5


def test_the_interval_over_folds_is_students():
    outcomes = [outcome([0] * 10, [0] * hits + [1] * (10 - hits), fold=hits) for hits in (4, 5, 6)]
    recall = estimates(outcomes)["recall"]
    assert (recall.low, recall.high) == pytest.approx((0.2516, 0.7484), abs=1e-4)


def test_the_interval_of_one_split_comes_from_its_posts():
    recall = estimates([outcome([0] * 400, [0, 1] * 200)])["recall"]
    assert (recall.low, recall.high) == pytest.approx((0.451, 0.549), abs=0.01)


def test_calibration_errors_in_opposite_directions_do_not_cancel():
    truth = [0, 1, 1, 1, 0, 0, 0, 1]
    assert calibration_error([outcome(truth, truth, [0.25] * 4 + [0.75] * 4)]) == 0
    assert calibration_error([outcome(truth, truth, [0.0] * 4 + [1.0] * 4)]) == 0.25
