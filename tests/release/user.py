"""What a user sees of the stored things. Each release is asked the same questions as the current code.

All of it runs in the folder that holds the settings, tasks and states.
"""

import json
from pathlib import Path

from typer.testing import CliRunner

from monitor import Detector
from monitor.cli import app
from tests.release.made_up import TASKS, TEXTS, jsonl

LOCAL = {"MONITOR_CONFIG": "settings.yaml", "MONITOR_STATE": "state"}
_RESULT = ("task", "label", "score", "positive", "model")
_EVIDENCE = ("concept", "text", "term", "start", "end", "score", "implied")


def command(line, env):
    """The JSON lines that `monitor LINE` prints."""
    env = {name: str(value) for name, value in env.items()}
    ended = CliRunner().invoke(app, line.split(), env=env, catch_exceptions=False)
    assert ended.exit_code == 0, ended.output
    return [json.loads(line) for line in ended.stdout.splitlines()]


def by_command(env):
    """The labels, trained models, gate decisions and dead letters."""
    seen = {"dead letters": command("dead-letters list", env)}
    for task in TASKS:
        command(f"label {task} --export exported.jsonl", env)
        seen[task] = {
            "labels": [json.loads(line) for line in sorted(Path("exported.jsonl").read_text().splitlines())],
            "versions": [card for card in command(f"models list {task}", env) if card["version"]],
            "card": command(f"models show {task}", env),
            "decisions": {each["at"]: each for each in command(f"models decisions {task}", env)},
        }
    return seen


def on_the_page(worker):
    """The alerts, signals, counts and pools. The routes are no promise: if they change, change them here."""

    def get(path):
        status, body = worker.get(f"/api/{path}")
        assert status == 200, body
        return json.loads(body)

    trends = get("trends?task=phm&term=flu")
    return {
        "alerts": sorted((each["alert"] for each in get("alerts")), key=lambda alert: alert["id"]),
        "signals": get("signals"),
        "terms": trends["terms"],
        "flu by day": [point["count"] for point in (trends["trend"] or {"points": []})["points"]],
        "tasks": {
            task: {key: get(f"models?task={task}")[key] for key in ("serving", "held", "labels", "pool")}
            for task in TASKS
        },
    }


def from_python(config, state):
    """The trained models' scores and evidence."""

    def plain(result):
        evidence = [{name: getattr(each, name) for name in _EVIDENCE} for each in result.evidence]
        return {name: getattr(result, name) for name in _RESULT} | {"evidence": evidence}

    detector = Detector.load(state=state, config=config)
    return {
        "detect": [[plain(result) for result in results] for results in detector.detect(TEXTS)],
        "classify": [plain(result) for result in detector.classify(TEXTS, "complaints")],
    }


def classified():
    posts = jsonl("texts.jsonl", [{"id": str(number), "text": text} for number, text in enumerate(TEXTS)])
    return command(f"classify {posts} --task outages", LOCAL)


def evaluated():
    return command("evaluate outages.jsonl --task outages --method nb --labels 8 --fold 0 --json", LOCAL)
