"""`monitor run` and `monitor ingest` as a user starts them."""

import json
import os
import pty
import socket
import subprocess
from contextlib import suppress
from importlib.resources import files

import jsonschema
import pytest

from monitor.daemon import server
from monitor.settings import load_settings
from tests.daemon.posts import post_ids, sick, write_lines
from tests.waiting import wait_for

SAMPLE = files("monitor") / "data" / "sample.jsonl"
SCHEMA = json.loads((files("monitor") / "data" / "alert.schema.json").read_text())


@pytest.fixture
def posts(tmp_path):
    return write_lines(tmp_path / "posts.jsonl", [*sick([1, 2]), {"id": "3", "text": "flu news"}])


def test_a_file_gives_its_alerts_again_when_it_is_run_again_and_always_as_json(monitor, posts, tmp_path):
    first = monitor("run", "--input", posts).finish().printed()
    again = monitor("run", "--input", posts, "--output", tmp_path / "alerts.CSV").finish()
    second = list(map(json.loads, (tmp_path / "alerts.CSV").read_text().splitlines()))

    assert "monitor subscribe --output FILE.csv" in again.stderr
    assert post_ids(first) == ["1", "2"]
    assert [alert["id"] for alert in second] == [alert["id"] for alert in first]


def test_a_live_pipe_is_judged_as_it_comes_and_sigterm_ends_it(monitor):
    run = monitor("run", "--input", "-", stdin=subprocess.PIPE)
    run.process.stdin.write(b'{"id": "1", "text": "I have the flu"}\n{"id": "2", "text": "a fine day"}\n')
    run.process.stdin.flush()

    assert post_ids(run.wait_for(run.printed)) == ["1"]
    run.wait_for(lambda: run.metric("monitor_posts_read_total") == 2)
    assert run.metric("monitor_posts_encoded_total") == run.metric("monitor_alerts_total", task="phm") == 1
    assert run.metric("monitor_posts_skipped_total", reason="no_keyword") == 1
    assert run.metric("monitor_alert_latency_seconds_count") == 1
    assert run.get("/healthz")[0] == run.get("/readyz")[0] == 200
    assert "flu" not in run.stop().stderr


def test_posts_that_come_while_a_batch_is_in_hand_do_not_queue_as_short_batches(monitor):
    run = monitor("run", "--input", "-", stdin=subprocess.PIPE, env={"MONITOR_DAEMON__BATCH_SECONDS": 0.001})
    run.cue("hang")
    for post in sick(range(20)):
        run.process.stdin.write(json.dumps(post).encode() + b"\n")
        run.process.stdin.flush()
        run.struck()
        assert run.metric("monitor_posts_read_total") == 0
    (run.folder / "hang").unlink()

    run.wait_for(lambda: run.metric("monitor_posts_read_total") == 20)
    # The one in hand, the rest, and perhaps the last post if it was still in the pipe.
    assert run.metric("monitor_batch_size_count") <= 3


def test_a_terminal_gets_readable_lines_and_none_of_a_posts_escapes(monitor, tmp_path):
    posts = write_lines(tmp_path / "posts.jsonl", [{"text": "\x1b]0;title\x07\x9b2J I have the flu"}])
    screen, terminal = pty.openpty()
    run = monitor("run", "--input", posts, stdout=terminal, env={"TERM": "xterm", "NO_COLOR": None})
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
    run.finish()

    assert " ]0;title  2J I have the \x1b[1;4;33mflu\x1b[0m" in shown.decode()


def test_a_closed_pipe_ends_the_run_quietly(monitor, posts):
    run = monitor("run", "--input", posts, stdout=subprocess.PIPE)
    run.process.stdout.close()

    assert "rror" not in run.finish().stderr


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(monitor, monkeypatch, posts):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.bind(load_settings()) as listener:
            assert listener.getsockname()[1] != port
        assert f"port {port}" in monitor("run", "--input", posts, "--port", port).finish(status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--input", "missing.jsonl"], "missing.jsonl"),
        (["run", "--input", "posts.jsonl", "--output", "posts.jsonl"], "overwrite the input"),
        (["run", "--input", "posts.jsonl", "--output", "no/folder.jsonl"], "no/folder.jsonl"),
        (["run", "--input", "posts.jsonl", "--state", "posts.jsonl"], "state folder"),
        (["run"], "nothing to read"),
        (["ingest", "posts.jsonl"], "--broker"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(monitor, posts, arguments, cause):
    stderr = monitor(*arguments, cwd=posts.parent).finish(status=2).stderr

    assert cause in stderr and "Traceback" not in stderr


def test_dead_letters_of_a_file_are_listed_and_the_readable_ones_replayed(monitor, tmp_path):
    unjudged = {"id": "7", "text": "unjudgeable flu"}
    monitor(
        "run", "--input", write_lines(tmp_path / "posts.jsonl", [unjudged, b'{"text": "caf\xe9"}'])
    ).finish()

    letters = monitor("dead-letters", "list").finish().printed()

    assert {letter["reason"]: letter["position"] for letter in letters} == {
        "bad_encoding": "line 2",
        "unjudged": "post 7",
    }
    assert monitor("dead-letters", "replay").finish().printed() == [unjudged]


def test_a_worker_publishes_cloud_events_and_writes_its_output_too(monitor, topics, posts, tmp_path):
    output = tmp_path / "alerts.jsonl"
    worker = monitor("run", "--input", posts, "--output", output, env=topics.env).ready()
    worker.wait_for(lambda: len(topics.messages("alerts.phm")) == 2)
    worker.stop()

    written = {alert["id"]: alert for alert in map(json.loads, output.read_text().splitlines())}
    for message in topics.messages("alerts.phm"):
        headers = dict(message.headers())
        assert json.loads(message.value()) == written[message.key().decode()]
        assert (headers["ce_specversion"], headers["ce_id"]) == (b"1.0", message.key())


def test_a_worker_counts_the_dead_letters_of_what_it_reads_itself(monitor, topics, tmp_path):
    posts = write_lines(tmp_path / "posts.jsonl", [*sick([1]), b"{broken"])
    worker = monitor("run", "--input", posts, env=topics.env)
    worker.wait_for(lambda: worker.logged("the input has been sent to the broker"))

    assert worker.metric("monitor_dead_letters_total", reason="bad_json") == 1


@pytest.mark.encoder
def test_a_users_own_task_is_run_by_the_name_that_the_settings_give_it(monitor, tmp_path):
    (tmp_path / "mine.yaml").write_text(
        "name: complaints\nconcepts: {person: people, product: [kettle]}\nexamples:\n"
        "  positive: [my kettle broke again, I hate my useless kettle, my awful kettle leaks]\n"
        "  none: [kettle sale ends Friday, Ten kettle models compared, Shop the kettle range online]\n"
    )
    (tmp_path / "settings.yaml").write_text("tasks: [phm, mine.yaml]\nthresholds: {phm: 0.6}\n")
    texts = ["kettle sale online", "my useless kettle broke", "I have the flu"]
    posts = write_lines(tmp_path / "posts.jsonl", [{"text": text} for text in texts])

    arguments = ["run", "--input", posts, "--config", "settings.yaml", "--task", "complaints"]
    (alert,) = monitor(*arguments, module="monitor", cwd=tmp_path).finish().printed()

    jsonschema.validate(alert, SCHEMA)
    assert (alert["task"], alert["post"]["text"]) == ("complaints", texts[1])


@pytest.mark.encoder
def test_two_workers_on_kafka_raise_the_alerts_of_a_file_run(monitor, apache_kafka, topics):
    expected = monitor("run", "--input", SAMPLE, module="monitor").finish().printed()
    assert len(expected) >= 10
    for alert in expected:
        jsonschema.validate(alert, SCHEMA)
        assert all(alert["post"]["text"][e["start"] : e["end"]] == e["text"] for e in alert["evidence"])

    workers = [monitor("run", env=topics.env, module="monitor") for _ in range(2)]
    for worker in workers:
        worker.ready()
    wait_for(lambda: sum(worker.metric("monitor_leader") for worker in workers) == 1)
    monitor("ingest", SAMPLE, env=topics.env).finish()
    wait_for(lambda: topics.uncommitted() == 0)

    assert all(worker.metric("monitor_posts_read_total") for worker in workers)
    names = [f"alerts.{task}" for task in ("phm", "crisis", "adr", "intake", "symptoms")]
    wait_for(lambda: len({alert["id"] for name in names for alert in topics.read(name)}) >= len(expected))
    raised = {alert["id"]: alert["score"] for name in names for alert in topics.read(name)}
    assert raised == pytest.approx({alert["id"]: alert["score"] for alert in expected}, abs=0.02)
