"""What the deployment's files say of the product, and of one another, is true."""

import json
import os
import re
import subprocess
import sys

import pytest
import typer

from monitor.cli import app
from monitor.kafka.topics import POSTS
from monitor.settings import load_settings
from tests.deploy.files import DEPLOY, ROOT, UNIT, dashboards, manifests, read, rules


def pods():
    return [each["spec"]["template"]["spec"] for each in manifests("StatefulSet")]


def image_variables():
    return dict(re.findall(r"(MONITOR_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))


@pytest.fixture
def settings_under(monkeypatch):
    def load(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return load_settings()

    return load


def test_the_stack_sets_only_real_settings_and_prometheus_scrapes_its_port(settings_under):
    stack = read("compose/compose.yaml")["services"]
    gpu = read("compose/compose.gpu.yaml")["services"]
    settings = settings_under(
        image_variables() | stack["worker"]["environment"] | gpu["worker"]["environment"]
    )
    (scraped,) = read("prometheus/prometheus.yml")["scrape_configs"][0]["dns_sd_configs"]

    assert f"://{settings.broker}" in stack["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert scraped["port"] == settings.port
    assert set(scraped["names"]) == {name for name, service in stack.items() if "build" in service}


def test_what_the_stack_mounts_from_the_checkout_exists():
    services = read("compose/compose.yaml")["services"].values()
    folders = [mount.split(":")[0] for service in services for mount in service["volumes"] if mount[0] == "."]
    assert folders
    assert all((DEPLOY / "compose" / folder).is_dir() for folder in folders)


def test_scaling_watches_the_workers_topic_and_leaves_none_idle(settings_under):
    settings = settings_under(image_variables() | manifests("ConfigMap")[0]["data"])
    scaling = manifests("ScaledObject")[0]["spec"]
    watched = scaling["triggers"][0]["metadata"]

    assert watched["bootstrapServers"] == settings.broker
    assert watched["topic"] == settings.topic_prefix + POSTS
    assert watched["consumerGroup"] == f"{settings.topic_prefix}workers"
    assert scaling["maxReplicaCount"] + 1 == settings.kafka.partitions
    assert scaling["scaleTargetRef"]["name"] in [
        each["metadata"]["name"] for each in manifests("StatefulSet")
    ]


def test_no_supervisor_kills_a_worker_before_its_own_deadline(settings_under):
    settings = settings_under(dict(re.findall(r"(MONITOR_\w+)=(\S+)", UNIT.read_text())))
    waits = [
        *(pod["terminationGracePeriodSeconds"] for pod in pods()),
        int(read("compose/compose.yaml")["services"]["worker"]["stop_grace_period"].removesuffix("s")),
        int(re.search(r"TimeoutStopSec=(\d+)", UNIT.read_text())[1]),
    ]
    assert min(waits) > settings.daemon.shutdown_seconds


def test_the_commands_take_the_arguments_that_they_are_given():
    command = typer.main.get_command(app)
    given = [
        *(pod["containers"][0]["args"] for pod in pods()),
        read("compose/compose.yaml")["services"]["source"]["command"],
        ["run", *re.search(r'"ARGUMENTS=(.*)"', UNIT.read_text())[1].split()],
    ]
    sources = [command.commands[name].make_context(name, rest).params["source"] for name, *rest in given]
    assert sources == ["bluesky", None, "${SOURCE:-bluesky}", "bluesky"]


def test_the_health_check_of_the_image_passes_only_while_a_worker_answers(monitor):
    _, *arguments = json.loads(re.search(r'CMD (\["python".*)', (ROOT / "Dockerfile").read_text())[1])
    worker = monitor("run", "--input", "-", "--stay").ready()
    env = os.environ | {"MONITOR_PORT": worker.url.rpartition(":")[2]}

    def check():
        return subprocess.run([sys.executable, *arguments], env=env, capture_output=True).returncode

    assert check() == 0
    worker.stop()
    assert check() == 1


def test_every_rule_has_a_firing_case_and_a_section_of_the_runbook():
    names = {rule["alert"] for rule in rules()}
    checks = [
        check for case in read("prometheus/rules.test.yml")["tests"] for check in case["alert_rule_test"]
    ]

    assert {check["alertname"] for check in checks if check.get("exp_alerts")} == names
    page = "docs/how-to/troubleshoot.md"
    assert set(re.findall(r"^## (Monitor\w+)$", (ROOT / page).read_text(), re.M)) == names
    assert all(rule["annotations"]["runbook"] == f"{page}#{rule['alert'].lower()}" for rule in rules())


def test_the_panels_of_a_dashboard_do_not_overlap():
    for dashboard in dashboards().values():
        places = [panel["gridPos"] for panel in dashboard["panels"]]
        cells = [
            (x, y)
            for at in places
            for x in range(at["x"], at["x"] + at["w"])
            for y in range(at["y"], at["y"] + at["h"])
        ]
        assert len(cells) == len(set(cells))
        assert max(x for x, _ in cells) == 23
