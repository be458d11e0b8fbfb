"""Workers that die, join, leave, hang and fail, on Apache Kafka."""

import resource
import subprocess
from functools import partial

import pytest

from monitor.store.state import State
from tests.daemon.posts import post_ids, sick
from tests.waiting import wait_for

pytestmark = pytest.mark.usefixtures("apache_kafka")


@pytest.fixture
def alerts(topics):
    return partial(topics.read, "alerts.phm")


def test_a_kill_in_mid_batch_loses_nothing(monitor, topics, alerts, tally):
    posts = sick(range(1000))
    worker = monitor("run", env=topics.env).ready()
    topics.send(posts[:300])
    worker.wait_for(lambda: len(alerts()) >= 300)
    worker.cue("hang")
    topics.send(posts[300:])
    worker.struck()
    worker.kill()
    assert topics.uncommitted() >= 700

    monitor("run", env=topics.env)

    tally(posts, alerts)


def test_a_backlog_of_cheap_posts_is_taken_in_larger_batches_and_all_committed(
    monitor, topics, alerts, tally
):
    posts = sick(range(100))
    topics.send([each for post in posts for each in (post, *[{"id": "x", "text": "Nice weather"}] * 199)])

    worker = monitor("run", env=topics.env)

    assert tally(posts, alerts) == 0
    wait_for(lambda: topics.uncommitted() == 0)
    assert worker.metric("monitor_posts_read_total") == 20_000
    assert worker.metric("monitor_batch_size_count") < 20_000 / 512


def test_workers_joining_and_leaving_under_load_lose_nothing_and_keep_one_leader(
    monitor, topics, alerts, tally
):
    env = topics.env | {"MONITOR_DAEMON__BATCH_SIZE": 20}
    posts = []

    def under_load(condition):
        def step():
            if len(posts) - len(alerts()) < 200:
                posts.extend(sick(range(len(posts), len(posts) + 200)))
                topics.send(posts[-200:])
            return condition()

        wait_for(step)

    first = monitor("run", env=env)
    first.cue("slow")
    under_load(alerts)
    second = monitor("run", env=env)
    second.cue("slow")
    under_load(lambda: second.logged("ready") and second.metric("monitor_alerts_total"))
    wait_for(lambda: first.metric("monitor_leader") + second.metric("monitor_leader") == 1)
    leader, other = (first, second) if first.metric("monitor_leader") else (second, first)
    leader.process.terminate()
    under_load(lambda: other.metric("monitor_leader"))
    leader.finish()

    tally(posts, alerts)
    wait_for(lambda: topics.uncommitted() == 0)


@pytest.mark.slow
def test_the_other_worker_leads_and_judges_once_the_leader_is_killed(monitor, topics, alerts, tally):
    workers = [monitor("run", env=topics.env), monitor("run", env=topics.env)]
    wait_for(lambda: sum(worker.ready().metric("monitor_leader") for worker in workers) == 1)
    other, leader = sorted(workers, key=lambda worker: worker.metric("monitor_leader"))
    leader.cue("hang")
    topics.send(posts := sick(range(500)))
    leader.struck()

    leader.kill()

    tally(posts, alerts)
    other.wait_for(lambda: other.metric("monitor_leader"))


@pytest.mark.parametrize("seek", ["answer", "refuse"])
def test_posts_fetched_during_a_rebalance_come_again_though_nothing_was_ever_committed(
    monitor, topics, alerts, tally, seek
):
    worker = monitor("run", env=topics.env, module="tests.daemon.overtaken").ready()
    worker.cue(seek)

    topics.send(posts := sick(range(100)))

    worker.struck()
    assert tally(posts, alerts) == 0
    assert not (worker.folder / "refuse").exists()
    wait_for(lambda: topics.uncommitted() == 0)


def test_sigterm_finishes_and_commits_the_batch_in_hand(monitor, topics, alerts, tally):
    topics.send(posts := sick(range(200)))
    worker = monitor("run", env=topics.env | {"MONITOR_DAEMON__BATCH_SIZE": 50})
    worker.cue("hang")
    worker.struck()
    worker.process.terminate()
    worker.wait_for(lambda: worker.get("/readyz") == (503, "stopping\n"))
    (worker.folder / "hang").unlink()
    worker.finish()
    assert topics.uncommitted() == 150

    monitor("run", env=topics.env)

    assert tally(posts, alerts) == 0


def test_an_encoder_that_raises_is_retried_and_then_ends_the_worker_with_nothing_lost(
    monitor, topics, alerts, tally
):
    posts = sick(range(200))
    worker = monitor("run", env=topics.env)
    worker.cue("once")
    topics.send(posts[:100])
    worker.wait_for(lambda: len(alerts()) == 100)
    worker.cue("raise")
    topics.send(posts[100:])
    worker.finish(status=1)
    assert "RuntimeError" in worker.stderr and "have the flu" not in worker.stderr

    monitor("run", env=topics.env)

    tally(posts, alerts)
    assert topics.read("dead-letters") == []


@pytest.mark.slow
def test_a_hanging_encoder_fails_the_health_check_and_ends_the_worker(monitor, topics, alerts, tally):
    worker = monitor("run", env=topics.env | {"MONITOR_DAEMON__STALL_SECONDS": 10}).ready()
    worker.cue("hang")
    topics.send(posts := sick(range(100)))
    worker.wait_for(lambda: worker.metric("monitor_consumer_lag") == 100)
    worker.wait_for(lambda: worker.get("/healthz")[0] == 503)
    worker.finish(status=1)

    monitor("run", env=topics.env)

    tally(posts, alerts)


@pytest.mark.slow
def test_an_idle_topic_is_healthy(monitor, topics):
    worker = monitor("run", env=topics.env | {"MONITOR_DAEMON__STALL_SECONDS": 10}).ready()

    with pytest.raises(subprocess.TimeoutExpired):
        worker.process.wait(25)

    assert worker.get("/healthz")[0] == worker.get("/readyz")[0] == 200


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_alerts_flow_while_the_state_cannot_be_written(monitor, topics, alerts, tally):
    worker = monitor("run", env=topics.env).ready()
    # Writes beyond this offset now fail as on a full disk. The journal is past it, and the log is not.
    resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
    topics.send(posts := sick(range(300)))

    tally(posts, alerts)
    worker.wait_for(lambda: "Check that its disk has room" in worker.stderr)

    resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    state = State(worker.folder.parent / "state")
    worker.wait_for(lambda: state.query("SELECT count(*) FROM raised") == [(300,)])


def test_a_repost_raises_nothing_on_a_worker_that_never_saw_the_original(monitor, topics, alerts, tmp_path):
    original, later = sick(range(2))
    topics.send([original])
    first = monitor("run", env=topics.env)
    first.wait_for(alerts)
    first.stop()
    second = monitor("run", "--state", tmp_path / "other", env=topics.env).ready()
    second.wait_for(lambda: State(tmp_path / "other").query("SELECT id FROM raised"))

    topics.send([original | {"repost": True}, later])

    wait_for(lambda: topics.uncommitted() == 0 and len(alerts()) > 1)
    assert post_ids(alerts()) == ["0", "1"]


@pytest.mark.slow
@pytest.mark.encoder
def test_a_batch_too_large_for_the_gpu_is_split(monitor, topics, alerts, tally):
    posts = [{"id": str(n), "text": f"my mom was diagnosed with cancer {n} days ago"} for n in range(2, 52)]
    topics.send(posts)

    worker = monitor("run", "--task", "phm", env=topics.env, module="tests.daemon.small_gpu")

    worker.struck()
    tally(posts, alerts)
