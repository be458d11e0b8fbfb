"""Each file of the deployment, through the checker for its kind. None needs an engine or a cluster."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.deploy.files import DEPLOY, ROOT, UNIT, dashboards


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def stack(compose, tmp_path):
    """The services as Compose resolves them, from copies, so that a developer's .env plays no part."""
    for file in (DEPLOY / "compose").glob("*.yaml"):
        shutil.copy(file, tmp_path)

    def resolve(*options):
        return json.loads(run(*compose, *options, "config", "--format", "json", cwd=tmp_path).stdout)[
            "services"
        ]

    return resolve


def test_the_dockerfile_passes_hadolint(tool):
    run(tool("hadolint"), "Dockerfile")


def test_the_stack_is_published_on_loopback_only(stack):
    ports = [port for service in stack().values() for port in service.get("ports", [])]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}


def test_the_gpu_override_gives_every_worker_a_cuda_build_and_a_device(stack):
    services = stack("-f", "compose.yaml", "-f", "compose.gpu.yaml")
    for name in ("source", "worker"):
        assert services[name]["build"]["args"]["TORCH_BACKEND"].startswith("cu")
        assert services[name]["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]
        assert services[name]["environment"]["MONITOR_BROKER"]


def test_secrets_in_the_env_file_reach_every_worker_and_nothing_else(stack, tmp_path):
    (tmp_path / ".env").write_text("MONITOR_WEB__TOKEN=not-a-real-token\n")
    given = {name for name, service in stack().items() if "not-a-real-token" in json.dumps(service)}
    assert given == {"source", "worker"}


def test_the_manifests_fit_the_schemas_of_kubernetes(tool):
    checked = run(tool("kubernetes-validate"), "--strict", *(DEPLOY / "kubernetes").iterdir())
    # It passes a kind that it does not know, and so a misspelled one. KEDA's is the only one expected.
    (unknown,) = [line for line in checked.stdout.splitlines() if not line.startswith("INFO")]
    assert "ScaledObject" in unknown


def test_systemd_finds_nothing_to_say_of_the_unit(tool, tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/codecomp-monitor/bin/monitor", sys.executable))
    # An unknown key is only a warning.
    assert UNIT.name not in run(tool("systemd-analyze"), "verify", unit).stderr


def test_the_prometheus_configuration_and_rules_are_valid(tool):
    run(tool("promtool"), "check", "config", DEPLOY / "prometheus" / "prometheus.yml")


def test_the_rules_fire_and_stay_quiet_as_their_cases_say(tool):
    run(tool("promtool"), "test", "rules", DEPLOY / "prometheus" / "rules.test.yml")


def test_the_dashboards_are_what_make_dashboards_writes(generator):
    assert dashboards() == {name: json.loads(text) for name, text in generator.files().items()}
