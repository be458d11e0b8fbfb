"""The message that withdraws an alert."""

from typing import TypedDict


class Retraction(TypedDict):
    """The notice that an alert is withdrawn. Whoever has kept a copy of the alert should erase it.

    It may come twice. An alert that is older than `privacy.retention_days` is no longer known, and gets none.
    With no broker, the alert's id is logged under `retracted`.
    """

    id: str
    """The id of the alert."""
    task: str
    """The task that raised the alert."""
    post: dict[str, str]
    """The `id` of the alert's post, and its `source` if it has one."""
    reason: str
    """`deleted` if the post or its account was deleted, `forgotten` after `monitor forget`, or `edited` if
    the post's new text raises no alert.
    """
    alert_detected_at: str
    """When the alert was raised, in UTC."""
    retracted_at: str
    """When it was withdrawn, in UTC."""
