"""Records that a worker cannot use yet."""

import json
import resource

import pytest

from monitor.daemon import doctor
from monitor.kafka.checks import check_broker
from tests.daemon.posts import write_lines
from tests.delivery.samples import SIGNAL
from tests.waiting import wait_for

pytestmark = pytest.mark.usefixtures("apache_kafka")

BROKEN = [
    "my kettle broke again",
    "I hate my useless kettle",
    "my awful kettle leaks",
    "my kettle is useless",
]
SOLD = [
    "kettle sale ends Friday",
    "Ten kettle models compared",
    "Shop the kettle range",
    "kettle sale online",
]


def test_a_users_own_task_gets_its_model_and_labels_from_the_broker_whenever_it_is_added(
    monitor, topics, tmp_path
):
    def start(state, *tasks):
        options = [option for task in tasks for option in ("--task", tmp_path / f"{task}.yaml")]
        return monitor("run", "--state", tmp_path / state, *options, env=topics.env, module="monitor").ready()

    shared = {
        "method": "class-embeddings",
        "concepts": {"product": ["kettle"]},
        "classes": ["broken", "none"],
    }
    (tmp_path / "own.yaml").write_text(json.dumps(shared | {"name": "own"}))
    examples = {"examples": {"broken": BROKEN, "none": SOLD}}
    (tmp_path / "other.yaml").write_text(json.dumps(shared | examples | {"name": "other"}))
    rows = [{"text": text, "label": text in BROKEN} for text in BROKEN + SOLD]
    labels = write_lines(tmp_path / "labels.jsonl", rows)
    monitor("train", tmp_path / "own.yaml", "--labels", labels, env=topics.env, module="monitor").finish()

    new, without = start("new", "other", "own"), start("old", "other")
    assert new.logged("ready")[0]["models"] == ["other-0", "own-1"]

    # While one of them lacks the task, both say so, and so does `doctor`.
    for worker in (new, without):
        assert worker.wait_for(lambda w=worker: w.logged("the workers' tasks differ"))[0]["tasks"] == ["own"]
    assert new.metric("monitor_tasks_unshared") == 1
    settings = topics.settings.model_copy(
        update={"state": tmp_path / "none", "tasks": [str(tmp_path / "own.yaml")]}
    )
    wait_for(lambda: "Only some of the running workers have own." in list(check_broker(settings))[-1][1])
    assert list(doctor._check_model(settings)) == [("ok", "Loaded own-1.")]

    without.stop()
    again = start("old", "other", "own")
    again.wait_for(lambda: again.metric("monitor_trusted_labels", task="own") == 8)
    new.wait_for(lambda: new.metric("monitor_tasks_unshared") == 0)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_signal_is_written_once_its_files_disk_has_room(monitor, topics, tmp_path):
    signals = write_lines(tmp_path / "signals.jsonl", [{"kind": "earlier " * 1_000_000}])
    worker = monitor("run", "--signals", signals, env=topics.env).ready()
    # Only that file is so large.
    resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (7_000_000, resource.RLIM_INFINITY))
    topics.send([SIGNAL | {"limit": 9, "window_minutes": 2}], "signals")
    worker.wait_for(lambda: worker.metric("monitor_errors_total", part="signal-output"))

    resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    (written,) = wait_for(lambda: signals.read_text().splitlines()[1:])
    assert json.loads(written)["id"] == SIGNAL["id"]
