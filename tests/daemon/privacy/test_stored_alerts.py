from datetime import UTC, datetime

import pytest

from monitor.daemon.stored_alerts import Filter
from monitor.daemon.topics import alert_record
from monitor.posts.post import Post

DAY = datetime(2026, 1, 5, tzinfo=UTC)


@pytest.fixture
def alerts(daemon):
    daemon.feed(Post("1", "I have the flu, ÉMILE", DAY), Post("2", "I have the flu 100%"))
    daemon.feed(Post("3", "I have the flu"))
    return daemon.alerts


def ids(stored):
    return "".join(each.alert["post"]["id"] for each in stored)


def test_pages_go_back_from_the_latest_and_forward_from_a_cursor(alerts):
    page = alerts.latest(limit=2)
    assert ids(page) == "32"
    assert (ids(alerts.latest(before=page[-1].cursor)), ids(alerts.since(page[-1].cursor))) == ("1", "3")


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
    assert ids(alerts.by_ids(["gone", alerts.since(0)[1].alert["id"]])) == "2"


def test_a_redelivered_alert_is_not_new_to_a_cursor(daemon, alerts):
    first, _, last = alerts.since(0)
    daemon.run(daemon.worker.publish([alert_record(first.alert | {"detected_at": "2999-01-01T00:00:00Z"})]))
    assert alerts.since(last.cursor) == []
