"""Posts for the scripted detector, and the count of what came of them."""

import json
from collections import defaultdict
from contextlib import suppress

from tests.waiting import wait_for


def sick(numbers):
    """One post for each number, each of which must raise an alert."""
    return [{"id": str(number), "text": f"I have the flu, day {number}"} for number in numbers]


def write_lines(path, posts):
    path.write_bytes(b"".join((p if isinstance(p, bytes) else json.dumps(p).encode()) + b"\n" for p in posts))
    return path


def post_ids(alerts):
    return [alert["post"]["id"] for alert in alerts]


class Tally:
    """Counts alerts expected, lost and repeated, for the table at the end of a run of the tests."""

    def __init__(self, properties):
        self._properties = properties

    def __call__(self, posts, read_alerts):
        """Waits for the posts' alerts. None may be lost, and a repeat must have the same id."""
        expected = {post["id"] for post in posts}
        with suppress(AssertionError):
            wait_for(lambda: expected <= set(post_ids(read_alerts())))
        alerts = read_alerts()
        ids = defaultdict(set)
        for alert in alerts:
            ids[alert["post"]["id"]].add(alert["id"])
        lost, repeated = len(expected - ids.keys()), len(alerts) - len(ids)
        self._properties.append(("alerts", f"expected {len(expected):5}  lost {lost}  repeated {repeated:4}"))
        assert ids.keys() == expected
        assert all(len(same) == 1 for same in ids.values())
        return repeated
