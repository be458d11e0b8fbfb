import asyncio

import pytest
from prometheus_client import REGISTRY

from monitor.retraining.learner import Learner
from monitor.retraining.schedule import Schedule
from tests.bus import Bus
from tests.daemon.scripted import ScriptedDetector
from tests.retraining.models import stores_in


@pytest.mark.parametrize(
    ("enabled", "leader", "tries"), [(True, True, 2), (False, True, 0), (True, False, 0)]
)
def test_the_leader_alone_runs_rounds_and_one_that_raises_is_counted_and_tried_again(
    tmp_path, enabled, leader, tries
):
    def failures():
        return REGISTRY.get_sample_value("monitor_retrain_failures_total", {"task": "phm"})

    learner = Learner(stores_in(tmp_path, interval_seconds=1e-9, enabled=enabled), ScriptedDetector())
    learner.retrain = lambda task: 1 / 0
    schedule = Schedule(learner, bus := Bus())
    bus.leader, before = leader, failures()

    for _ in range(2):
        asyncio.run(schedule.run_due_rounds())

    assert failures() == before + tries
