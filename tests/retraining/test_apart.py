import os
import signal

import psutil
import pytest

from monitor.retraining import apart
from monitor.retraining.apart import RoundFailed, run_apart
from monitor.settings import load_settings
from tests.retraining import work
from tests.waiting import wait_for


@pytest.fixture(autouse=True)
def barely_nice(monkeypatch):
    """Or the other tests would leave it no time."""
    monkeypatch.setattr(apart, "NICENESS", 1)


def test_it_runs_in_another_process_on_one_core_at_low_priority_and_shows_progress():
    shown = []
    process, niceness, threads = run_apart(work.modest, load_settings(), lambda *each: shown.append(each))
    assert (niceness, threads) == (min(os.nice(0) + 1, 19), "1")
    assert ("learning", 0.5) in shown and not psutil.pid_exists(process)


@pytest.mark.parametrize("limit", ["max_minutes", "max_memory_gb"])
def test_it_is_ended_at_its_limits(limit):
    with pytest.raises(RoundFailed, match=limit):
        run_apart(work.endless, load_settings(retraining={limit: 1e-4}), lambda *_: None)


def test_a_failure_quotes_no_post():
    with pytest.raises(RoundFailed, match=r"^ValueError < work\.py") as failure:
        run_apart(work.failing, load_settings(), lambda *_: None)
    assert "flu" not in str(failure.value)


def test_its_death_is_noticed():
    def kill(stage, _):
        if stage.isdecimal():
            os.kill(int(stage), signal.SIGKILL)

    with pytest.raises(RoundFailed, match="killed"):
        run_apart(work.endless, load_settings(), kill)


def test_it_does_not_outlive_a_worker_that_is_killed(monitor):
    worker = monitor(module="tests.retraining.work")
    round_ = psutil.Process(worker.wait_for(worker.printed)[0])
    worker.kill()

    def is_over():
        try:
            return round_.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(is_over)
