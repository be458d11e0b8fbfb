import asyncio

from monitor.daemon import term_metrics
from monitor.daemon.signals.trends import Trends
from monitor.daemon.worker import Worker
from monitor.settings import load_settings
from tests.daemon.scripted import ScriptedDetector


def test_a_term_that_no_longer_leads_leaves_no_series_behind(tmp_path, monkeypatch):
    worker = Worker(load_settings(state=tmp_path), ScriptedDetector())
    term_metrics.install(worker)
    ((_, measure),) = worker.timers

    for term in ("flu", "measles"):
        leading = [{"task": "phm", "term": term, "reports": 7}]
        monkeypatch.setattr(Trends, "terms", lambda *_, leading=leading, **__: leading)
        asyncio.run(measure())

    (family,) = term_metrics.REPORTS.collect()
    assert [(each.labels["term"], each.value) for each in family.samples] == [("measles", 7)]
