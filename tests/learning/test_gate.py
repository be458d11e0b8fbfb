import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score

from monitor.learning.gate import Limits, judge

LIMITS = Limits(f1=0.02, precision=0.05, alert_rate=1.5)
TRUTH = np.repeat([0, 1], [100, 400])


def answers(found, false_alerts):
    return np.repeat([0, 1, 0, 1], [found, 100 - found, false_alerts, 400 - false_alerts])


def verdict(candidate, serving, baseline=None, alerts=(200, 200), limits=LIMITS):
    given = {
        "candidate": candidate,
        "serving": serving,
        "baseline": serving if baseline is None else baseline,
    }
    traffic = {
        name: np.repeat([0, 1], [count, 1000 - count])
        for name, count in zip(("candidate", "serving"), alerts, strict=True)
    }
    return judge(TRUTH, given, traffic, 1, limits)


def test_an_equal_or_better_candidate_passes():
    assert verdict(answers(80, 20), answers(80, 20)).objection is None
    assert verdict(answers(90, 10), answers(80, 20)).objection is None


def test_a_fall_in_f1_is_refused_with_both_figures():
    refused = verdict(answers(60, 15), answers(80, 20))
    assert refused.objection == "f1_fell"
    assert "0.686" in refused.reason and "0.800" in refused.reason


def test_a_fall_in_precision_is_refused_though_f1_holds():
    assert verdict(answers(95, 42), answers(80, 20)).objection == "precision_fell"


def test_small_losses_cannot_add_up():
    candidate, serving, baseline = answers(76, 19), answers(78, 19), answers(80, 19)
    assert verdict(candidate, serving).objection is None
    assert "baseline" in verdict(candidate, serving, baseline).reason


@pytest.mark.parametrize("alerts", [(400, 200), (100, 200)])
def test_a_jump_in_the_alert_rate_either_way_is_refused(alerts):
    assert verdict(answers(80, 20), answers(80, 20), alerts=alerts).objection == "alert_rate_jumped"


def test_a_few_alerts_more_are_no_jump():
    assert verdict(answers(80, 20), answers(80, 20), alerts=(5, 2)).objection is None


def test_only_a_clear_gain_on_a_representative_exam_excuses_a_jump():
    fair = LIMITS._replace(representative=True)
    better, serving = answers(90, 10), answers(40, 4)
    assert verdict(better, serving, alerts=(400, 200), limits=fair).objection is None
    assert verdict(better, serving, alerts=(400, 200)).objection == "alert_rate_jumped"
    assert verdict(serving, serving, alerts=(400, 200), limits=fair).objection == "alert_rate_jumped"


def test_noise_excuses_a_small_fall_but_not_a_large_one():
    lenient = LIMITS._replace(noise=1)
    assert verdict(answers(76, 20), answers(80, 20)).objection == "f1_fell"
    assert verdict(answers(76, 20), answers(80, 20), limits=lenient).objection is None
    assert verdict(answers(60, 20), answers(80, 20), limits=lenient).objection == "f1_fell"


def test_with_three_classes_the_figures_are_micro_averages_of_the_positive_ones():
    truth, given = np.random.default_rng(0).integers(3, size=(2, 200))
    both = {"candidate": given, "serving": given}
    found = judge(truth, both, both, 2, LIMITS)
    for figure, score in ((found.f1, f1_score), (found.precision, precision_score)):
        assert figure["candidate"] == pytest.approx(
            score(truth, given, labels=[0, 1], average="micro"), abs=1e-4
        )
