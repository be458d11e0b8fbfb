"""Tasks: what to look for, read from YAML."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import structlog
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from monitor.concepts.keywords import Keyword
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.concepts.mention import PERSON
from monitor.detection.store import ModelStore
from monitor.errors import UserError
from monitor.posts.languages import language_of
from monitor.settings import BUILT_IN_TASKS, Settings
from monitor.settings.section import Section, explain, read_yaml

DATA = Path(str(files("monitor"))) / "data"
STARTERS = DATA / "starters"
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
    """One that matched no post's mark would have the daemon skip every marked post."""
    languages = tuple(filter(None, map(language_of, tags)))
    if len(languages) < len(tags):
        raise ValueError("expected language tags, such as [en, de], or [] for any language")
    return languages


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


@dataclass(frozen=True)
class Task:
    """`classes` has the negative one last. `sets` names the mention set behind each concept.

    Tasks that use the same built-in list name the same set, so it is searched once. A task with no
    `keywords` may judge any post.
    """

    name: str
    description: str
    classes: tuple[str, ...]
    sets: Mapping[str, str]
    keywords: Mapping[str, tuple[Keyword, ...]]
    starter: str | None
    examples: Mapping[str, tuple[str, ...]]
    languages: tuple[str, ...]
    health: bool
    method: Method
    built_in: bool = field(default=False, repr=False)

    def is_aggregate_among(self, names: Collection[str]) -> bool:
        """Whether `privacy.aggregate_tasks` covers it. `symptoms` would show what `phm` hides."""
        return self.name in names or (self.built_in and self.name == "symptoms" and "phm" in names)

    @property
    def views(self) -> tuple[str, ...]:
        return (*self.sets, POST)


def load_task(name: str | Path) -> Task:
    """A built-in task by name, or any task by the path of its YAML. Raises UserError naming a wrong key."""
    path = DATA / "tasks" / f"{name}.yaml" if name in BUILT_IN_TASKS else Path(name)
    if not path.is_file():
        raise UserError(
            f"There is no task {str(name)!r}. Give one of {', '.join(BUILT_IN_TASKS)}, or a task's YAML file "
            "by its path from the working folder."
        )
    try:
        file = TaskFile.model_validate({"name": path.stem} | read_yaml(path))
    except ValidationError as error:
        raise UserError(f"Wrong task in {path}: {explain(error)}. See docs/tasks.md.") from error
    if file.starter:
        _check_starter(file, path)
    sets, keywords = {}, {}
    for title, concept in file.concepts.items():
        if concept.builtin == PEOPLE:
            sets[title] = PERSON
            continue
        own = tuple(Keyword(term, (term, *forms)) for term, forms in concept.keywords.items())
        keywords[title] = own + (load_lexicon(concept.builtin) if concept.builtin else ())
        sets[title] = concept.builtin if concept.builtin and not own else f"{file.name}.{title}"
    return Task(
        file.name,
        file.description,
        file.classes,
        sets,
        keywords,
        file.starter,
        file.examples,
        file.languages,
        _is_about_health(file) if file.health is None else file.health,
        file.method,
        name in BUILT_IN_TASKS,
    )


def load_tasks(names: Sequence[str]) -> list[Task]:
    """Raises UserError if two of them share a name."""
    tasks = [load_task(name) for name in names]
    for name, count in Counter(task.name for task in tasks).items():
        if count > 1:
            raise UserError(f"Two tasks are named {name}. List it once, or change one's `name`.")
    return tasks


def find_task(name: str, configured: Sequence[str]) -> Task:
    """As `load_task`, but a configured task also answers to the name in its YAML, and comes first."""
    own = (load_task(path) for path in configured if path not in BUILT_IN_TASKS)
    return next((task for task in own if task.name == name), None) or load_task(name)


def choose_tasks(settings: Settings, names: Sequence[str]) -> Settings:
    """The settings for a run of these tasks, or, with none, of the configured ones. Raises UserError.

    A configured task answers to its name, and the thresholds of one that is left out are dropped.
    """
    paths = {load_task(path).name: path for path in settings.tasks if path not in BUILT_IN_TASKS}
    chosen = tuple(paths.get(name, name) for name in names) or configured_tasks(settings)
    running = {task.name for task in load_tasks(chosen)}
    check_names("privacy.aggregate_tasks", settings.privacy.aggregate_tasks, {*running, *paths})
    update = {
        key: {name: value for name, value in by_task.items() if name in running or name not in paths}
        for key, by_task in (
            ("thresholds", settings.thresholds),
            ("target_precision", settings.target_precision),
            ("target_recall", settings.target_recall),
        )
    }
    return settings.model_copy(update={"tasks": chosen, **update})


def configured_tasks(settings: Settings) -> tuple[str, ...]:
    """By default the built-in ones, less `symptoms` where the state has a user's own of that name."""
    store = ModelStore(settings.state)
    try:
        version = store.active_version("symptoms") if settings.tasks == BUILT_IN_TASKS else 0
        if not version or store.load("symptoms", version).classes == load_task("symptoms").classes:
            return settings.tasks
    except UserError:  # Whoever loads the model says what is wrong with it.
        return settings.tasks
    structlog.get_logger().warning("The built-in task symptoms is off: --state has your own of that name.")
    return tuple(name for name in settings.tasks if name != "symptoms")


def check_names(key: str, names: Iterable[str], own: Iterable[str]) -> None:
    """Raises UserError if the setting `key` names a task that is neither built in nor one of `own`."""
    known = {*BUILT_IN_TASKS, *own}
    for name in sorted(set(names) - known):
        raise UserError(f"{key}: {name} names no task. The tasks are {', '.join(sorted(known))}.")


def _is_about_health(file: TaskFile) -> bool:
    """With no keywords there is no telling, so the stricter rules hold."""
    if not file.has_keywords:
        return True
    lists = {concept.builtin for concept in file.concepts.values()}
    return file.starter in ("phm", "adr", "intake", "symptoms") or bool(
        lists & {"diseases", "drugs", "symptoms"}
    )


def _check_starter(file: TaskFile, path: Path) -> None:
    original = read_yaml(DATA / "tasks" / f"{file.starter}.yaml")
    if len(file.classes) != len(original["classes"]) or set(file.concepts) != set(original["concepts"]):
        raise UserError(
            f"Wrong task in {path}: the {file.starter} starter needs {len(original['classes'])} classes and "
            f"the concepts {', '.join(original['concepts'])}. Match them, or remove the `starter` line."
        )
