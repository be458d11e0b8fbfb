"""The analyst's dashboard: alerts by task and term, signals, and the models' quality over time."""

from deploy.grafana.panels import bars, distribution, lines


def gained(counter: str, by: str, period: str = "1h") -> str:
    return f'sum by ({by}) (increase({counter}{{task=~"$task"}}[{period}]))'


def agreed(gauge: str, by: str = "task") -> str:
    """For a gauge that is the same on every worker."""
    return f'max by ({by}) ({gauge}{{task=~"$task"}})'


_ALERTS = gained("monitor_alerts_total", "task")
_TERMS = agreed("monitor_term_reports", "task, term")
_OBSERVED, _EXPECTED = (
    agreed(f"monitor_signal_{part}", "task, term, kind") for part in ("observed", "expected")
)
_GATE = "On trusted labels, in the last round judged. The baseline is the last model without pseudo-labels."

ROWS = {
    "Alerts": [
        lines("Alerts by task", "In the hour before.", {"{{task}}": _ALERTS}),
        bars(
            "Leading terms today",
            "Reports since midnight UTC: alerts, with each author, repost and near-copy counted once.",
            "{{term}} ({{task}})",
            f"sort_desc(topk(10, {_TERMS}))",
        ),
        lines(
            "Reports by term",
            "Each task's leading terms. Counts start again at midnight UTC.",
            {"{{term}} ({{task}})": _TERMS},
        ),
    ],
    "Signals": [
        bars(
            "Signals of the last day",
            "Reports beyond those expected, when the signal was raised. A worker's page has the posts.",
            "{{term}} ({{task}}, {{kind}})",
            f"sort_desc({_OBSERVED} - {_EXPECTED})",
        ),
        bars(
            "Signals by country",
            "Of the last day, for the 20 tasks and countries with most. A worker's page has the map.",
            "{{country}} ({{task}})",
            f"sort_desc({agreed('monitor_signal_countries', 'task, country')})",
        ),
        lines(
            "Signals raised",
            "In the hour before. A rise is over days, a burst within minutes, and a pair a drug's reaction.",
            {"{{task}} {{kind}}": f"round({gained('monitor_signals_total', 'task, kind')})"},
            steps=True,
        ),
        bars(
            "Days of history",
            "With fewer than signals.min_days, no rise can be signalled.",
            "{{task}}",
            agreed("monitor_signal_history_days"),
        ).span(12),
        lines(
            "Posts left out of the counts",
            "In the hour before, by what was wrong with their time.",
            {"{{reason}}": "round(sum by (reason) (increase(monitor_signal_uncounted_total[1h])))"},
            steps=True,
        ).span(12),
    ],
    "Model quality": [
        lines("F1", _GATE, {"{{task}} {{model}}": agreed("monitor_gate_f1", "task, model")}, steps=True).max(
            1
        ),
        lines(
            "Precision",
            _GATE,
            {"{{task}} {{model}}": agreed("monitor_gate_precision", "task, model")},
            steps=True,
        ).max(1),
        lines(
            "Alert rate",
            "The share of posts with a keyword that raised an alert, in the hour before.",
            {"{{task}}": f"{_ALERTS} / {gained('monitor_score_count', 'task')}"},
            "percentunit",
        ),
        distribution(
            "Scores",
            "Of posts with a keyword. A crowd in the middle means that labels would help.",
            gained("monitor_score_bucket", "le", "$__rate_interval"),
        ),
        lines(
            "Serving version",
            "0 is the starter.",
            {"{{task}}": agreed("monitor_model_version")},
            steps=True,
        ).decimals(0),
        bars(
            "Gate decisions",
            "In the period shown. `monitor models` gives each one's reason.",
            "{{outcome}}",
            f"round({gained('monitor_gate_decisions_total', 'outcome', '$__range')}) > 0",
        ),
        lines("Labels", "People's labels.", {"{{task}}": agreed("monitor_trusted_labels")}).span(12),
        lines("Pool", "Posts kept for retraining.", {"{{task}}": agreed("monitor_pool_size")}).span(12),
    ],
}
