"""Tasks: what to look for, read from YAML."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import structlog
from pydantic import ValidationError

from monitor.concepts.keywords import Keyword
from monitor.concepts.lexicon import load_lexicon
from monitor.concepts.mention import PERSON
from monitor.concepts.patterns import own_keyword
from monitor.detection.store import ModelStore
from monitor.detection.task_file import PEOPLE, POST, Method, TaskFile
from monitor.errors import UserError
from monitor.language_folders import BASE_LANGUAGE, shipped_languages
from monitor.posts.languages import language_of
from monitor.settings import BUILT_IN_TASKS, Settings
from monitor.settings.section import explain
from monitor.settings.yaml_file import read_yaml

DATA = Path(str(files("monitor"))) / "data"
STARTERS = DATA / "starters"
# For a task that takes any language, this stands for all that are not shipped, since they are read alike.
ANY_OTHER = "und"


@dataclass(frozen=True)
class Task:
    """`classes` has the negative one last. `sets` names the mention set behind each concept.

    Tasks that use the same built-in list name the same set, so it is searched once. A task with no
    `keywords` may judge any post. Those are its own words and the English of its `lists`, which names the
    built-in list behind each concept that has one. With no `languages` it judges posts in any. Unless its
    file names them, it `follows_setting`.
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
    lists: Mapping[str, str] = field(default_factory=dict)
    follows_setting: bool = False

    @property
    def multilingual(self) -> bool:
        return self.languages != (BASE_LANGUAGE,)

    def covers(self, language: str | None) -> bool:
        """A post in an unknown language is judged."""
        return not (language and self.languages) or language in self.languages

    def keywords_in(self, language: str) -> Mapping[str, tuple[Keyword, ...]]:
        """Its own words, which count in each of its languages, and that language's lists."""
        keywords = dict(self.keywords)
        for concept, name in self.lists.items() if language != BASE_LANGUAGE else ():
            english = set(load_lexicon(name))
            own = tuple(keyword for keyword in keywords[concept] if keyword not in english)
            keywords[concept] = own + load_lexicon(name, language)
        return keywords

    def is_aggregate_among(self, names: Collection[str]) -> bool:
        """Whether `privacy.aggregate_tasks` covers it. `symptoms` would show what `phm` hides."""
        return self.name in names or (self.built_in and self.name == "symptoms" and "phm" in names)

    @property
    def views(self) -> tuple[str, ...]:
        return (*self.sets, POST)


def languages_of(tasks: Iterable[Task]) -> tuple[str, ...]:
    """Those that the tasks' words are looked for in."""
    any_language = (*shipped_languages(), ANY_OTHER)
    return tuple(dict.fromkeys(language for task in tasks for language in task.languages or any_language))


def load_task(name: str | Path, languages: Sequence[str] = (BASE_LANGUAGE,)) -> Task:
    """A built-in task by name, or any task by the path of its YAML. Raises UserError naming a wrong key.

    Unless its file names languages, it judges those of the setting `languages` in which it has words.
    """
    path = DATA / "tasks" / f"{name}.yaml" if name in BUILT_IN_TASKS else Path(name)
    if not path.is_file():
        raise UserError(
            f"There is no task {str(name)!r}. Give one of {', '.join(BUILT_IN_TASKS)}, or a task's YAML file "
            "by its path from the working folder."
        )
    try:
        file = TaskFile.model_validate({"name": path.stem} | read_yaml(path))
    except ValidationError as error:
        raise UserError(
            f"Wrong task in {path}: {explain(error)}. See docs/how-to/write-a-task.md."
        ) from error
    if file.starter:
        _check_starter(file, path)
    sets, keywords = {}, {}
    for title, concept in file.concepts.items():
        if concept.builtin == PEOPLE:
            sets[title] = PERSON
            continue
        own = tuple(own_keyword(term, forms) for term, forms in concept.keywords.items())
        keywords[title] = own + (load_lexicon(concept.builtin) if concept.builtin else ())
        sets[title] = concept.builtin if concept.builtin and not own else f"{file.name}.{title}"
    follows_setting = "languages" not in file.model_fields_set
    return Task(
        file.name,
        file.description,
        file.classes,
        sets,
        keywords,
        file.starter,
        file.examples,
        _within_reach(file, languages) if follows_setting else file.languages,
        _is_about_health(file) if file.health is None else file.health,
        file.method,
        name in BUILT_IN_TASKS,
        {title: each.builtin for title, each in file.concepts.items() if title in keywords and each.builtin},
        follows_setting,
    )


def load_tasks(names: Sequence[str], languages: Sequence[str] = (BASE_LANGUAGE,)) -> list[Task]:
    """Raises UserError if two of them share a name."""
    tasks = [load_task(name, languages) for name in names]
    for name, count in Counter(task.name for task in tasks).items():
        if count > 1:
            raise UserError(f"Two tasks are named {name}. List it once, or change one's `name`.")
    return tasks


def find_task(name: str, settings: Settings) -> Task:
    """As `load_task`, but a configured task also answers to the name in its YAML, and comes first."""
    return load_task(_paths(settings).get(name, name), settings.languages)


def running_tasks(settings: Settings, only: Sequence[str] = ()) -> list[Task]:
    """The configured tasks, or `only` these. Raises UserError if a language is set that none can read."""
    tasks = [find_task(name, settings) for name in only]
    tasks = tasks or load_tasks(configured_tasks(settings), settings.languages)
    wordless = [each for each in _languages(settings.languages) if each not in shipped_languages()]
    for language in wordless:
        others = (load_task(path, (BASE_LANGUAGE, *wordless)) for path in _paths(settings).values())
        if not any(task.covers(language) for task in (*tasks, *others)):
            raise _no_words(language)
    return tasks


def choose_tasks(settings: Settings, names: Sequence[str]) -> Settings:
    """The settings for a run of these tasks, or, with none, of the configured ones. Raises UserError.

    A configured task answers to its name, and the thresholds of one that is left out are dropped.
    """
    paths = _paths(settings)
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


def _paths(settings: Settings) -> dict[str, str]:
    """The configured task files, by the names of their tasks."""
    return {load_task(path).name: path for path in settings.tasks if path not in BUILT_IN_TASKS}


def _languages(tags: Sequence[str]) -> tuple[str, ...]:
    for wrong in (tag for tag in tags if not language_of(tag)):
        raise UserError(f"languages: {wrong!r} is no language tag. Write them as in en,es.")
    return tuple(dict.fromkeys(filter(None, map(language_of, tags))))


def _within_reach(file: TaskFile, tags: Sequence[str]) -> tuple[str, ...]:
    wanted = _languages(tags)
    if languages := tuple(each for each in wanted if each in shipped_languages() or file.reads_any_language):
        return languages
    raise _no_words(wanted[0], f"the task {file.name} has")


def _no_words(language: str, who: str = "the built-in tasks have") -> UserError:
    return UserError(
        f"languages: {who} no words in {language!r}, only in {', '.join(shipped_languages())}. "
        f"A task file can bring them: give it `languages: [{language}]`, its own keywords and a `starter`, "
        "and run it with --task."
    )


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
