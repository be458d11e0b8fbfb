"""The deployment's files, as data."""

import json
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
UNIT = DEPLOY / "systemd" / "codecomp-monitor.service"


def read(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def manifests(kind):
    files = sorted((DEPLOY / "kubernetes").iterdir())
    return [each for file in files for each in yaml.safe_load_all(file.read_text()) if each["kind"] == kind]


def rules():
    return [rule for group in read("prometheus/rules.yml")["groups"] for rule in group["rules"]]


def dashboards():
    return {file.name: json.loads(file.read_text()) for file in (DEPLOY / "grafana" / "dashboards").iterdir()}
