"""Workers with the real encoder, each on a state folder of its own."""

import json

import pytest

from monitor.kafka.clients import publish
from monitor.kafka.records import Record
from monitor.kafka.topics import LABELS, MODELS
from monitor.posts.post import Deletion
from monitor.retraining.stores import open_stores
from tests.retraining.models import model
from tests.retraining.teaching import PHM, label_file, lessons, posts
from tests.waiting import wait_for

pytestmark = pytest.mark.encoder


def test_models_reach_every_worker_and_outlive_the_trainer(apache_kafka, topics, monitor, tmp_path):
    env = topics.env | {
        "MONITOR_TASKS": "phm",
        "MONITOR_RETRAINING__INTERVAL_SECONDS": 1,
        "MONITOR_FAST": "true",
        "OMP_NUM_THREADS": 1,
    }

    def start(name, *arguments):
        own = env | {"MONITOR_STATE": tmp_path / name}
        return monitor(*arguments, env=own, module="tests.daemon.stalling")

    def serve(version, *workers):
        for worker in workers:
            worker.wait_for(lambda worker=worker: worker.metric("monitor_model_version") == version)

    def alert_models(name):
        """Sends a post to each partition."""
        ids = {f"{name}-0", f"{name}-1"}
        topics.send([{"id": each, "text": "my mom was diagnosed with cancer"} for each in ids])
        wait_for(lambda: ids <= {alert["post"]["id"] for alert in topics.read("alerts.phm")})
        return {alert["model"] for alert in topics.read("alerts.phm") if alert["post"]["id"] in ids}

    def send_labels(first, last):
        publish(topics.settings, [Record(LABELS, each.key, each.to_json()) for each in lessons(first, last)])

    workers = [start("a", "run"), start("b", "run")]
    start("laptop", "train", "phm", "--labels", label_file(tmp_path / "labels.jsonl", 0, 60)).finish()
    serve(1, *(worker.ready() for worker in workers))
    topics.send([post.to_dict() for post in posts(500, 520)])
    for worker in workers:
        worker.wait_for(lambda worker=worker: worker.metric("monitor_pool_size") >= 15)

    # New labels give a promotion, which reaches both workers. A bad label is set aside.
    publish(topics.settings, [Record(LABELS, "bad", b'{"task": "phm"}')])
    send_labels(60, 80)
    wait_for(lambda: [each for each in decisions(topics) if each["promoted"] and each["labels"] == 80])
    good = max(versions(topics))
    serve(good, *workers)
    assert alert_models("promoted") == {f"phm-{good}"}
    assert "needs a task, a label" in topics.read("dead-letters")[0]["detail"]

    # Alerts flow during a round. The trainer is killed in the middle of it, and the other takes over.
    wait_for(lambda: sum(worker.metric("monitor_leader") for worker in workers) == 1)
    other, trainer = sorted(workers, key=lambda worker: worker.metric("monitor_leader"))
    for worker in workers:
        worker.cue("hang")
    send_labels(80, 81)
    trainer.struck()
    assert alert_models("during") == {f"phm-{good}"}
    trainer.kill()
    assert alert_models("after") == {f"phm-{good}"}
    other.struck()
    (other.folder / "hang").unlink()
    serve(good + 1, other)

    # A model of another encoder and a damaged one are refused, also by a new worker.
    with open_stores(topics.settings, [PHM], MODELS) as stores:
        stores.versions.release(model())
    publish(topics.settings, [Record(MODELS, f"phm/{good + 3}/torn", b"torn")])
    other.wait_for(lambda: other.metric("monitor_models_refused_total") >= 2)
    new = start("c", "run").ready()
    assert new.logged("ready")[0]["models"] == [f"phm-{good + 1}"]
    assert alert_models("refused") == {f"phm-{good + 1}"}

    # A rollback reaches both, and holds off the next round.
    start("laptop", "models", "rollback", "phm", "1").finish()
    serve(1, other, new)
    assert json.loads(new.get("/api/models?task=phm")[1])["held"]

    # A deleted post's label goes from the workers and from the topic.
    topics.send([Deletion("p0").to_json()])
    new.wait_for(lambda: new.metric("monitor_trusted_labels") == 80)
    gone = lessons(0, 1)[0].key.encode()
    wait_for(lambda: [each for each in topics.messages(LABELS) if each.key() == gone and not each.value()])


def decisions(topics):
    return [json.loads(each.value()) for each in topics.messages(MODELS) if b"/decision/" in each.key()]


def versions(topics):
    return [int(each["model"].removeprefix("phm-")) for each in decisions(topics)]
