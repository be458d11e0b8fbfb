"""Reports by term, for dashboards. There are thousands of terms, so only each task's leading ones show."""

import asyncio

from prometheus_client import Gauge

from monitor.daemon.signals.trends import Trends
from monitor.daemon.worker import Worker

REPORTS = Gauge("monitor_term_reports", "Reports of a leading term on the newest UTC day.", ["task", "term"])
TERMS_A_TASK = 15


def install(worker: Worker) -> None:
    trends = Trends(worker.state, worker.settings.signals)

    def leading() -> list[tuple[str, str, int]]:
        days = (trends.terms(task, days=1, limit=TERMS_A_TASK) for task in worker.detector.tasks)
        return [(row["task"], row["term"], row["reports"]) for rows in days for row in rows]

    async def measure() -> None:
        rows = await asyncio.to_thread(leading)
        REPORTS.clear()
        for task, term, reports in rows:
            REPORTS.labels(task, term).set(reports)

    worker.every("term metrics", 10, measure)
