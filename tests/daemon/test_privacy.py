import sqlite3
from contextlib import closing

from tests.daemon.posts import post_ids, sick, write_lines
from tests.waiting import wait_for


def stored(state):
    with closing(sqlite3.connect(state / "state.sqlite")) as db:
        return db.execute("SELECT count(*) FROM alerts").fetchone()[0]


def test_deletions_and_requests_reach_workers_that_share_no_disk(monitor, topics, apache_kafka, tmp_path):
    states = [tmp_path / "a", tmp_path / "b"]
    workers = [monitor("run", env=topics.env | {"MONITOR_STATE": state}) for state in states]
    for worker in workers:
        worker.ready()
    posts = [post | {"author": f"annabel{post['id']}"} for post in sick(range(5))]
    topics.send(posts)
    wait_for(lambda: [stored(state) for state in states] == [5, 5])

    # Each goes to the partition that its post did not.
    topics.send([{"deletion": {"post_id": "1"}}, {"deletion": {"author": "annabel0"}}])
    topics.send([posts[3] | {"text": "never mind", "edit": True}])
    wait_for(lambda: [stored(state) for state in states] == [2, 2])
    workers[1].stop()
    monitor("forget", "--author", "annabel2", env=topics.env, module="monitor").finish()
    wait_for(lambda: set(post_ids(topics.read("retractions"))) == set("0123"))

    monitor("run", env=topics.env | {"MONITOR_STATE": states[1]}).ready()
    assert stored(states[1]) == 1
    raised = len(topics.read("alerts.phm"))
    topics.send([*posts[:4], posts[4] | {"repost": True}, *sick([5, 6])])
    wait_for(lambda: {"5", "6"} <= set(post_ids(topics.read("alerts.phm"))))
    assert sorted(set(post_ids(topics.read("alerts.phm")[raised:]))) == ["5", "6"]
    for topic in ("alerts.phm", "retractions", "notices", "candidates"):
        assert "annabel" not in repr([(m.key(), m.value(), m.headers()) for m in topics.messages(topic)])


def test_with_every_feature_running_no_text_of_a_deleted_edited_or_aggregate_post_stays(monitor, tmp_path):
    def bluesky(did, operation, text=None):
        record = {"record": {"text": text, "createdAt": "2026-01-05T10:00:00Z"}} if text else {}
        commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": "1", **record}
        return {"did": f"did:plc:{did}", "time_us": 1767607200000000, "kind": "commit", "commit": commit}

    words = {"annabel": "zebra", "boris": "walrus", "carla": "lemur", "dmitri": "okapi"}
    messages = [bluesky(did, "create", f"{word} says I have the flu") for did, word in words.items()]
    messages += [
        {"data": {"id": "9", "text": "I have the flu, gecko", "author_id": "7"}},
        bluesky("annabel", "delete"),
        {"did": "did:plc:boris", "kind": "account", "account": {"active": False, "status": "deleted"}},
        bluesky("carla", "update", "never mind"),
    ]
    posts = write_lines(tmp_path / "posts.jsonl", messages)
    run = monitor("run", "--input", posts, env={"MONITOR_DAEMON__BATCH_SIZE": 1}).finish()

    assert len(run.printed()) == 4 and sum(len(line["alerts"]) for line in run.logged("retracted")) == 3
    assert "aggregate mode" in run.stderr
    disk = b"".join(path.read_bytes() for path in (tmp_path / "state").rglob("*") if path.is_file())
    sought = ["annabel", "boris", "gecko", *words.values()]
    assert [word for word in sought if word.encode() in disk] == ["okapi"]
