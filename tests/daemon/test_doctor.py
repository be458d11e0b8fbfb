import os
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from kafka import KafkaAdminClient

from monitor.daemon import doctor
from monitor.kafka import clients as kafka
from monitor.kafka.topics import AUTHOR_KEY
from monitor.settings import load_settings
from monitor.store.state import State
from tests.brokers.apache import PASSWORD, USER, free_port


@pytest.fixture
def examine(tmp_path, monkeypatch):
    """The findings of one check, as `status message` lines. The encoder is not loaded unless asked about."""

    def findings(check, **flags):
        for slow in {"device", "model"} - {check}:
            monkeypatch.setattr(doctor, f"_check_{slow}", lambda settings: ())
        found = doctor.examine(lambda: load_settings(**{"state": tmp_path, "tasks": ["phm"]} | flags))
        return "\n".join(f"{each.status} {each.message}" for each in found if each.check == check)

    return findings


@pytest.fixture
def on_kafka(apache_kafka, topics):
    return {"broker": topics.address, "topic_prefix": topics.prefix}


@pytest.mark.encoder
def test_a_new_installation_passes_and_no_state_is_made(monitor, tmp_path):
    lines = monitor("doctor", env={"MONITOR_ENCODER__DEVICE": "cpu"}, module="monitor").finish().stdout
    statuses = {line.split()[1]: line.split()[0] for line in lines.splitlines()}

    assert statuses.pop("state") in ("ok", "warning")
    assert statuses == {
        "settings": "ok",
        "broker": "skipped",
        "topics": "skipped",
        "device": "ok",
        "model": "ok",
    }
    assert not (tmp_path / "state").exists()


def test_a_wrong_setting_is_named_and_fails_the_command(monitor, tmp_path):
    (tmp_path / "settings.yaml").write_text("kafka: {partitons: 3}")
    command = monitor("doctor", "--config", tmp_path / "settings.yaml").finish(2)
    first, *rest = command.stdout.splitlines()

    assert command.stderr.startswith("Error: Mend the settings")
    assert first.startswith("failed") and "kafka.partitons" in first
    assert [line.split()[0] for line in rest] == ["skipped"] * 5


def test_a_page_that_would_be_off_for_want_of_a_token_is_a_warning(examine):
    assert "warning" in examine("settings", host="0.0.0.0")
    assert "warning" not in examine("settings", host="0.0.0.0", web={"token": "sixteen-or-more-characters"})
    assert examine("settings", web={"token": "short"}).startswith("failed web.token")


@pytest.mark.encoder
def test_an_absent_broker_does_not_keep_the_rest_from_being_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(kafka, "CONNECT_SECONDS", 1)
    settings = load_settings(state=tmp_path, tasks=["phm"], broker=f"127.0.0.1:{free_port()}")
    findings = {finding.check: finding for finding in doctor.examine(lambda: settings)}

    assert [findings[check].status for check in ("broker", "topics", "model")] == ["failed", "skipped", "ok"]
    assert "Check that it runs" in findings["broker"].message


def test_a_refused_login_is_told_without_the_password(examine, apache_kafka):
    login = {"ca_file": apache_kafka.ca_file, "sasl_mechanism": "SCRAM-SHA-256", "username": USER}
    right = examine("broker", broker=apache_kafka.secure_address, kafka=login | {"password": PASSWORD})
    wrong = examine("broker", broker=apache_kafka.secure_address, kafka=login | {"password": "mistyped"})

    assert right.startswith("ok")
    assert wrong.startswith("failed") and "refused the login" in wrong and "mistyped" not in wrong


def test_missing_topics_are_fine_and_are_not_created(examine, on_kafka, topics):
    assert examine("topics", **on_kafka).startswith(f"ok The first worker will create {topics.prefix}posts")
    with kafka.connect(KafkaAdminClient, topics.settings) as admin:
        assert not [name for name in admin.list_topics() if name.startswith(topics.prefix)]


def test_the_topics_that_a_worker_makes_are_all_checked_and_pass(examine, on_kafka, topics, monitor):
    monitor("run", env=topics.env).ready()
    kafka.ensure_topics(topics.settings, [AUTHOR_KEY])
    lines = examine("topics", **on_kafka).splitlines()
    with kafka.connect(KafkaAdminClient, topics.settings) as admin:
        made = [name for name in admin.list_topics() if name.startswith(topics.prefix)]

    assert lines == [
        f"ok {len(made)} exist, set up as they should be.",
        f"ok The partitions of {topics.prefix}posts limit the workers to 2.",
    ]


def test_topics_that_cannot_be_created_fail(examine, on_kafka):
    found = examine("topics", **on_kafka, kafka={"replication": 3})
    assert found.startswith("failed Kafka would not create") and "replication factor" in found


def test_topics_made_by_hand_get_the_commands_that_mend_them(examine, on_kafka, topics):
    labels, posts, key = (topics.prefix + topic for topic in ("labels", "posts", AUTHOR_KEY))
    with kafka.connect(KafkaAdminClient, topics.settings) as admin:
        admin.create_topics(
            {labels: {}, key: {}, posts: {"configs": {"retention.ms": "-1"}}}, wait_for_metadata=True
        )
    found = examine("topics", **on_kafka)

    assert f"failed {labels} has cleanup.policy=delete" in found
    assert f"--topic {labels} --add-config cleanup.policy=compact" in found
    assert f"--topic {labels} --add-config max.message.bytes=" in found
    assert f"--topic {posts} --add-config retention.ms=604800000" in found
    assert f"--topic {key} --add-config retention.ms=-1" in found


@pytest.mark.encoder
@pytest.mark.encoder
def test_the_precision_named_is_the_one_that_the_encoder_runs_in(examine, tmp_path):
    (tmp_path / "own.yaml").write_text(
        "concepts: {disease: [flu]}\nexamples: {positive: [my flu], none: [flu shot]}"
    )
    options = {"tasks": [str(tmp_path / "own.yaml")], "fast": True}
    encoder = {"device": "cpu", "precision": "int8"}
    assert " in int8." in examine("model", encoder=encoder, **options)
    encoder |= {"model": "sentence-transformers/all-mpnet-base-v2", "layers": 1}
    assert examine("model", encoder=encoder, **options).splitlines()[0].endswith((" in fp32.", " in bf16."))


def test_a_device_that_is_not_there_fails(examine):
    assert examine("device", encoder={"device": "cuda:99"}).startswith("failed encoder.device 'cuda:99'")


@pytest.mark.encoder
def test_a_damaged_model_is_named(examine, tmp_path):
    folder = tmp_path / "models" / "phm"
    folder.mkdir(parents=True)
    (folder / "1.safetensors").write_bytes(b"half a model")
    (folder / "active").write_text("1")

    assert examine("model").startswith(f"failed {folder / '1.safetensors'}")


def test_a_file_in_place_of_the_state_folder_fails(examine, tmp_path):
    (tmp_path / "file").touch()
    assert examine("state", state=tmp_path / "file" / "state").startswith("failed Cannot write in")


def test_a_damaged_database_fails_and_is_left_as_it_is(examine, tmp_path):
    damaged = os.urandom(8192)
    (tmp_path / "state.sqlite").write_bytes(damaged)

    assert "is damaged" in examine("state")
    assert (tmp_path / "state.sqlite").read_bytes() == damaged


def test_state_from_a_newer_release_fails(examine, tmp_path):
    State(tmp_path).query("UPDATE versions SET version = 99 WHERE owner = 'raised'")
    assert "newer release (raised)" in examine("state")


def test_older_state_is_not_upgraded(examine, tmp_path):
    State(tmp_path).query("DELETE FROM versions")
    assert "is sound" in examine("state")
    with closing(sqlite3.connect(tmp_path / "state.sqlite")) as db:
        assert db.execute("SELECT * FROM versions").fetchall() == []


def test_a_nearly_full_disk_is_a_warning(examine, monkeypatch):
    monkeypatch.setattr(doctor.shutil, "disk_usage", lambda _: SimpleNamespace(free=200_000_000))
    found = examine("state")
    assert found.startswith("warning") and "0.2 GB is free" in found
