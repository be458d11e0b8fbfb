import os
import re
from pathlib import Path

import pytest

from monitor.errors import UserError
from monitor.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MONITOR_")]:
        monkeypatch.delenv(name)


def test_flags_outrank_variables_which_outrank_the_file(tmp_path, monkeypatch):
    config = tmp_path / "monitor.yaml"
    config.write_text("port: 1\nhost: file\nkafka:\n  partitions: 2\n  group: file\n")
    monkeypatch.setenv("MONITOR_PORT", "2")
    monkeypatch.setenv("MONITOR_HOST", "variable")
    monkeypatch.setenv("MONITOR_KAFKA__GROUP", "variable")
    monkeypatch.setenv("MONITOR_TASKS", "phm, adr")

    settings = load_settings(config, port=3, host=None)

    assert (settings.port, settings.host, settings.tasks) == (3, "variable", ("phm", "adr"))
    assert (settings.kafka.group, settings.kafka.partitions) == ("variable", 2)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("MONITOR_BORKER", "a:1", "MONITOR_BORKER.*Did you mean MONITOR_BROKER"),
        ("MONITOR_KAFKA_PASSWORD", "hunter2", "Did you mean MONITOR_KAFKA__PASSWORD"),
        ("MONITOR_KAFKA__PASWORD", "hunter2", "kafka.pasword: unknown key"),
        ("MONITOR_KAFKA__PASSWORD", "hunter2", "SASL needs all of"),
        ("MONITOR_KAFKA", "hunter2", "kafka"),
        ("MONITOR_BROKER", "kafka://me:hunter2@host:1", "broker.*HOST:PORT"),
        ("MONITOR_ENCODER__MODEL", "", "encoder.model"),
        ("MONITOR_DAEMON__BATCH_SIZE", "0", "daemon.batch_size"),
    ],
)
def test_a_wrong_variable_is_named_and_its_value_is_not(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)

    with pytest.raises(UserError, match=message) as caught:
        load_settings()

    assert "hunter2" not in str(caught.value)


def test_an_unknown_key_of_the_file_is_named(tmp_path):
    (tmp_path / "monitor.yaml").write_text("borker: a:1\n")

    with pytest.raises(UserError, match="borker: unknown key"):
        load_settings(tmp_path / "monitor.yaml")


def test_a_flag_is_validated():
    with pytest.raises(UserError, match="port"):
        load_settings(port=70_000)


def test_the_variables_of_a_kubernetes_service_are_not_settings(monkeypatch):
    monkeypatch.setenv("MONITOR_KAFKA_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("MONITOR_PORT", "tcp://127.0.0.1:8080")

    assert load_settings().port is None


@pytest.mark.parametrize(
    ("url", "servers"),
    [
        ("kafka://a:1", "a:1"),
        ("a", "a:9092"),
        ("kafka://a:1;kafka://b:2/", "a:1,b:2"),
        ("a:1, [::1]:2", "a:1,[::1]:2"),
        ("", None),
    ],
)
def test_a_broker_may_be_spelled_in_any_usual_way(url, servers):
    assert load_settings(broker=url).broker == servers


def test_the_example_file_is_valid():
    assert load_settings(ROOT / "config" / "monitor.yaml").daemon == load_settings().daemon


def test_every_setting_is_in_the_manual():
    named = set(re.findall(r"`([\w.]+)`", (ROOT / "docs/reference/settings.md").read_text()))

    assert set(Settings.model_fields) - {name.split(".")[0] for name in named} == set()
