"""What is taken out of a judged batch before any other feature sees it."""

import sqlite3
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from monitor.daemon.aggregate import is_aggregate
from monitor.daemon.authors import Hasher
from monitor.daemon.batch import Judged
from monitor.daemon.notices import Notice, notice_of, post_key
from monitor.detection.alert import Alert, alert_id
from monitor.posts.post import Deletion, Post
from monitor.settings import Settings

if TYPE_CHECKING:
    from monitor.detection.task import Task

Tasks = Mapping[str, "Task"]


def hash_authors(judged: Judged, hash_author: Hasher) -> None:
    """A post with no keyword is left as it is: it is only counted, and most posts are such."""
    judged.posts[:] = [
        (replace(post, author=hash_author(post.author)) if results and post.author else post, results)
        for post, results in judged.posts
    ]


def withhold_aggregate(judged: Judged, tasks: Tasks, settings: Settings) -> list[str]:
    """Removes the alerts of tasks in aggregate mode, and returns the task of each but those of reposts."""
    withheld = [
        (result.task, post)
        for post, results in judged.posts
        for result in results
        if result.positive and is_aggregate(tasks[result.task], post, settings)
    ]
    ids = {alert_id(task, post.id, post.source) for task, post in withheld}
    judged.alerts[:] = [alert for alert in judged.alerts if alert["id"] not in ids]
    return [task for task, post in withheld if not post.repost]


def notices_in(judged: Judged, tasks: Tasks, settings: Settings, hash_author: Hasher) -> list[Notice]:
    """One for each deletion, and one for the last edit of each post."""
    now = time.time()
    found = [_deleted(deletion, hash_author, now) for deletion in judged.deletions]
    edits = {(post.id, post.source): (post, results) for post, results in judged.posts if post.edit}
    for post, results in edits.values():
        # In aggregate mode a task always lapses, or the notice would tell what was inferred of the post.
        held = {r.task for r in results if r.positive and not is_aggregate(tasks[r.task], post, settings)}
        found.append(
            Notice(post_key(post.id), "edited", now, post.source, tuple(sorted(tasks.keys() - held)))
        )
    return found


def drop_obsolete(db: sqlite3.Connection, judged: Judged, fresh: Sequence[Notice]) -> None:
    """Removes deleted posts, and the versions that an edit has replaced, with their alerts.

    `fresh` are this batch's own notices, which a full disk may have kept out of the state. A post with no
    keyword is passed unchecked, as nothing is stored of it.
    """
    deleted = [notice for notice in fresh if notice.reason != "edited"]
    networks: dict[str | None, set[str | None]] = {}
    for notice in deleted:
        networks.setdefault(notice.subject, set()).add(notice.source)
    last_edits = {(post.id, post.source): post for post, _ in judged.posts if post.edit}

    def stands(post: Post) -> bool:
        key = post_key(post.id)
        named = networks.get(key, set()) | networks.get(post.author, set())
        if named and (post.source is None or named & {None, post.source}):
            return False
        notice = notice_of(db, key, post.author, post.source)
        if notice and notice.reason != "edited":
            return False
        last_edit = last_edits.get((post.id, post.source))
        return post is last_edit if last_edit else notice is None

    judged.posts[:] = [(post, results) for post, results in judged.posts if not results or stands(post)]
    standing = {(post.id, post.source, post.text) for post, results in judged.posts if results}
    judged.alerts[:] = [alert for alert in judged.alerts if _version(alert) in standing]


def _deleted(deletion: Deletion, hash_author: Hasher, now: float) -> Notice:
    subject = post_key(deletion.post_id) if deletion.post_id else hash_author(deletion.author or "")
    return Notice(subject, "deleted", now, deletion.source)


def _version(alert: Alert) -> tuple[str, str | None, str]:
    return alert["post"]["id"], alert["post"].get("source"), alert["post"]["text"]
