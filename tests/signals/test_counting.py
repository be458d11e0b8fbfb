from monitor.detection.result import Judged
from monitor.signals.counting import Counting
from monitor.signals.tally import Tally
from tests.signals.runs import Runs
from tests.signals.streams import spread


def test_a_large_batch_from_the_backlog_of_a_slow_live_stream_counts_in_full(tmp_path):
    run = Runs(tmp_path, stream="live")
    counting = Counting(run.settings, run.detector, run.state, run.authors)
    three_hours = spread(0, 8 * 4096)[:4096]

    records = counting.count([Judged(post, []) for post in three_hours]) + counting.tallies()

    assert len({minute for record in records for minute in Tally.read(record).minutes}) >= 180
