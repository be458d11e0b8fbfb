import random
import time

import numpy as np
import pytest
from scipy import stats

from monitor.settings import load_settings
from monitor.settings.signals import SignalSettings
from monitor.signals import counts
from monitor.signals.reactions import Reactions
from monitor.signals.statistics.disproportion import Margins, limit, reporting_ratio, stand_out
from tests.signals.runs import Runs
from tests.signals.streams import in_order, post, spread

DRUGS = ("ibuprofen", "sertraline", "acetaminophen with codeine")


def background():
    texts = [f"{drug} gave me {reaction}" for drug in DRUGS for reaction in ("nausea", "headache", "rash")]
    return [post(n / 20, texts[n % 9]) for n in range(54)] + [post(0.1, "ibuprofen gave me cough")]


def figures(run, *names):
    row = next(row for row in run.reactions.table()["pairs"] if row["drug"] == "lisinopril")
    return tuple(row[name] for name in names)


def test_the_ratio_its_interval_and_the_limit_agree_with_scipy():
    for a, b, c, d in np.random.default_rng(0).integers(1, [40, 60, 100, 3000], (40, 4)).tolist():
        margins = Margins(*np.array([[a], [a + b], [a + c], [a + b + c + d]], float))
        ratio, risk = reporting_ratio(margins), stats.contingency.relative_risk(a, a + b, c, c + d)
        assert [ratio.prr, ratio.low, ratio.high] == pytest.approx(
            [risk.relative_risk, *risk.confidence_interval()]
        )
        rare = stats.fisher_exact([[a, b], [c, d]], "greater").pvalue <= 0.05 / 500
        settings = SignalSettings()
        assert (
            stand_out(margins, 500, settings)
            == (a > limit(margins, 500, settings))
            == (rare and a >= 5 and risk.relative_risk >= 2)
        )


def test_a_pair_that_stands_out_is_one_signal_in_any_order(tmp_path):
    posts = in_order(background() + spread(2, 9, "lisinopril gave me cough"))
    run, shuffled = Runs(tmp_path / "a"), Runs(tmp_path / "b")
    (signal,), (again,) = run(posts, size=10), shuffled(random.Random(0).sample(posts, len(posts)))
    assert signal == again | {"examples": signal["examples"]}
    assert [signal[name] for name in ("kind", "term", "reaction", "observed")] == [
        "pair",
        "lisinopril",
        "cough",
        5,
    ]
    assert signal["low"] > 1 and len(signal["examples"]) == 5
    assert run.reactions.table()["pairs"][0]["stands_out"]
    assert run.trends.signals()[0]["now"]["authors"] == 9


def test_one_author_or_one_text_on_many_days_makes_no_pair_stand_out(run):
    story = "lisinopril gave me cough so everybody should buy our herbal drops today"
    daily = [post(day, "lisinopril gave me cough", author="ann") for day in range(9)]
    assert run(in_order(background() + daily + [post(day, story) for day in range(9)])) == []
    assert figures(run, "reports", "authors") == (10, 2)


def test_a_pair_keeps_its_count_without_its_hashes_and_goes_with_its_days(run):
    run(spread(0, 3, "lisinopril gave me cough"))
    with run.state.transaction() as db:
        counts.expire(db, time.time(), 0)
    assert run.state.query("SELECT DISTINCT author, mark, alert FROM signal_reactions") == [
        (None, None, None)
    ]
    run([post(0, "lisinopril gave me cough")])
    assert figures(run, "authors", "prr") == (4, None)
    with run.state.transaction() as db:
        counts.expire(db, time.time(), time.time())
    assert run.reactions.table()["total"] == 0


def test_a_watchlist_knows_brands_and_combinations_and_changes_no_figure(run, monkeypatch):
    run(background())
    monkeypatch.setenv("MONITOR_SIGNALS__WATCHLIST", "Advil, CODEÍNA,no such pill")
    watching = Reactions(run.state, load_settings().signals)
    table, everything = watching.table(), watching.table(products=[])["pairs"]
    assert (table["watchlist"], table["unknown"]) == (["ibuprofen", "codeine"], ["no such pill"])
    assert table["pairs"] == [row for row in everything if row["drug"] != "sertraline"]


def test_a_small_pair_is_hidden_in_aggregate_mode_and_in_mail(run):
    run([*background(), post(1, "lisinopril gave me cough", source="x")])
    assert figures(run, "reports", "authors", "prr", "hidden") == (None, None, None, True)
    mailed = Reactions(run.state, run.settings.signals, mailed=True).table()["pairs"]
    assert {row["drug"] for row in mailed if row.get("hidden")} == {"lisinopril", "ibuprofen"}
