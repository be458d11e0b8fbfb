"""What travels through the agent: a batch as it was read, and the same batch once judged."""

from collections.abc import Callable
from dataclasses import dataclass

from monitor.detection.alert import Alert
from monitor.detection.result import Result
from monitor.posts.post import Deletion, Message, Post, Unreadable


@dataclass(slots=True)
class Batch:
    """Messages in the order read, each with the Unix time of its arrival.

    `acknowledge` is called once all that they gave rise to is safe, and lets an offset or cursor move on.
    """

    messages: list[tuple[Message, float]]
    acknowledge: Callable[[], None] = lambda: None

    def unreadable(self) -> list[Unreadable]:
        return [message for message, _ in self.messages if isinstance(message, Unreadable)]


@dataclass(slots=True)
class Judged:
    """A batch before anything of it is published.

    `posts` has every post in a covered language, reposts and repeats too, with one result for each task whose
    keyword it holds. `alerts` are about to be raised, and a hook withholds one by removing it.
    """

    posts: list[tuple[Post, list[Result]]]
    deletions: list[Deletion]
    alerts: list[Alert]
