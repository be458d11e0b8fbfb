"""What the detector says of one post for one task."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.posts.post import Post


@dataclass(frozen=True, slots=True)
class Evidence:
    """The mention that a concept's classifier believed most. `text` is `post[start:end]`."""

    concept: str
    text: str
    start: int
    end: int
    score: float
    term: str | None = None
    implied: bool = False

    def to_json(self) -> dict[str, object]:
        return {
            "concept": self.concept,
            "text": self.text,
            **({"term": self.term} if self.term else {}),
            "start": self.start,
            "end": self.end,
            "score": self.score,
            **({"implied": True} if self.implied else {}),
        }


@dataclass(frozen=True, slots=True)
class Result:
    """`score` is the probability of any class but the task's negative one; `views` has each view's own.

    A post with no keyword of the task scores 0 and has no evidence. So has one that could not be
    judged, and `error` then says why.
    """

    task: str
    label: str
    score: float
    positive: bool
    model: str
    evidence: tuple[Evidence, ...] = ()
    views: Mapping[str, float] = field(default_factory=dict)
    error: str | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "task": self.task,
            "score": self.score,
            "positive": self.positive,
            "label": self.label,
            "evidence": [evidence.to_json() for evidence in self.evidence],
            "model": self.model,
            **({"error": self.error} if self.error else {}),
        }


class Judged(NamedTuple):
    """A post with one result for each task whose keyword it holds; for most posts, none."""

    post: Post
    results: list[Result]
