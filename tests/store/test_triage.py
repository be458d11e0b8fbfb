import time
from itertools import permutations

import pytest

from monitor.errors import NotYet
from monitor.store import triage
from monitor.store.triage import Decision, Triage
from tests.store.stored import alert

ONE, TWO, OTHER = alert(1, "flu", story="s"), alert(2, "flu", story="s"), alert(3, "flu", story="t")


def decided(status, at, about="s", **more):
    return Decision(f"at {at}", [f"phm/{about}"], status, at, **more)


def undone(decision):
    return Decision(decision.id, decision.subjects, None, 99)


def statuses(kept):
    return [each.triage.status for each in kept.alerts.each()]


def test_a_decision_about_a_story_covers_its_later_posts_and_no_other(kept):
    kept.keep(ONE, OTHER)
    kept.decide(decided("dismissed", 1))
    kept.keep(TWO)
    assert (kept.found(status="dismissed"), kept.found(status="open")) == ("12", "3")
    assert sorted(kept.alerts.counts()) == [("phm", "dismissed", False, 2), ("phm", "new", False, 1)]


def test_workers_agree_in_whatever_order_alerts_decisions_and_undos_arrive(kept):
    mistake = decided("dismissed", 3)
    steps = [[decided("seen", 1), decided("escalated", 2, TWO["id"])], [mistake], [undone(mistake)], None]
    for order in permutations(steps):
        for step in order * 2:
            kept.decide(*step) if step else kept.keep(ONE, TWO)
        assert statuses(kept) == ["seen", "escalated"]
        assert (kept.found(status="seen"), kept.found(status="escalated")) == ("1", "2")
        kept.erase(ONE)
        kept.erase(TWO)


def test_an_undo_leaves_a_colleagues_later_decision(kept):
    kept.keep(ONE)
    kept.decide(mine := decided("seen", 1), decided("escalated", 2), undone(mine))
    assert statuses(kept) == ["escalated"]


def test_a_note_outlasts_a_later_decision_without_one(kept):
    kept.keep(ONE)
    kept.decide(decided("escalated", 1, note="Rang the clinic", name="Ann"), decided("seen", 2, name="Bo"))
    assert kept.alerts.latest()[0].triage == Triage("seen", "Rang the clinic", "Bo", 2)


def test_an_edit_keeps_the_status(kept):
    kept.keep(ONE)
    kept.decide(decided("seen", 1, ONE["id"]))
    kept.keep(alert(1, "flu, edited", story="u"))
    assert kept.sizes(status="seen", text="edited") == [1] and kept.sizes() == [1]


def test_triage_is_erased_with_its_alert_and_with_its_storys_last(kept):
    kept.keep(ONE, TWO)
    kept.decide(decided("seen", 1, note="story"), decided("seen", 2, ONE["id"], note="own"))
    kept.erase(ONE)
    assert kept.state.query("SELECT note FROM triage") == [("story",)]
    kept.erase(TWO)
    assert not any(kept.state.query(f"SELECT * FROM {table}") for table in ("triage", "listings", "phrases"))


def test_a_decision_goes_when_old_or_once_its_alert_can_no_longer_come(kept):
    now = time.time()
    kept.keep(alert(1, "flu", story="s"))
    kept.decide(decided("seen", 5), decided("seen", 20, "gone"), decided("seen", now + 60, "coming"))
    with kept.state.transaction() as db:
        assert triage.expire(db, before=10) == 2
    assert kept.state.query("SELECT subject FROM triage") == [("phm/coming",)]
    assert kept.found(status="new") == "1"


def test_a_decision_of_a_later_release_waits():
    with pytest.raises(NotYet):
        Decision.read(b'{"format": 2}')
