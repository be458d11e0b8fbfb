"""Faults with no broker."""

import json
import resource
import subprocess

import pytest

from tests.daemon.posts import post_ids, sick, write_lines


def read_output(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_after_a_kill_the_state_opens_and_a_restart_loses_no_post(monitor, tally, tmp_path):
    posts, output = sick(range(2000)), tmp_path / "alerts.jsonl"
    command = ("run", "--input", write_lines(tmp_path / "posts.jsonl", posts), "--output", output)
    run = monitor(*command, env={"MONITOR_DAEMON__BATCH_SIZE": 10})
    run.cue("slow")
    run.wait_for(lambda: output.exists() and output.stat().st_size)
    run.kill()
    assert 0 < len(read_output(output)) < 2000

    monitor(*command).finish()

    assert tally(posts, lambda: read_output(output)) == 0


def test_two_runs_share_a_state_folder(monitor, tmp_path):
    runs = [monitor("run", "--input", "-", stdin=subprocess.PIPE) for _ in range(2)]
    lines = write_lines(tmp_path / "posts.jsonl", [*sick(range(500)), b"{bad"]).read_bytes()
    for run in runs:
        run.ready()
    for run in runs:
        run.process.stdin.write(lines)
        run.process.stdin.close()

    for run in runs:
        assert post_ids(run.finish().printed()) == [str(number) for number in range(500)]


def test_a_hanging_encoder_fails_the_health_check_and_ends_the_run(monitor, tmp_path):
    posts = write_lines(tmp_path / "posts.jsonl", sick(range(5)))
    run = monitor("run", "--input", posts, env={"MONITOR_DAEMON__STALL_SECONDS": 2})
    run.cue("hang")

    run.wait_for(lambda: run.get("/healthz") == (503, "stalled: batch\n"))

    assert run.finish(status=1).logged("stalled: there is work and no progress")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_ends_a_run_with_a_message_and_leaves_whole_lines(monitor, tmp_path):
    output = tmp_path / "alerts.jsonl"
    run = monitor("run", "--input", "-", "--output", output, stdin=subprocess.PIPE).ready()
    resource.prlimit(run.process.pid, resource.RLIMIT_FSIZE, (20_000, 20_000))

    run.process.communicate(write_lines(tmp_path / "posts.jsonl", sick(range(500))).read_bytes())

    assert "Error: Cannot " in run.finish(status=2).stderr
    assert len(read_output(output)) < 500
