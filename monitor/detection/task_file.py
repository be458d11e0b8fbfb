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
    """A task file says what to look for in posts. It is YAML, such as this:

        description: A customer complains about an appliance.
        classes: [complaint, none]
        concepts:
          person: people
          product: [kettle, {dishwasher: [dish washer, dishwaser]}]

    Give its path wherever a task is named, or list it in the setting `tasks`, after which its name will do.
    """

    name: Name
    """The task's name in alerts, topics and commands: up to 64 letters, digits, `_` and `-`. By default it is
    the name of the file.
    """
    description: str = ""
    """What a post that should raise an alert says, in one plain sentence. It is needed if the task has no
    keywords.
    """
    classes: tuple[Word, ...] = Field(("positive", "none"), min_length=2)
    """The answers that a post can get. The last is the negative one, which raises no alert."""
    concepts: dict[Name, Concept] = Field(default_factory=dict)
    """The kinds of thing that a post is judged by, each under a name of your choice other than `post`. A post
    is judged if it holds a keyword of any of them. Each is one of these:

    - `people`, which finds the persons that a post mentions.
    - A built-in list: `diseases`, `hazards`, `drugs` or `symptoms`.
    - A list of your own keywords, each a word or `term: [synonyms]`.
    - Both, as in `{builtin: drugs, keywords: [my drug]}`.
    """
    starter: Literal["phm", "crisis", "adr", "intake", "symptoms"] | None = None
    """The built-in task whose model this one builds on, so that it works with no labels. The names of the
    concepts and the number of classes must be the same as that task's.
    """
    examples: dict[Word, Words] = Field(default_factory=dict)
    """A few posts under each class, which are enough to run the task with no `monitor train`."""
    languages: Annotated[Words, AfterValidator(_as_languages)] = ("en",)
    """The languages of the posts that the task judges, such as `[en, de]`, or `[]` for any. If the file has
    no such line, the setting `languages` decides.
    """
    health: bool | None = None
    """Whether an alert reveals someone's health, which `privacy.aggregate_sources` goes by. By default it is
    true for a task that has no keywords, or that uses `diseases`, `drugs`, `symptoms` or any starter but
    `crisis`.
    """
    method: Method = "co-decomp"
    """How posts are judged. `class-embeddings` needs no neural network, is less accurate, gives no score for
    each concept, and stores the training posts' vocabulary in the model.
    """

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
