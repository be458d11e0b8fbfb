"""One thing that a post states, and the words that state it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from monitor.facts.places import Place

Kind = Literal["place", "symptom", "reaction", "toll"]
Harm = Literal["dead", "injured", "missing"]
HARMS: tuple[Harm, ...] = get_args(Harm)


@dataclass(frozen=True, slots=True)
class Fact:
    """`text` is `post[start:end]`. The fields of other kinds are unset.

    A place has `place` if it was resolved. A symptom has `term` and `syndromes`. A reaction has `term` if
    it is a known one, and `drug` if the post names the medicine. A toll has `count` and `of`.
    """

    kind: Kind
    text: str
    start: int
    end: int
    place: "Place | None" = None
    term: str | None = None
    syndromes: tuple[str, ...] = ()
    drug: str | None = None
    count: int | None = None
    of: Harm | None = None

    def to_json(self) -> dict[str, object]:
        fields = {
            "kind": self.kind,
            "text": self.text,
            "start": self.start,
            "end": self.end,
            **(self.place.to_json() if self.place else {}),
            "term": self.term,
            "syndromes": list(self.syndromes) if self.kind == "symptom" else None,
            "drug": self.drug,
            "count": self.count,
            "of": self.of,
        }
        return {name: value for name, value in fields.items() if value is not None}
