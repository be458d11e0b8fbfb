"""What the detector says of one post for one task."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from monitor.facts.fact import Fact
from monitor.posts.post import Post

if TYPE_CHECKING:
    from monitor.facts.places import Place


@dataclass(frozen=True, slots=True)
class Evidence:
    """A mention that a concept's classifier believes. `text` is `post[start:end]`."""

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
    judged, and `error` then says why. Only a positive result has `about` and `serious`, and only from a
    model that learned them. It has the post's `facts` too, and its one best `place`. A negative result has
    those only if its task looks for hazards, since a disaster is talked of before anyone is reported hurt.

    `language` is the one that the post was found to be in. For a post with no keyword it is that of its tag.
    """

    task: str
    label: str
    score: float
    positive: bool
    model: str
    evidence: tuple[Evidence, ...] = ()
    views: Mapping[str, float] = field(default_factory=dict)
    error: str | None = None
    about: Literal["self", "other"] | None = None
    serious: bool | None = None
    facts: tuple[Fact, ...] = ()
    place: "Place | None" = None
    language: str | None = None

    @property
    def details(self) -> dict[str, object]:
        """What a message tells of a positive result beside its evidence, each field absent if unknown."""
        if not self.positive:
            return {}
        fields = {
            "about": self.about,
            "serious": self.serious,
            "facts": [fact.to_json() for fact in self.facts] or None,
            "place": self.place and self.place.to_json(),
        }
        return {name: value for name, value in fields.items() if value is not None}

    def to_json(self) -> dict[str, object]:
        return {
            "task": self.task,
            "score": self.score,
            "positive": self.positive,
            "label": self.label,
            "evidence": [evidence.to_json() for evidence in self.evidence],
            **self.details,
            "model": self.model,
            **({"error": self.error} if self.error else {}),
        }


class Reading(NamedTuple):
    """What became of one text. It is `skipped` if it is in a `language` that none of the tasks judges.

    For a text with no keyword, that is the language of its tag.
    """

    results: list[Result]
    language: str | None = None
    skipped: bool = False


class Judged(NamedTuple):
    """A post with one result for each task whose keyword it holds; for most posts, none."""

    post: Post
    results: list[Result]
