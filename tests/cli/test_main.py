import subprocess
import sys
import tomllib
from pathlib import Path


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def test_the_version_is_the_packages():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]

    assert python("-m", "monitor", "--version").stdout.strip() == project["version"]


def test_help_imports_neither_torch_nor_faust():
    timings = python("-X", "importtime", "-m", "monitor", "--help").stderr
    imported = {line.rpartition("|")[2].strip() for line in timings.splitlines()}

    assert "typer" in imported and not imported & {"torch", "faust"}


def test_the_python_interface_logs_to_standard_error(tmp_path):
    task = tmp_path / "flu.yaml"
    task.write_text(
        "method: class-embeddings\nconcepts: {disease: [flu]}\n"
        "examples: {positive: [I have the flu, my mom has flu], none: [flu shots sale, flu news today]}\n"
    )
    script = (
        f"import monitor, structlog; monitor.Detector.load({str(task)!r}, state={str(tmp_path)!r}); "
        "structlog.get_logger().info('a line of the log')"
    )

    done = python("-c", script)

    assert done.stdout == "" and "a line of the log" in done.stderr
