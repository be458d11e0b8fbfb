"""Records as the daemon publishes them."""

import json

from monitor.delivery.events import read_event
from monitor.detection.alert import make_alert
from monitor.detection.result import Evidence, Result
from monitor.kafka.records import Record
from monitor.posts.post import Post

SIGNAL = {
    "id": "s1",
    "at": "2026-01-05T10:00:00Z",
    "task": "phm",
    "term": "flu",
    "kind": "burst",
    "observed": 31,
    "expected": 2.25,
}


def alert(post_id, text="flu again", task="phm", term="flu", score=0.9):
    evidence = (Evidence("person", "", 0, 0, score, implied=True), Evidence("d", text[:3], 0, 3, score, term))
    return make_alert(Post(str(post_id), text), Result(task, "yes", score, True, f"{task}-0", evidence))


def retraction(of, reason="deleted"):
    return {"id": of["id"], "task": of["task"], "reason": reason, "alert_detected_at": of["detected_at"]}


def event(body, topic="alerts.phm"):
    return read_event(Record(topic, None, json.dumps(body).encode()))
