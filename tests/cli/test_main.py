import json
import subprocess
import sys
import tomllib
from pathlib import Path

from typer.main import get_command

from monitor.cli import app
from tests.reporting.world import World

HEAVY = {"torch", "transformers", "onnxruntime", "sklearn", "faust", "matplotlib", "pandas"}
RUNNER = """
import json, sys
from monitor.cli import app
for arguments in json.loads(sys.argv[1]):
    assert not app(arguments, standalone_mode=False)
print(*{name.partition(".")[0] for name in sys.modules})
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def test_the_version_is_the_packages():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]

    assert python("-m", "monitor", "--version").stdout.strip() == project["version"]


def loaded_by(*commands):
    """The packages in a new process that has run these commands, all with success."""
    return set(python("-c", RUNNER, json.dumps(commands)).stdout.splitlines()[-1].split())


def paths(command, *path):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from paths(below, *path, name)


def test_no_help_loads_a_heavy_library():
    commands = [[*path, "--help"] for path in paths(get_command(app))]

    loaded = loaded_by(*commands)

    assert ["models", "rollback", "--help"] in commands
    assert "typer" in loaded and not loaded & {*HEAVY, "numpy"}


def test_exports_and_the_report_load_no_heavy_library(tmp_path):
    world = World(tmp_path)
    world.reports(0, 3, "adr", "sertraline", "US-CO", "tremor")
    state = ["--state", str(world.run().settings.state)]
    files = {
        "a.csv": ["export"],
        "a.xlsx": ["export"],
        "b.jsonl": ["export", "--counts"],
        "a.html": ["report"],
    }

    loaded = loaded_by(*([*words, *state, "--output", str(tmp_path / name)] for name, words in files.items()))

    assert all("sertraline" in (tmp_path / name).read_text() for name in ("a.csv", "b.jsonl", "a.html"))
    assert "xlsxwriter" in loaded and not loaded & HEAVY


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
