import numpy as np
import pytest

from monitor.learning.gate import Limits, look_swapped, objection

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
    return objection(TRUTH, given, traffic, 1, limits)


def test_an_equal_or_better_candidate_passes():
    assert verdict(answers(80, 20), answers(80, 20)) is None
    assert verdict(answers(90, 10), answers(80, 20)) is None


def test_a_fall_in_f1_is_refused_with_both_figures():
    refused = verdict(answers(60, 15), answers(80, 20))
    assert refused.outcome == "f1_fell"
    assert "0.686" in refused.reason and "0.800" in refused.reason


def test_a_fall_in_precision_is_refused_though_f1_holds():
    assert verdict(answers(95, 42), answers(80, 20)).outcome == "precision_fell"


def test_small_losses_cannot_add_up():
    candidate, serving, baseline = answers(76, 19), answers(78, 19), answers(80, 19)
    assert verdict(candidate, serving) is None
    assert "baseline" in verdict(candidate, serving, baseline).reason


@pytest.mark.parametrize("alerts", [(400, 200), (100, 200)])
def test_a_jump_in_the_alert_rate_either_way_is_refused(alerts):
    assert verdict(answers(80, 20), answers(80, 20), alerts=alerts).outcome == "alert_rate_jumped"


def test_a_few_alerts_more_are_no_jump():
    assert verdict(answers(80, 20), answers(80, 20), alerts=(5, 2)) is None


def test_only_a_clear_gain_on_a_representative_exam_excuses_a_jump():
    fair = LIMITS._replace(representative=True)
    better, serving = answers(90, 10), answers(40, 4)
    assert verdict(better, serving, alerts=(400, 200), limits=fair) is None
    assert verdict(better, serving, alerts=(400, 200)).outcome == "alert_rate_jumped"
    assert verdict(serving, serving, alerts=(400, 200), limits=fair).outcome == "alert_rate_jumped"


def test_one_post_of_a_small_exam_is_no_fall_but_two_are():
    truth, none = np.repeat([0, 1], 20), dict.fromkeys(("candidate", "serving"), np.array([], int))
    found = [
        objection(
            truth, {"candidate": np.repeat([0, 1], [20 - lost, 20 + lost]), "serving": truth}, none, 1, LIMITS
        )
        for lost in (1, 2)
    ]
    assert found[0] is None and found[1].outcome == "f1_fell"


def test_labels_look_swapped_when_the_posts_that_a_model_is_sure_of_go_against_them():
    hard, sure = [0.35, 0.45] * 9, [0.95, 0.03, 0.05] * 2
    scores, positive = np.array([*hard, *sure]), np.array([True, False] * 9 + [True, False, False] * 2)
    assert not look_swapped(scores, positive, 0.4) and look_swapped(scores, ~positive, 0.4)


def test_labels_of_one_side_or_a_handful_do_not_look_swapped():
    scores = np.array([0.9, 0.1] * 10)
    assert not look_swapped(scores[::2], np.zeros(10, bool), 0.4)
    assert not look_swapped(scores[:8], scores[:8] < 0.4, 0.4)
