"""How fast the page's lists, filters and searches answer with a million stored alerts.

    python -m benchmarks.store FOLDER

The folder needs 2 GB, and is filled on the first run. Alerts are made from the shipped examples, with made-up
places and reactions. One in twenty is stored as the daemon would, and the rest are copies of those rows under
other ids, stories and times. One alert in fifty is of a single story.
"""

import json
import random
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.detection.alert import Alert, make_alert
from monitor.detection.result import Evidence, Result
from monitor.language_folders import language_folder
from monitor.posts.post import Post
from monitor.store import triage
from monitor.store.alerts import StoredAlerts, store
from monitor.store.filters import Filter
from monitor.store.state import State
from monitor.store.stories import StoredStories

ALERTS, MADE, SPAN = 1_000_000, 50_000, 7 * 86_400
START = 1_767_225_600
HEADLINE = "At least {} dead after a strong earthquake hits the north of the island, officials say"
REGIONS = ["US-CO", "US-TX", "US-CA", "GB-ENG", "IN-MH", "AU-NSW"]
FILTERS = {
    "no filter": Filter(),
    "a task, still open": Filter(task="adr", status="open"),
    "the largest story": Filter(text="island officials"),
    "a brand": Filter(term="Zoloft"),
    "a reaction in a region": Filter(reaction="dizzy", place="US-CO"),
    "serious and new": Filter(serious=True, status="new"),
    "the oldest hour": Filter(start=START, end=START + 3600),
    "two common words": Filter(text="my flu"),
    "two rare words": Filter(text="thermometer soup"),
    "no match: a status": Filter(status="escalated"),
    "no match: a word": Filter(text="xylophone"),
    "no match: a term": Filter(term="kuru"),
    "no match: two common terms": Filter(text="earthquake ibuprofen"),
    "no match: a word like a common one": Filter(text="withy"),
}


def made_up() -> Iterator[Alert]:
    chance = random.Random(0)
    finder = KeywordFinder({name: load_lexicon(name) for name in BUILT_IN})
    examples = [
        (task, json.loads(line)["text"])
        for task in ("phm", "adr", "crisis", "intake", "symptoms")
        for line in (language_folder() / f"examples/{task}.jsonl").read_text("utf-8").splitlines()
    ]
    for number in range(MADE):
        task, text = chance.choice(examples) if number % 50 else ("crisis", HEADLINE.format(number))
        found = finder.find(text)[:1]
        evidence = tuple(
            Evidence(m.concept, text[m.start : m.end], m.start, m.end, 0.9, m.term) for m in found
        )
        post = Post(str(number), text, datetime.fromtimestamp(START + SPAN * number / ALERTS, UTC))
        alert = make_alert(post, Result(task, "report", 0.9, True, f"{task}-0", evidence))
        region, reaction = chance.choice(REGIONS), chance.choice(["dizziness", "nausea", "rash", "headache"])
        alert["serious"] = chance.random() < 0.05
        alert["place"] = {"name": region, "country": region[:2], "region": region, "from": "profile"}
        if task == "adr":
            alert["facts"] = [{"kind": "reaction", "text": reaction, "start": 0, "end": 1, "term": reaction}]
        yield alert


def fill(state: State) -> None:
    alerts = list(made_up())
    began = time.process_time()
    for first in range(0, MADE, 500):
        with state.transaction() as db:
            for alert in alerts[first : first + 500]:
                store(db, alert, None)
    print(f"Storing: {MADE / (time.process_time() - began):,.0f} alerts a second of CPU time")
    for shift in range(MADE, ALERTS, MADE):
        later = f"posted_at + {SPAN * shift / ALERTS}"
        with state.transaction() as db:
            db.execute(
                f"INSERT INTO alerts SELECT cursor + {shift}, '{shift}-' || id, task, post_key, author, "
                f"source, at, {later}, terms, folded_text, alert FROM alerts WHERE cursor <= {MADE}"
            )
            db.execute(
                f"INSERT INTO listings SELECT cursor + {shift}, b0, b1, b2, b3, b4, b5, b6, b7, {later}, "
                f"serious, tolls, status, task, iif(cursor % 50 = 1, story, story || '-{shift}'), language "
                f"FROM listings WHERE cursor <= {MADE}"
            )


def milliseconds(job: Callable[[], object]) -> str:
    """The median of five runs, in CPU time."""
    times = []
    for _ in range(5):
        began = time.process_time()
        job()
        times.append(time.process_time() - began)
    return f"{1000 * statistics.median(times):5.0f} ms"


def main(folder: Path) -> None:
    state = State(folder)
    alerts = StoredAlerts(state)
    if not alerts.counts():
        fill(state)
    stories = StoredStories(alerts)
    for name, only in FILTERS.items():
        print(
            milliseconds(lambda only=only: stories.latest(only)), name, f"({len(stories.latest(only))} rows)"
        )
    middle = stories.latest(Filter(end=START + SPAN / 2), 1, serious_first=False)[0].rank
    print(milliseconds(lambda: stories.latest(before=middle)), "a page from the middle")
    shown = Filter(ids=[story.shown.alert["id"] for story in stories.latest()])
    print(milliseconds(lambda: stories.latest(shown)), "the rows on show, again")
    print(milliseconds(alerts.counts), "the first screen's counts")
    ((largest,),) = state.query("SELECT story FROM listings WHERE cursor = 1")

    def decide() -> None:
        with state.transaction() as db:
            triage.record(db, [triage.Decision("benchmark", [largest], "seen", time.time())])
            db.rollback()

    print(milliseconds(decide), "triage of the largest story")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
