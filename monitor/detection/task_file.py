"""A task's YAML file, as it may be written."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from monitor.concepts.lexicon import BUILT_IN
from monitor.concepts.patterns import own_keyword
from monitor.posts.languages import language_of
from monitor.settings.section import Section

# The view of the post as a whole, which every task has beside its concepts.
POST = "post"
PEOPLE = "people"

Method = Literal["co-decomp", "class-embeddings"]
# A task's name is part of topic names, file names and metric labels.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Words = Annotated[
    tuple[Word, ...],
    BeforeValidator(lambda words: [words] if words and isinstance(words, str) else words or []),
]


def _as_languages(tags: tuple[str, ...]) -> tuple[str, ...]:
    """One that names no language would have every post skipped."""
    if not all(map(language_of, tags)):
        raise ValueError("expected language tags, such as [en, de], or [] for any language")
    return tuple(dict.fromkeys(filter(None, map(language_of, tags))))


def _as_mapping(keywords: Any) -> Any:
    """A list may mix plain words and `term: [synonyms]` entries."""
    if not isinstance(keywords, list):
        return keywords
    mapping: dict[str, Any] = {}
    for entry in keywords:
        if not isinstance(entry, str | dict):
            raise ValueError("each keyword is a word, or `word: [synonyms]`")
        mapping |= entry if isinstance(entry, dict) else {entry: []}
    return mapping


class Concept(Section):
    """A built-in list, words of the user's own, or both."""

    builtin: str | None = None
    keywords: Annotated[dict[Word, Words], BeforeValidator(_as_mapping)] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, concept: Any) -> Any:
        if isinstance(concept, str):
            return {"builtin": concept}
        spelled_out = isinstance(concept, dict) and concept.keys() & cls.model_fields
        return concept if spelled_out else {"keywords": concept}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.builtin not in (None, PEOPLE, *BUILT_IN):
            raise ValueError(
                f"{self.builtin!r} is no built-in list ({', '.join((PEOPLE, *BUILT_IN))}); "
                "write your own words as [one, two]"
            )
        if self.builtin == PEOPLE and self.keywords:
            raise ValueError("people takes no further keywords")
        if not self.builtin and not self.keywords:
            raise ValueError("needs at least one keyword")
        for term, forms in self.keywords.items():
            own_keyword(term, forms)  # Raises ValueError for one that is written wrongly.
        return self


class TaskFile(Section):
    """The YAML as written."""

    name: Name
    description: str = ""
    classes: tuple[Word, ...] = Field(("positive", "none"), min_length=2)
    concepts: dict[Name, Concept] = Field(default_factory=dict)
    starter: Literal["phm", "crisis", "adr", "intake", "symptoms"] | None = None
    examples: dict[Word, Words] = Field(default_factory=dict)
    languages: Annotated[Words, AfterValidator(_as_languages)] = ("en",)
    health: bool | None = None
    method: Method = "co-decomp"

    @property
    def has_keywords(self) -> bool:
        return any(concept.builtin != PEOPLE for concept in self.concepts.values())

    @property
    def reads_any_language(self) -> bool:
        """Whether it needs no built-in list: it has words of its own, or judges posts without any."""
        return not self.has_keywords or any(concept.keywords for concept in self.concepts.values())

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({name.casefold() for name in self.classes}) < len(self.classes):
            raise ValueError("classes must differ from one another")
        if POST in self.concepts:
            raise ValueError(f"{POST!r} names the view of the whole post; give the concept another name")
        if not (self.has_keywords or self.description.strip()):
            raise ValueError("a task needs a description, or concepts with at least one set of keywords")
        if self.examples and {name for name, texts in self.examples.items() if texts} != set(self.classes):
            raise ValueError(f"examples needs posts under each class and no other: {', '.join(self.classes)}")
        return self
