from dataclasses import replace

import pytest
from structlog.testing import capture_logs

from monitor.detection.result import Reading
from monitor.detection.skipped import ENOUGH, Skipped
from monitor.detection.task import load_task

PHM = load_task("phm")


def warnings(task=PHM, *, ended=True, judged=0, **skipped):
    counter = Skipped([task])
    with capture_logs() as logs:
        counter.add([Reading([])] * 1000 + [Reading([], "en")] * judged)
        for language, count in skipped.items():
            counter.add([Reading([], language, True)] * count)
        if ended:
            counter.warn()
    return [each["event"] for each in logs]


def test_the_hint_names_the_languages_seen_and_the_setting_that_reads_them():
    assert warnings(fr=20, es=150, de=1) == [
        "171 posts were skipped for their language (es 150, fr 20). "
        "Set MONITOR_LANGUAGES=en,es,fr to judge those in es, fr."
    ]


def test_a_language_without_lists_is_never_proposed_for_the_setting():
    (warning,) = warnings(ja=9, es=5)
    assert "MONITOR_LANGUAGES=en,es " in warning
    assert "`languages: [ja]`" in warning


def test_a_task_that_names_its_languages_is_sent_to_its_file():
    (warning,) = warnings(replace(PHM, follows_setting=False), es=1)
    assert "add es to `languages` in the task's file" in warning
    assert "MONITOR_LANGUAGES" not in warning


@pytest.mark.parametrize("skipped", [{}, {"es": 5}])
def test_a_few_foreign_posts_are_not_worth_a_word(skipped):
    assert warnings(judged=100, **skipped) == []


def test_untagged_posts_of_which_none_holds_a_keyword_get_a_hint_at_the_end():
    assert warnings(ended=False) == []
    (warning,) = warnings()
    assert warning.startswith("None of the 1,000 posts reached a task.")
    assert "MONITOR_LANGUAGES" in warning


def test_a_run_that_goes_on_warns_once_it_has_seen_enough_and_never_again():
    assert warnings(ended=False, es=ENOUGH - 1) == []
    assert len(warnings(ended=False, es=ENOUGH)) == len(warnings(es=ENOUGH, fr=ENOUGH)) == 1
