import pytest

from monitor.store.alerts import StoredAlerts, store
from monitor.store.state import State
from tests.delivery.samples import alert


@pytest.fixture
def state(tmp_path):
    return State(tmp_path)


@pytest.fixture
def alerts(state):
    made = [alert(1), alert(2), alert(3)]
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


def test_unknown_ids_are_left_out(alerts):
    assert ids(alerts.by_ids(["gone", alerts.latest()[::-1][1].alert["id"]])) == "2"


def test_a_redelivered_alert_is_not_new_to_a_cursor(state, alerts):
    first, _, last = alerts.latest()[::-1]
    with state.transaction() as db:
        store(db, first.alert | {"detected_at": "2999-01-01T00:00:00Z"}, None)
    assert alerts.latest()[0] == last
