"""Writes the dashboards into dashboards/, through Grafana's own SDK: `make dashboards`."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from grafana_foundation_sdk.builders.dashboard import Dashboard, DatasourceVariable, QueryVariable, Row
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.dashboard import DashboardCursorSync, VariableOption, VariableRefresh

from deploy.grafana import analysts, operators
from deploy.grafana.panels import SOURCE


def files() -> dict[str, str]:
    """Each dashboard's JSON, by its file's name."""
    task = (
        QueryVariable("task")
        .label("Task")
        .datasource(SOURCE)
        .query("label_values(monitor_model_version, task)")
        .refresh(VariableRefresh.ON_TIME_RANGE_CHANGED)
        .multi(True)
        .include_all(True)
        .current(VariableOption(text="All", value="$__all"))
    )
    dashboards = {
        "operator.json": _dashboard("operator", operators.ROWS, "now-3h"),
        "analyst.json": _dashboard("analyst", analysts.ROWS, "now-7d").with_variable(task),
    }
    encoder = JSONEncoder(sort_keys=True, indent=1)
    return {name: encoder.encode(dashboard.build()) + "\n" for name, dashboard in dashboards.items()}


def _dashboard(reader: str, rows: Mapping[str, Sequence[Any]], since: str) -> Dashboard:
    dashboard = (
        Dashboard(f"codecomp-monitor: {reader}")
        .uid(f"monitor-{reader}")
        .tags(["codecomp-monitor"])
        .time(since, "now")
        .refresh("30s")
        .tooltip(DashboardCursorSync.CROSSHAIR)
        .with_variable(DatasourceVariable("datasource").label("Data source").type("prometheus"))
    )
    ids = count(1)
    for title, panels in rows.items():
        dashboard.with_row(Row(title).id(next(ids)))
        for panel in panels:
            dashboard.with_panel(panel.id(next(ids)))
    return dashboard


if __name__ == "__main__":
    for name, text in files().items():
        (Path(__file__).with_name("dashboards") / name).write_text(text)
