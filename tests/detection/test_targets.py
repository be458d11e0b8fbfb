import re
from dataclasses import replace

import numpy as np
import pytest

from monitor.detection.targets import REACH, aim
from monitor.learning.calibration import precision_curve
from monitor.learning.reach import reach
from monitor.settings import load_settings
from tests.retraining.models import model

RANDOM = np.random.default_rng(0)
SCORES = RANDOM.beta(0.3, 0.8, 20_000).clip(1e-4)
# The model is too sure of itself: at a threshold of 0.5 it expects a precision of 0.77, and has 0.6.
POSITIVE = RANDOM.random(len(SCORES)) < 0.95 * SCORES / (SCORES + 2.5 * (1 - SCORES))
UNTESTED = replace(model(), precisions=tuple(precision_curve(SCORES).round(4)))


def examined(labels, seed=0, scores=SCORES):
    chosen, traffic = np.split(np.random.default_rng(seed).choice(len(SCORES), labels + 400), [labels])
    return model(**{REACH: reach(scores[chosen], POSITIVE[chosen], scores[traffic])._asdict()})


def aimed(model, **targets):
    """The precision and recall that it gives, and the warning."""
    threshold, warning = aim(model, load_settings(**{key: {"phm": each} for key, each in targets.items()}))
    alerts = threshold <= SCORES
    return POSITIVE[alerts].mean(), alerts[POSITIVE].mean(), warning


def test_a_target_is_met_nine_times_in_ten():
    models = [examined(200, seed) for seed in range(40)]
    for at, (key, target) in enumerate({"target_precision": 0.6, "target_recall": 0.8}.items()):
        runs = [aimed(each, **{key: target}) for each in models]
        assert sum(run[at] >= target and not run[2] for run in runs) >= 36
        assert np.mean([run[at] for run in runs]) < target + 0.15


@pytest.mark.parametrize(
    "targets", [{"target_precision": 0.97}, {"target_precision": 0.7, "target_recall": 0.95}]
)
def test_what_cannot_be_met_is_named_with_what_can(targets):
    *reached, warning = aimed(examined(200), **targets)
    asked, *named = map(float, re.findall(r"of (0\.\d+)", warning))
    assert asked == max(targets.values()) and all(0 < x <= y for x, y in zip(named, reached, strict=True))


def test_positive_posts_that_never_reach_the_model_count_against_recall():
    keyworded = np.where(np.arange(len(SCORES)) % 3, SCORES, 0)
    assert "cannot promise a recall of 0.8" in aimed(examined(200, scores=keyworded), target_recall=0.8)[2]


def test_a_model_that_no_label_has_tested_goes_by_its_own_scores_and_says_so():
    threshold, warning = aim(UNTESTED, load_settings(target_recall={"phm": 0.8}))
    assert SCORES[threshold <= SCORES].sum() / SCORES.sum() == pytest.approx(0.8, abs=0.02)
    assert "not tested on your labels" in warning
    threshold, _ = aim(UNTESTED, load_settings(target_precision={"phm": 0.8}))
    assert SCORES[threshold <= SCORES].mean() == pytest.approx(0.8, abs=0.01)


def test_a_set_threshold_outranks_a_target_and_with_neither_the_model_has_its_own():
    assert aim(UNTESTED, load_settings(thresholds={"phm": 0.2}, target_recall={"phm": 0.9})) == (0.2, None)
    assert aim(UNTESTED, load_settings()) == (0.5, None)
