"""From a post's text to the passages that are worth encoding."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from monitor.concepts.folding import lowered
from monitor.concepts.keywords import Keyword, KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.concepts.mention import Mention
from monitor.concepts.passages import Passage, passages
from monitor.concepts.people import find_people
from monitor.detection.task import Task
from monitor.language_folders import BASE_LANGUAGE

HIDDEN = "hidden "


class Reader:
    """Finds the mentions of all tasks in one pass, taking every text to be in one language.

    Masked sets are searched whether or not a task uses them, so that a post reads the same, and
    scores the same, whichever other tasks are loaded.
    """

    def __init__(
        self, tasks: Iterable[Task], masks: Mapping[str, str], language: str = BASE_LANGUAGE
    ) -> None:
        self.language = language
        sets = keyword_sets(tasks, language)
        self._wanted = set(sets)
        self._masks = masks
        masked = {name: load_lexicon(name, language) for name in masks if name in BUILT_IN}
        self._finder = KeywordFinder(sets | masked, language)

    def keywords(self, text: str) -> list[Mention]:
        """None at all unless one of them belongs to a task."""
        mentions = self._finder.find(text)
        return mentions if mentions and any(mention.concept in self._wanted for mention in mentions) else []

    def read(self, text: str) -> list[Passage]:
        """The passages that hold a task's keyword: none for most posts, and one for most of the rest."""
        if not (keywords := self.keywords(text)):
            return []
        return [
            passage
            for passage in all_passages(text, keywords, self._masks, self.language)
            if any(mention.concept in self._wanted for mention in passage.mentions)
        ]

    def reaches(self, task: Task, text: str) -> bool:
        """Whether the task's keywords let the text in. A task that has none takes every text."""
        return not task.keywords or _holds_keyword(task, self._finder.find(text))

    def whole(self, text: str) -> list[Passage]:
        return all_passages(text, self._finder.find(text), self._masks, self.language)

    def read_for(self, task: Task, text: str) -> list[Passage]:
        """The passages that the task judges, before any first stage."""
        return for_task(task, self.read(text)) if task.keywords else self.whole(text)


class Readers:
    """The readers of some tasks. Each is made once, when it is first asked for."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self.tasks = tuple(tasks)
        self._made: dict[object, Reader] = {}

    def __call__(self, masks: Mapping[str, str], language: str = BASE_LANGUAGE) -> Reader:
        key = language, *sorted(masks.items())
        return self._made.get(key) or self._made.setdefault(key, Reader(self.tasks, masks, language))


def keyword_sets(tasks: Iterable[Task], language: str) -> dict[str, tuple[Keyword, ...]]:
    """The tasks' keywords in one language, by the name of their set."""
    return {task.sets[name]: words for task in tasks for name, words in task.keywords_in(language).items()}


def all_passages(
    text: str, found: Sequence[Mention], masks: Mapping[str, str], language: str = BASE_LANGUAGE
) -> list[Passage]:
    """The whole text as an encoder with these masks reads it, with its people beside the mentions found."""
    mentions = [*found, *find_people(text, language)]
    mentions += [
        replace(mention, concept=HIDDEN + mention.concept)
        for mention in mentions
        if mention.concept in masks and not _tells_more(text, mention)
    ]
    cut = passages(text, mentions, {HIDDEN + name: word for name, word in masks.items()})
    return cut if language == BASE_LANGUAGE else list(map(_without_shouting, cut))


def _without_shouting(passage: Passage) -> Passage:
    """The multilingual encoder cuts words in capitals into pieces that it hardly knows."""
    text = passage.text
    shouted = 2 * sum(map(str.isupper, text)) > sum(map(str.islower, text))
    return replace(passage, text=lowered(text)) if shouted else passage


def _tells_more(text: str, mention: Mention) -> bool:
    """Whether a keyword is more than a name, and so is never masked: "flu shot", "vaccinated"."""
    term = mention.term or ""
    return bool(term) and (" " in text[mention.start : mention.end] or "vaccine" in term)


def for_task(task: Task, passages: Sequence[Passage]) -> list[Passage]:
    """The passages that hold a keyword of this task."""
    return [passage for passage in passages if _holds_keyword(task, passage.mentions)]


def _holds_keyword(task: Task, mentions: Iterable[Mention]) -> bool:
    sets = {task.sets[concept] for concept in task.keywords}
    return any(mention.concept in sets for mention in mentions)
