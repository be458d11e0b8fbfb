"""What a release stored opens whole: the current code shows of it all that the release itself showed."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from monitor import Detector, UserError
from tests.release import user, wire
from tests.release.promises import RELEASES, broken, promised
from tests.release.user import LOCAL
from tests.waiting import wait_for


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def seen(request, tmp_path, monkeypatch):
    """What the release showed. The test runs in a copy of what it stored."""
    shutil.unpack_archive(request.param / "stored.tar.xz", tmp_path / "stored", filter="data")
    monkeypatch.chdir(tmp_path / "stored")
    return promised(request.param, "seen")


def assert_shows(worker, page):
    """Waits for it, as a worker reads some topics only once it is ready."""
    with suppress(AssertionError):
        wait_for(lambda: not broken(page, user.on_the_page(worker)), 60)
    assert broken(page, user.on_the_page(worker)) == []


@pytest.mark.encoder
def test_trained_models_give_the_same_scores_and_evidence(seen):
    assert broken(seen["python"], user.from_python("settings.yaml", "state")) == []
    assert broken(seen["classify"], user.classified()) == []


@pytest.mark.encoder
def test_a_fine_tuned_model_on_an_adapted_encoder_gives_the_same_scores(seen, monkeypatch):
    # Fine-tuning moves this tiny encoder's scores by less than the usual tolerance.
    monkeypatch.setenv("MONITOR_ENCODER__PRECISION", "fp32")
    assert broken(seen["adapted"], user.from_python("adapted.yaml", "adapted-state"), tolerance=0.0002) == []


def test_a_mistake_in_python_is_a_user_error(seen):
    with pytest.raises(UserError):
        Detector.load(["no-such-task"], state="state")


def test_the_commands_show_a_states_labels_models_decisions_and_dead_letters(seen):
    assert broken(seen["state"]["commands"], user.by_command(LOCAL)) == []


def test_an_author_of_the_stored_alerts_can_still_be_forgotten(seen):
    (answer,) = user.command("forget --author old-author-25", LOCAL)
    assert answer["removed"]["alerts"] == 1


def test_an_evaluation_resumes_from_its_stored_run(seen):
    def runs():
        return {path: path.stat().st_mtime for path in Path("state/evaluation/runs").iterdir()}

    stored = runs()
    assert broken(seen["evaluate"], user.evaluated()) == []
    assert runs() == stored


@pytest.mark.encoder
def test_a_daemon_on_a_state_shows_all_of_it_and_resumes_its_source(seen, monitor):
    with wire.jetstream() as (source, asked):
        worker = monitor("run", "--source", "bluesky", env=LOCAL | source, module="monitor")
        assert seen["source"]["cursor"] in worker.wait_for(lambda: asked)[0]
        assert_shows(worker, seen["state"]["page"])
        of_source = {name: each for name, each in seen["source"]["metrics"].items() if "source" in each}
        assert of_source and broken(of_source, wire.metrics(worker)) == []
        worker.stop()


@pytest.fixture
def on_topics(seen, topics):
    """The settings of a broker that holds the release's records, with none of its posts left to judge."""
    wire.restore(topics, json.loads(Path("topics.json").read_text()) | {"posts": []})
    return LOCAL | topics.env | {"MONITOR_STATE": "desk"}


@pytest.mark.encoder
def test_a_new_worker_shows_all_that_the_topics_hold_and_speaks_as_before(seen, on_topics, topics, monitor):
    worker = monitor("run", env=on_topics | {"MONITOR_STATE": "new-state"}, module="monitor")
    assert broken(seen["topics"]["commands"], user.by_command(on_topics)) == []
    assert_shows(worker.ready(), seen["topics"]["page"])
    assert broken(seen["at work"], wire.at_work(worker, topics, on_topics)) == []


@pytest.mark.encoder
def test_an_upgraded_worker_keeps_its_state_and_judges_the_posts_that_wait(seen, on_topics, topics, monitor):
    worker = monitor("run", env=on_topics | {"MONITOR_STATE": "worker-state"}, module="monitor")
    assert_shows(worker.ready(), seen["topics"]["page"])

    raised = [{"id": each["id"], "post": each["post"]} for each in seen["topics"]["page"]["alerts"]]
    wire.restore(topics, {"posts": json.loads(Path("topics.json").read_text())["posts"]})
    worker.wait_for(lambda: worker.metric("monitor_posts_read_total") and not topics.uncommitted())
    # Not one more: the notice of the post that was forgotten still holds.
    assert worker.metric("monitor_alerts_total") == len(raised)
    assert_shows(worker, seen["topics"]["page"] | {"alerts": raised})
