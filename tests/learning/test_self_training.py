import numpy as np
import pytest

from monitor.learning.bags import Bags, View
from monitor.learning.co_decomp import UNLABELED
from monitor.learning.scoring import Committee, Linear, decide
from monitor.learning.self_training import SelfTrainer, base_rate_drift, distinct, pseudo_label

WIDTH = 40
AXES = np.eye(WIDTH)


def traffic(*counts, seed=0):
    """Each positive class lies along an axis of its own, and the negative one at the origin."""
    classes = np.repeat(np.arange(len(counts)), counts)
    centres = np.vstack([3 * AXES[: len(counts) - 1], np.zeros(WIDTH)])
    vectors = centres[classes] + np.random.default_rng(seed).normal(size=(len(classes), WIDTH))
    return Bags({"post": View(vectors, np.ones(len(classes), int), np.zeros(len(classes), bool))}), classes


def teacher(*lines, bias=-4.5):
    return Committee(
        {"post": Linear(np.array(lines).T, np.full(len(lines), bias))}, 1.0, np.zeros(len(lines))
    )


def answers(committee, bags):
    return decide(committee.predict_proba(bags), 0.5)


@pytest.mark.parametrize("counts", [(300, 700), (200, 200, 600)])
def test_a_teacher_that_is_askew_turns_towards_the_traffic_and_keeps_its_alert_rate(counts):
    askew = teacher(*(3 * AXES[each] + 3 * AXES[-1] for each in range(len(counts) - 1)))
    (pool, _), (test, truth) = traffic(*counts), traffic(*counts, seed=1)
    student = SelfTrainer(pool).adapt(askew, 0.5, labels=0).committee
    assert np.mean(answers(student, test) == truth) > np.mean(answers(askew, test) == truth) + 0.02
    before, after = (np.sum(answers(each, pool) == len(counts) - 1) for each in (askew, student))
    assert abs(after - before) <= 1


def test_a_teacher_of_many_labels_hardly_moves():
    askew, trainer = teacher(3 * AXES[0] + 3 * AXES[-1]), SelfTrainer(traffic(300, 700)[0])
    few, many = (
        np.linalg.norm(
            trainer.adapt(askew, 0.5, labels).committee.classifiers["post"].weights
            - askew.classifiers["post"].weights
        )
        for labels in (0, 20_000)
    )
    assert many < few / 10


def test_a_pool_with_no_positive_leaves_the_teacher_as_it_was():
    silent, (test, _) = teacher(3 * AXES[0], bias=-20), traffic(50, 50)
    student = SelfTrainer(traffic(0, 300)[0]).adapt(silent, 0.5, labels=0).committee
    np.testing.assert_allclose(student.predict_proba(test), silent.predict_proba(test), atol=1e-6)


def test_pseudo_labels_keep_the_class_ratio_and_leave_out_the_doubtful():
    classes = pseudo_label(np.r_[np.linspace(5, 0.1, 10), np.linspace(-0.1, -5, 90)][:, None], 0.5)
    assert classes.tolist() == [0] * 8 + [UNLABELED] * 20 + [1] * 72


@pytest.mark.parametrize(
    ("positives", "low", "high"), [(300, -0.05, 0.05), (600, 0.3, 0.7), (10, -0.7, -0.3)]
)
def test_a_new_base_rate_is_followed_within_a_limit(positives, low, high):
    calibrated = teacher(3 * AXES[0], bias=-4.5 + np.log(3 / 7))
    pool = traffic(positives, 1000 - positives, seed=1)[0]
    assert low <= base_rate_drift(calibrated, traffic(30, 70)[0], pool) <= high


def test_paraphrases_count_once():
    draw = np.random.default_rng(0)
    vectors = np.vstack([draw.normal(size=(600, WIDTH)), 2 + draw.normal(size=(200, WIDTH)) / 10])
    kept = distinct(vectors)
    assert kept[:600].all() and kept[600:].sum() == 1
