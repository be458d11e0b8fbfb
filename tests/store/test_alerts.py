from datetime import UTC, datetime

import pytest

from monitor.store.alerts import Filter, StoredAlerts, store
from monitor.store.state import State
from tests.delivery.samples import alert

DAY = datetime(2026, 1, 5, tzinfo=UTC)


@pytest.fixture
def state(tmp_path):
    return State(tmp_path)


@pytest.fixture
def alerts(state):
    made = [alert(1, "flu, ÉMILE"), alert(2, "flu 100%"), alert(3)]
    made[0]["post"]["created_at"] = DAY.isoformat()
    with state.transaction() as db:
        for each in made:
            store(db, each, None)
    return StoredAlerts(state)


def ids(stored):
    return "".join(each.alert["post"]["id"] for each in stored)


def test_pages_go_back_from_the_latest(alerts):
    page = alerts.latest(limit=2)
    assert ids(page) == "32"
    assert ids(alerts.latest(before=page[-1].cursor)) == "1"


@pytest.mark.parametrize(
    ("only", "found"),
    [
        (Filter(task="phm", term="FLU", text=""), "321"),
        (Filter(task="adr"), ""),
        (Filter(term="fl"), ""),
        (Filter(text="émile"), "1"),
        (Filter(text="%"), "2"),
        (Filter(start=DAY.timestamp(), end=DAY.timestamp() + 1), "1"),
    ],
)
def test_filters_ignore_case_and_take_text_literally(alerts, only, found):
    assert ids(alerts.latest(only)) == found


def test_unknown_ids_are_left_out(alerts):
    assert ids(alerts.by_ids(["gone", alerts.latest()[::-1][1].alert["id"]])) == "2"


def test_a_redelivered_alert_is_not_new_to_a_cursor(state, alerts):
    first, _, last = alerts.latest()[::-1]
    with state.transaction() as db:
        store(db, first.alert | {"detected_at": "2999-01-01T00:00:00Z"}, None)
    assert alerts.latest()[0] == last
