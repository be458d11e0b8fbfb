import asyncio

from monitor.web.figures import Figures, ReactionsTable
from monitor.web.trends import Charts
from tests.signals.runs import Runs
from tests.signals.streams import post


def test_the_export_has_the_pairs_that_the_page_leaves_out(tmp_path):
    run = Runs(tmp_path / "state")
    run([post(n / 300, f"drug{n} gave me nausea") for n in range(210)])
    charts, ask = Charts(run.state, run.settings.signals), ReactionsTable(task="adr")
    saved = asyncio.run(Figures(charts).reactions(ask).body.as_bytes())
    assert (len(charts.reactions(ask)["pairs"]), len(saved.splitlines())) == (200, 211)
