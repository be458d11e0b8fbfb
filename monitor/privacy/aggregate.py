"""Aggregate mode: a task gives counts, and nothing about any one post."""

from monitor.detection.task import Task
from monitor.posts.post import Post
from monitor.settings import Settings


def is_aggregate(task: Task, post: Post, settings: Settings) -> bool:
    """If true, nothing may store or publish this post's text or id for this task."""
    privacy = settings.privacy
    if task.is_aggregate_among(privacy.aggregate_tasks):
        return True
    source = (post.source or "").lower()
    # A Telegram chat's source is telegram/CHAT.
    return task.health and any(
        each.lower() in (source, source.partition("/")[0]) for each in privacy.aggregate_sources
    )
