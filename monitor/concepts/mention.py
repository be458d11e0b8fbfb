"""The record of one mention of a concept."""

from dataclasses import dataclass

PERSON = "person"


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of a post that names a concept, in code points of the post as received.

    `term` is a keyword's canonical name. An implied subject has `start == end`, and `implied` holds the
    words that belong there: "i", "i am" or "i have".
    """

    concept: str
    start: int
    end: int
    term: str | None = None
    implied: str = ""
