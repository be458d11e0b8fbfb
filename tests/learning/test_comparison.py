import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

from monitor.learning.comparison import compare, marks


def exams(posts, errors, rivals_errors, count=100):
    """Of two models that err by chance, on posts of which a quarter are positive."""
    random = np.random.default_rng(0)
    for _ in range(count):
        truth = (random.random(posts) > 0.25).astype(int)
        yield truth, *(truth ^ (random.random(posts) < share) for share in (errors, rivals_errors)), 1


def share(verdict, *arguments):
    return np.mean([compare(*exam).verdict == verdict for exam in exams(*arguments)])


@pytest.mark.parametrize("posts", [30, 300])
def test_equal_models_are_seldom_told_apart(posts):
    assert share("too_close", posts, 0.1, 0.1) > 0.85


def test_a_wide_gap_is_told_either_way():
    assert share("better", 300, 0.05, 0.2) > 0.95 < share("worse", 300, 0.2, 0.05)


def test_the_labels_asked_for_do_settle_the_gap():
    for exam in exams(100, 0.08, 0.13, count=10):
        verdict, more = compare(*exam)
        gap = marks(exam[0], exam[1], 1).f1 - marks(exam[0], exam[2], 1).f1
        if verdict == "too_close" and abs(gap) > 0.02:
            times = int(np.ceil(1.2 * (100 + more) / 100))
            assert compare(*np.tile(exam[:3], times), 1).verdict == ("better" if gap > 0 else "worse")


def test_a_few_posts_settle_nothing_however_they_fall():
    truth = np.repeat([0, 1], [4, 16])
    assert compare(truth, truth, 1 - truth, 1) == ("too_close", 80)
    assert compare(*np.zeros((3, 0), int), 1) == ("too_close", 100)


def test_with_three_classes_the_figures_are_micro_averages_of_the_positive_ones():
    truth, given = np.random.default_rng(0).integers(3, size=(2, 200))
    scores = (f1_score, precision_score, recall_score)
    expected = [score(truth, given, labels=[0, 1], average="micro") for score in scores]
    assert marks(truth, given, 2) == pytest.approx(expected, abs=1e-4)
