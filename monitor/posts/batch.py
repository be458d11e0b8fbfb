"""Messages that are judged and acknowledged together."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from monitor.posts.post import Message

M = TypeVar("M", bound=Message)


@dataclass(slots=True, weakref_slot=True)
class Batch:
    """Messages in the order read, each with the Unix time of its arrival.

    `acknowledge` is called once all that they gave rise to is safe, and lets an offset or cursor move on.
    In a backlog, `following` gives the batch that was fetched next, and will most likely be handled next.
    """

    messages: list[tuple[Message, float]]
    acknowledge: Callable[[], None] = lambda: None
    following: Callable[[], "Batch | None"] = lambda: None

    def only(self, kind: type[M]) -> list[M]:
        return [message for message, _ in self.messages if isinstance(message, kind)]
