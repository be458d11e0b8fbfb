"""The metrics of signals. There are thousands of terms, so only the leading and the signalled ones show."""

import collections
import time
from collections.abc import Collection

from prometheus_client import Counter, Gauge

from monitor.signals.history import DAY
from monitor.signals.trends import Trends

RAISED = Counter(
    "monitor_signals_total",
    "Signals that this worker raised. The `kind` is `rise`, `burst` or `pair`.",
    ["task", "kind"],
)
COUNTED = Counter(
    "monitor_signal_counted_total",
    "Posts whose time let them count towards signals, whether or not they are reports.",
)
UNCOUNTED = Counter(
    "monitor_signal_uncounted_total",
    "Posts that do not count towards signals because of their time. The `reason` is `future`, "
    "`stray` (far from all others), `backdated` (late) or `undated`.",
    ["reason"],
)
OBSERVED = Gauge(
    "monitor_signal_observed",
    "The reports behind each of the newest 20 signals of the last day.",
    ["task", "term", "kind"],
)
EXPECTED = Gauge(
    "monitor_signal_expected",
    "The reports that were expected, for the same signals.",
    ["task", "term", "kind"],
)
COUNTRIES = Gauge(
    "monitor_signal_countries",
    "Signals of the last day, for the 20 tasks and countries with most. `world` has those with no place.",
    ["task", "country"],
)
HISTORY = Gauge(
    "monitor_signal_history_days", "The days of history that the newest day is compared with.", ["task"]
)
REPORTS = Gauge(
    "monitor_term_reports",
    "Reports on the newest UTC day, for each task's 15 leading terms.",
    ["task", "term"],
)

_SIGNALS, _COUNTRIES, _TERMS_A_TASK = 20, 20, 15


def measure(trends: Trends, tasks: Collection[str]) -> None:
    """Brings the gauges up to date. Blocks."""
    recent = trends.raised_since(time.time() - DAY, 10_000)
    leading = [row for task in tasks for row in trends.terms(task, days=1, limit=_TERMS_A_TASK)]
    for gauge in (OBSERVED, EXPECTED, COUNTRIES, REPORTS):
        gauge.clear()
    for signal in reversed(recent[:_SIGNALS]):
        OBSERVED.labels(signal.task, signal.term, signal.kind).set(signal.observed)
        EXPECTED.labels(signal.task, signal.term, signal.kind).set(signal.expected)
    countries = collections.Counter((signal.task, signal.country or "world") for signal in recent)
    for labels, count in countries.most_common(_COUNTRIES):
        COUNTRIES.labels(*labels).set(count)
    for row in leading:
        REPORTS.labels(row["task"], row["term"]).set(row["reports"])
    for task in tasks:
        HISTORY.labels(task).set(trends.history_days(task))
