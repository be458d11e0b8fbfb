"""What is taken out of a judged batch before anything else sees it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import structlog
from prometheus_client import Counter

from monitor.detection.result import Judged, Result
from monitor.detection.task import Task
from monitor.errors import StorageError
from monitor.failures import report
from monitor.posts.post import Deletion, Post
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.privacy.eraser import Eraser
from monitor.privacy.removals import Removal, posted_at, removal_of
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import State

log = structlog.get_logger()

AGGREGATED = Counter(
    "monitor_aggregate_reports_total",
    "Reports that were counted but raised no alert, because of aggregate mode.",
    ["task"],
)
DELETIONS = Counter("monitor_deletions_total", "Deletions of posts and accounts that were read.")
OBSOLETE = Counter("monitor_posts_obsolete_total", "Posts dropped as deleted, or replaced by an edit.")


@dataclass(frozen=True)
class Screened:
    """`posts` are neither deleted nor replaced, and `reports` are those of their results that may alert.

    A post with no keyword is unchecked and keeps its author: it is only counted, and most posts are such.
    """

    posts: list[Judged]
    reports: list[tuple[Post, Result]]
    removals: list[Removal]


class Screen:
    def __init__(
        self, settings: Settings, tasks: Mapping[str, Task], state: State, authors: Authors, eraser: Eraser
    ) -> None:
        self._settings = settings
        self._tasks = tasks
        self._state = state
        self._authors = authors
        self._eraser = eraser
        self._explained: set[str] = set()
        for task in tasks:
            AGGREGATED.labels(task)

    async def __call__(self, judged: Sequence[Judged], deletions: Sequence[Deletion]) -> Screened:
        """Hashes the authors, carries out the batch's deletions and edits, and applies aggregate mode."""
        posts = [
            Judged(self._authors.hidden_in(each.post), each.results) if each.results else each
            for each in judged
        ]
        edits = {(each.post.id, each.post.source): each for each in posts if each.post.edit}
        deleted = [self._deleted(deletion) for deletion in deletions]
        removals = [*deleted, *map(self._edited, edits.values())]
        try:
            await self._eraser.apply(removals, patient=not self._settings.broker)
        except StorageError as error:
            if not self._settings.broker:
                raise
            report("state", error)  # They come back through their topic, so alerts need not wait.
        standing = self._standing(posts, deleted, edits)
        DELETIONS.inc(len(deletions))
        OBSOLETE.inc(len(posts) - len(standing))

        reports = []
        for post, results in standing:
            for result in results:
                if self._may_alert(post, result):
                    reports.append((post, result))
                elif result.positive and not post.repost:
                    self._count_aggregated(result.task)
        return Screened(standing, reports, removals)

    def _may_alert(self, post: Post, result: Result) -> bool:
        return result.positive and not is_aggregate(self._tasks[result.task], post, self._settings)

    def _deleted(self, deletion: Deletion) -> Removal:
        subject = (
            post_key(deletion.post_id) if deletion.post_id else self._authors.hash(deletion.author or "")
        )
        return Removal(subject, "deleted", time.time(), deletion.source, until=posted_at(deletion.until))

    def _edited(self, edit: Judged) -> Removal:
        """In aggregate mode a task always lapses, or the removal would tell what was inferred of the post."""
        post, results = edit
        lapsed = self._tasks.keys() - {result.task for result in results if self._may_alert(post, result)}
        return Removal(post_key(post.id), "edited", time.time(), post.source, tuple(sorted(lapsed)))

    def _standing(
        self, posts: list[Judged], deleted: list[Removal], edits: Mapping[tuple[str, str | None], Judged]
    ) -> list[Judged]:
        """The batch's own removals are passed in, as a full disk may have kept them out of the state."""
        by_subject: dict[str | None, list[Removal]] = {}
        for removal in deleted:
            by_subject.setdefault(removal.subject, []).append(removal)

        def stands(post: Post) -> bool:
            key, at = post_key(post.id), posted_at(post.created_at)
            for own in (*by_subject.get(key, ()), *by_subject.get(post.author, ())):
                if own.covers(at) and (post.source is None or own.source in (None, post.source)):
                    return False
            removal = removal_of(db, key, post.author, post.source, at)
            if removal and removal.reason != "edited":
                return False
            last_edit = edits.get((post.id, post.source))
            return post is last_edit.post if last_edit else removal is None

        with self._state.reading() as db:
            return [each for each in posts if not each.results or stands(each.post)]

    def _count_aggregated(self, task: str) -> None:
        AGGREGATED.labels(task).inc()
        if task not in self._explained:
            self._explained.add(task)
            chosen = self._tasks[task].is_aggregate_among(self._settings.privacy.aggregate_tasks)
            log.warning(
                "aggregate mode: reports are counted, and raise no alert",
                task=task,
                why="privacy.aggregate_tasks" if chosen else "X's terms forbid inferring a user's health",
                see="privacy.aggregate_sources in docs/explanation/privacy.md",
            )
