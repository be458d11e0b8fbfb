"""Alerts with facts, and a state folder to keep them in."""

from datetime import UTC, datetime

from monitor.store import triage
from monitor.store.alerts import StoredAlerts, erase, store
from monitor.store.filters import Filter
from monitor.store.state import State
from monitor.store.stories import StoredStories
from tests.delivery import samples


def alert(post_id, text, term="flu", task="phm", at=None, **more):
    made = samples.alert(post_id, text, task, term)
    made["evidence"][1] |= {"text": term, "concept": "symptom" if task == "symptoms" else "disease"}
    if at is not None:
        made["post"]["created_at"] = datetime.fromtimestamp(at, UTC).isoformat()
    return made | more


def fact(kind, text, **more):
    return {"kind": kind, "text": text, "start": 0, "end": 1, **more}


def toll(count):
    return fact("toll", str(count), count=count, of="dead")


class Store:
    def __init__(self, folder):
        self.state = State(folder)
        self.alerts = StoredAlerts(self.state)
        self.stories = StoredStories(self.alerts)

    def keep(self, *alerts):
        with self.state.transaction() as db:
            for each in alerts:
                store(db, each, None)

    def erase(self, alert):
        with self.state.transaction() as db:
            erase(db, alert["id"])

    def decide(self, *decisions):
        with self.state.transaction() as db:
            triage.record(db, decisions)

    def found(self, **only):
        """The posts' ids, oldest first."""
        return "".join(each.alert["post"]["id"] for each in self.alerts.each(Filter(**only)))

    def sizes(self, **only):
        return [story.count for story in self.stories.latest(Filter(**only))]
