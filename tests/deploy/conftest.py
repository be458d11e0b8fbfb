"""Programs that only the deployment's tests need. DEPLOY_TOOLS=required makes a missing one a failure."""

import os
import shutil
import subprocess
import sysconfig

import pytest


def _lacking(what):
    stop = pytest.fail if os.environ.get("DEPLOY_TOOLS") == "required" else pytest.skip
    stop(f"needs {what}; CONTRIBUTING.md says where to get it")


@pytest.fixture(scope="session")
def tool():
    """The path of a program, from this Python's environment or from PATH."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return lambda name: shutil.which(name, path=path) or _lacking(name)


@pytest.fixture(scope="session")
def compose(tool):
    """The command of Docker Compose, as Docker's plugin or on its own."""
    plugin = ["docker", "compose"]
    if shutil.which("docker") and not subprocess.run([*plugin, "version"], capture_output=True).returncode:
        return plugin
    return [tool("docker-compose")]


@pytest.fixture
def generator():
    try:
        import grafana_foundation_sdk  # noqa: F401
    except ImportError:
        _lacking("grafana-foundation-sdk")
    from deploy.grafana import generate

    return generate
