import json
import os
import pty

from tests.daemon.posts import write_lines
from tests.signals.streams import DAY, days, post, summary
from tests.waiting import wait_for


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_replay_adds_its_signals_to_the_file_and_shows_them_on_a_terminal(monitor, tmp_path):
    posts = write_lines(tmp_path / "posts.jsonl", [each.to_json() for each in days(*[0] * 7, 5)])
    signals = write_lines(tmp_path / "signals.jsonl", [{"kind": "earlier"}])
    screen, terminal = pty.openpty()
    monitor("run", "--input", posts, "--signals", signals, stdout=terminal).finish()
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"5 reports that day, 0 expected" in shown.read(2**16)
    assert [signal["kind"] for signal in lines(signals)] == ["earlier", "rise"]


def test_signals_are_never_written_to_the_input(monitor, tmp_path):
    posts = write_lines(tmp_path / "posts.jsonl", [post(0).to_json()])
    assert (
        "--signals would overwrite" in monitor("run", "--input", posts, "--signals", posts).finish(2).stderr
    )


def test_two_workers_raise_each_event_once_though_the_leader_dies(monitor, topics, apache_kafka, tmp_path):
    def start(name):
        env = topics.env | {"MONITOR_STATE": tmp_path / name}
        return monitor("run", "--signals", tmp_path / f"{name}.jsonl", env=env)

    workers = {name: start(name) for name in "ab"}
    for worker in workers.values():
        worker.ready()

    def both_are_reading():
        topics.send([{"id": "hello", "text": "hello", "created_at": "2025-03-03T00:00:00Z"}] * 2)
        read = [worker.metric("monitor_posts_read_total") for worker in workers.values()]
        return all(read) and sum(worker.metric("monitor_leader") for worker in workers.values()) == 1

    wait_for(both_are_reading)
    # Each worker sees half of the posts, and only their sum makes the five reports of a rise.
    posts = sorted(days(*[0] * 7, 5), key=lambda each: ("flu" in each.text, each.created_at))
    topics.send([each.to_dict() for each in posts * 2])
    for name, worker in workers.items():
        (rise,) = worker.wait_for(lambda name=name: lines(tmp_path / f"{name}.jsonl"))
        assert summary([rise]) == [("rise", "2025-03-10T21:36:00Z", 5, 0)]
        worker.wait_for(lambda worker=worker: worker.metric("monitor_signal_observed", term="flu") == 5)
    assert sum(worker.metric("monitor_signals_total", kind="rise") for worker in workers.values()) == 1

    heir, leader = sorted(workers.values(), key=lambda worker: worker.metric("monitor_leader"))
    leader.kill()
    topics.send([each.to_dict() for each in days(9, first=8) + [post(8.99 + n / DAY) for n in range(8)]])
    heir.wait_for(lambda: len(topics.read("signals")) > 1)
    heir.stop()
    assert [signal["kind"] for signal in topics.read("signals")] == ["rise", "burst"]
    assert topics.read("signals")[0] == rise
    assert rise["examples"]
