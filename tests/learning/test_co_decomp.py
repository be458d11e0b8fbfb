import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from monitor.learning.bags import Bags, View
from monitor.learning.calibration import best_threshold, calibrate, precision_curve
from monitor.learning.co_decomp import UNLABELED, CoDecomp
from monitor.learning.regression import correct
from monitor.learning.scoring import Committee, Linear


def posts(count, classes=2, views=("person", "keyword"), seed=0, gap=2.5):
    """Bags of one to three instances, in which only the last shows the class. The last class is negative."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    made = {}
    for name in views:
        counts = rng.integers(1, 4 if name == "person" else 2, count)
        vectors = rng.normal(size=(counts.sum(), 8))
        vectors[np.cumsum(counts) - 1, labels] += gap * (labels < classes - 1)
        made[name] = View(vectors, counts, np.zeros(len(vectors), bool))
    return Bags(made), labels


def one_number_each(**views):
    return Bags(
        {
            name: View(
                np.array([[value] for bag in bags for value in bag], float),
                np.array([len(bag) for bag in bags]),
                np.zeros(sum(map(len, bags)), bool),
            )
            for name, bags in views.items()
        }
    )


def test_the_product_rule_multiplies_each_views_best_instance():
    same = Linear(np.ones((1, 1)), np.zeros(1))
    bags = one_number_each(person=[[-3, 1], [], [2]], keyword=[[-0.5], [], [-4, -3]])
    chances = Committee({"person": same, "keyword": same}, 1.0, np.zeros(1)).predict_proba(bags)[:, 0]
    person, keyword = 1 / (1 + np.exp(-np.array([[1, 2], [-0.5, -3]])))
    expected = person * keyword / (person * keyword + (1 - person) * (1 - keyword))
    np.testing.assert_allclose(chances, [expected[0], 0, expected[1]])


def test_indexing_and_joining_keep_each_posts_instances():
    bags = one_number_each(person=[[1, 2], [], [3], [4, 5, 6]])
    view = Bags.join([bags[[3, 1]], bags[:1]]).views["person"]
    assert view.vectors.ravel().tolist() == [4, 5, 6, 1, 2]
    assert view.counts.tolist() == [3, 0, 2]


@pytest.mark.parametrize(
    ("classes", "views"), [(2, ("person",)), (2, ("person", "a", "b")), (3, ("person", "a"))]
)
def test_it_learns_any_number_of_views_and_classes_from_post_labels(classes, views):
    model = clone(CoDecomp(classes, C=0.1)).fit(*posts(120, classes, views, gap=3.5))
    assert model.score(*posts(300, classes, views, seed=1, gap=3.5)) > 0.88


def test_the_affected_person_is_found_without_marks():
    bags, labels = posts(200, gap=4)
    rows = CoDecomp(C=0.1).fit(bags, labels).committee_.votes(bags)["person"].rows
    affected = np.cumsum(bags.views["person"].counts) - 1
    assert np.mean((rows == affected)[labels == 0]) > 0.95


@pytest.mark.parametrize("marked", [0, 1])
def test_a_mark_decides_which_person_is_learned(marked):
    rng = np.random.default_rng(0)
    vectors = rng.normal(0, 0.1, (80, 2))
    vectors[:40] += np.tile(np.eye(2), (20, 1))
    marks = (np.arange(80) % 2 == marked) & (np.arange(80) < 40)
    bags = Bags({"person": View(vectors, np.full(40, 2), marks)})
    weights = CoDecomp(C=1).fit(bags, np.repeat([0, 1], 20)).committee_.classifiers["person"].weights
    assert weights[marked, 0] > 3 * abs(weights[1 - marked, 0])


def test_co_training_on_a_pool_beats_the_few_labels_alone():
    gains = []
    for seed in range(5):
        bags, labels = posts(400, seed=seed)
        labels[4:] = UNLABELED
        test = posts(500, seed=99)
        alone, helped = (CoDecomp(C=1, rounds=n, calibrated=False).fit(bags, labels) for n in (0, 25))
        gains.append(helped.score(*test) - alone.score(*test))
    assert np.mean(gains) > 0.03


def test_co_training_stops_when_the_pool_runs_out():
    bags, labels = posts(21)
    labels[18:] = UNLABELED
    assert CoDecomp(C=1, rounds=25).fit(bags, labels).score(*posts(100, seed=1)) > 0.7


def test_a_few_labels_of_one_class_do_not_undo_a_prior():
    prior = CoDecomp(C=0.1).fit(*posts(400))
    bags, labels = posts(6, seed=2)
    nudged = CoDecomp(prior=prior.committee_).fit(bags[labels == 1], labels[labels == 1])
    assert nudged.score(*posts(500, seed=3)) > prior.score(*posts(500, seed=3)) - 0.04


def test_many_labels_overrule_a_wrong_prior():
    bags, labels = posts(600)
    wrong = CoDecomp(C=0.1).fit(bags, 1 - labels).committee_
    assert CoDecomp(prior=wrong).fit(bags, labels).score(*posts(300, seed=1)) > 0.85


def test_without_a_prior_a_missing_class_is_refused():
    with pytest.raises(ValueError, match="every class"):
        CoDecomp().fit(posts(10)[0], np.zeros(10, int))


def test_from_a_zero_prior_the_regression_is_scikit_learns():
    bags, labels = posts(2000, views=("keyword",))
    vectors = bags.views["keyword"].vectors
    zero = Committee({"keyword": Linear(np.zeros((8, 1)), np.zeros(1))}, 1.0, np.zeros(1))
    centring = Linear(np.eye(8) * 0.05**0.5, -vectors.mean(axis=0) * 0.05**0.5)
    ours, _ = correct(zero, {"keyword": vectors}, {"keyword": centring}, labels, np.ones(2000))
    theirs = LogisticRegression(C=0.05, tol=1e-8).fit(vectors, labels)
    np.testing.assert_allclose(ours.predict_proba(bags), theirs.predict_proba(vectors), atol=0.003)


@pytest.fixture
def calibrated():
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-1.5, 2, 20_000)
    scores = 1 / (1 + np.exp(-log_odds))
    return log_odds, scores, rng.random(len(scores)) < scores


def test_calibration_recovers_the_true_scale_and_shift(calibrated):
    log_odds, _, positive = calibrated
    scale, shift = calibrate((3 * log_odds + 3)[:, None], 1 - positive, 0.5, np.zeros(1))
    assert (scale, shift[0]) == pytest.approx((1 / 3, -1), abs=0.05)


def test_the_threshold_placed_without_labels_is_as_good_as_the_best(calibrated):
    _, scores, positive = calibrated
    best = max(f1_score(positive, scores >= at) for at in np.arange(0.1, 0.9, 0.05))
    assert f1_score(positive, scores >= best_threshold(scores)) > best - 0.005


def test_the_expected_precision_is_the_real_one(calibrated):
    _, scores, positive = calibrated
    assert precision_curve(scores)[69] == pytest.approx(positive[scores >= 0.7].mean(), abs=0.02)
