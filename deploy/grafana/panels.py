"""The kinds of panel that the dashboards use. Queries map a legend to its PromQL."""

from collections.abc import Mapping
from typing import TypeVar

from grafana_foundation_sdk.builders import bargauge, common, dashboard, heatmap, prometheus, stat, timeseries
from grafana_foundation_sdk.models.common import (
    BarGaugeDisplayMode,
    BigValueGraphMode,
    DataSourceRef,
    LegendDisplayMode,
    LegendPlacement,
    LineInterpolation,
    SortOrder,
    TooltipDisplayMode,
    VizOrientation,
)
from grafana_foundation_sdk.models.dashboard import Threshold, ThresholdsMode
from grafana_foundation_sdk.models.heatmap import HeatmapColorMode
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

SOURCE = DataSourceRef(type_val="prometheus", uid="${datasource}")

Panel = TypeVar("Panel", bargauge.Panel, heatmap.Panel, stat.Panel, timeseries.Panel)
Queries = Mapping[str, str]


def number(
    title: str, about: str, query: str, unit: str = "short", red_from: float | None = None
) -> stat.Panel:
    """One current value, a sixth of the page wide."""
    return (
        _panel(stat.Panel(), title, about, {title: query}, instant=True)
        .unit(unit)
        .graph_mode(BigValueGraphMode.NONE)
        .reduce_options(_latest())
        .thresholds(_colours("green", red_from))
        .span(4)
        .height(4)
    )


def lines(
    title: str, about: str, queries: Queries, unit: str = "short", steps: bool = False
) -> timeseries.Panel:
    """Values over time, a third of the page wide. `steps` is for values that jump."""
    legend = common.VizLegendOptions().display_mode(LegendDisplayMode.LIST).placement(LegendPlacement.BOTTOM)
    return (
        _panel(timeseries.Panel(), title, about, queries)
        .unit(unit)
        .min(0)
        .fill_opacity(8)
        .line_interpolation(LineInterpolation.STEP_AFTER if steps else LineInterpolation.LINEAR)
        .legend(legend.show_legend(True))
        .tooltip(common.VizTooltipOptions().mode(TooltipDisplayMode.MULTI).sort(SortOrder.DESCENDING))
    )


def bars(title: str, about: str, legend: str, query: str) -> bargauge.Panel:
    """Current values side by side, a third of the page wide."""
    return (
        _panel(bargauge.Panel(), title, about, {legend: query}, instant=True)
        .min(0)
        .no_value("None")
        # Grafana leaves the name off a lone bar, unless it is given one.
        .display_name(legend.replace("{{", "${__field.labels.").replace("}}", "}"))
        .orientation(VizOrientation.HORIZONTAL)
        .display_mode(BarGaugeDisplayMode.BASIC)
        .reduce_options(_latest())
        .thresholds(_colours("blue"))
    )


def distribution(title: str, about: str, buckets: str) -> heatmap.Panel:
    """A histogram's buckets over time, a third of the page wide."""
    query = prometheus.Dataquery().expr(buckets).legend_format("{{le}}").format(PromQueryFormat.HEATMAP)
    colours = (
        heatmap.HeatmapColorOptions().mode(HeatmapColorMode.SCHEME).scheme("Blues").exponent(0.5).steps(64)
    )
    return _panel(heatmap.Panel(), title, about, {}).with_target(query.ref_id("A").range()).color(colours)


def _panel(panel: Panel, title: str, about: str, queries: Queries, instant: bool = False) -> Panel:
    for name, (legend, expression) in zip("ABCDEF", queries.items(), strict=False):
        query = prometheus.Dataquery().ref_id(name).expr(expression).legend_format(legend)
        panel.with_target(query.instant() if instant else query.range())
    return panel.title(title).description(about).datasource(SOURCE).span(8).height(8)


def _latest() -> common.ReduceDataOptions:
    return common.ReduceDataOptions().calcs(["lastNotNull"])


def _colours(usual: str, red_from: float | None = None) -> dashboard.ThresholdsConfig:
    steps = [Threshold(None, usual), *([] if red_from is None else [Threshold(red_from, "red")])]
    return dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps)
