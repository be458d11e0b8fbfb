"""`monitor train`, `retrain`, `label` and `models` on one state folder, with the real encoder."""

import json

import pytest
from structlog.testing import capture_logs
from typer.testing import CliRunner

from monitor.cli import app
from monitor.errors import UserError
from tests.retraining.teaching import label_file, lessons, swapped

pytestmark = pytest.mark.encoder


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("monitor.logs.configure_logs", lambda _: None)

    def run(*arguments, keys="", state="state"):
        arguments = [*map(str, arguments), "--state", str(tmp_path / state)]
        run.last = CliRunner().invoke(app, arguments, input=keys, catch_exceptions=False)
        assert run.last.exit_code == 0, run.last.stderr
        return [json.loads(line) for line in run.last.stdout.splitlines() if line.startswith("{")]

    return run


def test_a_round_with_an_empty_pool_succeeds_and_gives_its_reason(run):
    (decision,) = run("retrain", "phm")
    assert decision["promoted"] is False and "pool has 0" in decision["reason"]
    assert run("models", "decisions", "phm")[0]["reason"] == decision["reason"]


def test_training_keeps_its_labels_and_its_model_can_be_shown_and_rolled_back(run, tmp_path):
    (card,) = run("train", "phm", "--labels", label_file(tmp_path / "labels.jsonl", 0, 20))
    assert run("models", "show", "phm", "phm-1") == [card] and "seen" not in card
    assert run("label", "phm", "--export", tmp_path / "out.csv")[0]["labels"] == 20
    assert [row["model"] for row in run("models") if row["serving"]][:2] == ["phm-1", "crisis-0"]
    assert run("models", "rollback", "phm") == [{"task": "phm", "model": "phm-0", "pinned": False}]
    assert run("models", "pin", "phm", 1)[0]["pinned"] and not run("models", "resume", "phm")[0]["pinned"]
    with pytest.raises(UserError, match="no version of phm"):
        run("models", "pin", "phm", "best")


def test_training_warns_of_swapped_labels_and_of_no_others(run, tmp_path):
    for given, warnings in ((lessons, 0), (swapped, 1)):
        with capture_logs() as logs:
            run("train", "phm", "--labels", label_file(tmp_path / "labels.jsonl", 0, 30, given))
        assert sum("swapped" in line["event"] for line in logs) == warnings


def test_a_flood_among_the_unlabelled_posts_counts_once_in_training(run, tmp_path):
    labels, flood = label_file(tmp_path / "labels.jsonl", 0, 20), tmp_path / "flood.txt"
    flood.write_text("".join(f"@fan{n} my mom has cancer, buy pill {n}\n" for n in range(500)))
    assert run("train", "phm", "--labels", labels, "--unlabeled", flood)[0]["unlabeled"] == 1


def test_review_saves_each_key_and_its_labels_survive_export_and_import(run, tmp_path):
    posts = label_file(tmp_path / "posts.jsonl", 0, 20)
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    (done,) = run("label", "phm", posts, "--export", first, keys="y ? s y u n n q y")
    assert done == {"task": "phm", "labelled": 3, "labels": 3}
    assert first.read_text().count('"none"') == 2
    run("label", "phm", "--import", first, "--export", second, state="other")
    assert second.read_bytes() == first.read_bytes()
    assert run("label", "phm", "--remove", first)[0] == {"task": "phm", "removed": 3, "labels": 0}


def test_a_doubted_label_is_asked_again_until_it_has_had_a_second_answer(run, tmp_path):
    (tmp_path / "labels.csv").write_text("text,label\nI have the flu,0\nFlu shots on sale,0\n")
    run("label", "phm", "--import", tmp_path / "labels.csv")
    assert [run("label", "phm", "--doubted", keys="nn")[0]["labelled"] for _ in range(2)] == [1, 0]


def test_a_posts_escape_sequences_and_markup_stay_text_in_review(run, tmp_path):
    (tmp_path / "posts.jsonl").write_text(json.dumps({"text": "flu \x1b]0;title\x07 [/bold]"}))
    run("label", "phm", tmp_path / "posts.jsonl")
    assert "[/bold]" in run.last.stderr and "\x1b" not in run.last.stderr


def test_review_of_an_empty_pool_says_what_to_do(run):
    with pytest.raises(UserError, match="Name a file"):
        run("label", "phm")


def test_exporting_to_a_dash_is_refused_and_leaves_no_file_of_that_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="standard output"):
        run("label", "phm", "--export", "-")
    assert not (tmp_path / "-").exists()


def test_a_running_daemon_with_no_broker_follows_the_commands(run, monitor, tmp_path):
    posts = label_file(tmp_path / "labels.jsonl", 0, 20)
    daemon = monitor("run", "--input", posts, "--stay", "--task", "phm", module="monitor").ready()
    run("train", "phm", "--labels", posts)
    daemon.wait_for(lambda: daemon.metric("monitor_model_version") == 1)
    run("models", "rollback", "phm")
    daemon.wait_for(lambda: daemon.metric("monitor_model_version") == 0)
