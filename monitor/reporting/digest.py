"""All that a day's report says, gathered from the state. Small counts of places and reactions are hidden."""

import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from monitor.reporting.rises import CHART_DAYS, Rise, rises_of
from monitor.reporting.scope import Day, Scope
from monitor.settings import BUILT_IN_TASKS, Settings
from monitor.signals.atlas import Atlas
from monitor.signals.reactions import Reactions
from monitor.signals.terms import watches_hazards
from monitor.signals.trends import Trends
from monitor.signals.view import Json
from monitor.store.alerts import StoredAlerts, detected_at
from monitor.store.state import State
from monitor.store.stories import StoredStories, Story

MOST_SERIOUS = 12
MOST_STORIES = 8
# Single posts are listed only to make up this number.
_FEWEST_STORIES = 5
# Serious stories are counted up to this many.
COUNTED = 500
_LAST_SILENCE = 3 * 3600


@dataclass(frozen=True)
class Total:
    """A task's reports on the day and the day before, each None if hidden, and its most reported terms.

    The counts of a task that watches hazards are `with_mentions` that report no harm.
    """

    task: str
    reports: int | None
    before: int | None
    terms: list[Json]
    with_mentions: bool


@dataclass(frozen=True)
class Digest:
    """`serious` has the stories still open, of this day or earlier, and `stories` none of the first of them.

    `areas`, `disasters`, `pairs` and `outages` are as `monitor.signals` gives them. Without `dated`, no post
    has been counted, and without `has_history`, too few days have for a rise to be seen. The tasks in
    `aggregate` keep no posts.
    """

    day: Day
    scope: Scope
    made_at: float
    dated: bool
    has_history: bool
    totals: list[Total]
    rises: list[Rise]
    areas: Json
    disasters: list[Json]
    pairs: list[Json]
    serious: list[Story]
    stories: list[Story]
    outages: list[Json]
    aggregate: list[str]


def latest_day(state: State, settings: Settings) -> Day:
    """That of the newest post counted, else of the last alert, else today."""
    if newest := Trends(state, settings.signals).newest():
        return Day.at(newest - 1, settings.time_zone)
    last = StoredAlerts(state).latest(limit=1)
    return Day.at(detected_at(last[0].alert) if last else time.time(), settings.time_zone)


def gather(state: State, settings: Settings, day: Day, scope: Scope) -> Digest:
    """It only reads, so the daemon may be running. Blocks, and raises StorageError."""
    trends, atlas = Trends(state, settings.signals, mailed=True), Atlas(state, settings.signals, mailed=True)
    period = scope.task, scope.term, day.start, day.end
    serious, stories = _stories(StoredStories(StoredAlerts(state, scope.tasks)), settings, day, scope)
    tasks = [scope.task] if scope.task else _counted_tasks(trends, day)
    private = {task.name for task in scope.tasks if task.is_aggregate_among(settings.privacy.aggregate_tasks)}
    history = (trends.trend(task, "", 1, end=day.utc_end)["status"] for task in tasks)
    return Digest(
        day=day,
        scope=scope,
        made_at=time.time(),
        dated=trends.newest() is not None,
        has_history="ok" in history,
        totals=[_total(trends, atlas, task, day, scope) for task in tasks],
        rises=rises_of(trends, day, scope),
        areas=atlas.areas(*period),
        disasters=list(filter(scope.touches, atlas.disasters(*period))),
        pairs=[]
        if scope.place
        else _pairs(Reactions(state, settings.signals, mailed=True), trends, day, scope),
        serious=serious,
        stories=stories,
        aggregate=[name for name in tasks if name in private],
        outages=_outages(trends, day),
    )


def _outages(trends: Trends, day: Day) -> list[Json]:
    """A file's last post is seldom at midnight, and a short silence after it is no outage."""
    quiet_from = max(trends.newest() or 0, day.end - _LAST_SILENCE)
    return [gap for gap in trends.outages(day.start, day.end) if gap["start"] < quiet_from]


def _counted_tasks(trends: Trends, day: Day) -> list[str]:
    """Those with a report in the weeks up to that day, the built-in ones first."""
    names = {row["task"] for row in trends.terms(None, CHART_DAYS, sys.maxsize, day.end)}
    return [*(name for name in BUILT_IN_TASKS if name in names), *sorted(names - set(BUILT_IN_TASKS))]


def _total(trends: Trends, atlas: Atlas, task: str, day: Day, scope: Scope) -> Total:
    def reports(day: Day) -> int | None:
        found = atlas.areas(task, scope.term, day.start, day.end)
        rows = [row for row in found["areas"] if row["place"] == scope.place] if scope.place else [found]
        count: int | None = rows[0]["reports"] if rows else 0
        return count

    terms = [] if scope.term or scope.place else trends.terms(task, 1, end=day.utc_end)
    most = sorted(terms, key=lambda row: -row["reports"])[:3]
    with_mentions = any(each.name == task and watches_hazards(each) for each in scope.tasks)
    return Total(task, reports(day), reports(day.before), most, with_mentions)


def _pairs(reactions: Reactions, trends: Trends, day: Day, scope: Scope) -> list[Json]:
    """Those that stand out. The ones whose signal came that day are `new`, and first."""
    signals = trends.signals(scope.task, limit=sys.maxsize, start=day.start, end=day.end)
    raised = {(signal["term"], signal.get("reaction")) for signal in signals}
    table = reactions.table(scope.task, [scope.term] if scope.term else None)["pairs"]
    pairs = [row | {"new": (row["drug"], row["reaction"]) in raised} for row in table if row["stands_out"]]
    return sorted(pairs, key=lambda pair: not pair["new"])


def _stories(
    stored: StoredStories, settings: Settings, day: Day, scope: Scope
) -> tuple[list[Story], list[Story]]:
    def kept(stories: Iterable[Story]) -> list[Story]:
        return [story for story in stories if not story.shown.is_expired(settings.privacy)]

    serious = kept(stored.latest(replace(scope.filter, serious=True, status="open", end=day.end), COUNTED))
    serious.sort(key=lambda story: "escalated" not in story.statuses)
    told = {story.id for story in serious[:MOST_SERIOUS]}
    largest = kept(stored.largest(replace(scope.filter, start=day.start, end=day.end), 10 * MOST_STORIES))
    wanted = [story for story in largest if story.id not in told and set(story.statuses) != {"dismissed"}]
    return serious, [
        each for at, each in enumerate(wanted[:MOST_STORIES]) if each.count > 1 or at < _FEWEST_STORIES
    ]
