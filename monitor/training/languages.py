"""Which language each label and unlabelled post is in, found as the detector finds it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from monitor.detection.reading import Readers
from monitor.detection.result import Reading
from monitor.detection.skipped import MOST_NAMED, Skipped, remedy
from monitor.detection.sorting import Sorter
from monitor.detection.task import ANY_OTHER, Task, languages_of
from monitor.language_folders import BASE_LANGUAGE
from monitor.posts.labels import Label
from monitor.posts.languages import language_of
from monitor.posts.post import Post

# The share of labels below which those in other languages are taken for mistakes of the detector.
STRAYS = 0.1


class Labelled(NamedTuple):
    """`left_out` counts the labels in languages that are not watched, and says what would watch them."""

    labels: list[Label]
    left_out: str | None


class LanguageFinder:
    """For one task. A language is not stored, as it costs little to find and depends on those watched."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._readers = Readers([task])

    def found(self, post: Post) -> Post:
        """With its language in place of its tag. The task may not watch that language."""
        return replace(post, lang=self._sorter.language(post.text, language_of(post.lang)))

    def labelled(self, labels: Sequence[Label]) -> Labelled:
        """With their languages.

        A few that seem to be in others, though no tag says so, are mostly short posts that were misjudged.
        They count as being in the commonest watched language, so that they still teach.
        """
        task, posts = self._task, [self.found(label.post) for label in labels]
        watched = Counter(post.lang for post in posts if task.covers(post.lang))
        if watched.total() > (1 - STRAYS) * len(posts):
            for at, (label, post) in enumerate(zip(labels, posts, strict=True)):
                if not (task.covers(post.lang) or post.lang == language_of(label.post.lang)):
                    posts[at] = replace(post, lang=watched.most_common()[0][0])
        found = [replace(label, post=post) for label, post in zip(labels, posts, strict=True)]
        return Labelled(found, _left_out(task, posts))

    def reaches(self, text: str, language: str | None) -> bool:
        """Whether the task judges a text that is in this language, first stage aside."""
        task = self._task
        return task.covers(language) and self._readers({}, read_as(task, language)).reaches(task, text)

    def reaching(self, messages: Iterable[object]) -> Iterator[Post]:
        """The posts that reach the task, with their languages. It warns if many are skipped for theirs."""
        skipped = Skipped([self._task])
        for post in (each for each in messages if isinstance(each, Post)):
            let_in = not self._task.keywords or self._sorter.has_keyword(post.text)
            found = self.found(post) if let_in else replace(post, lang=language_of(post.lang))
            skipped.add([Reading([], found.lang, not self._task.covers(found.lang))])
            if let_in and self.reaches(found.text, found.lang):
                yield found
        skipped.warn()

    @cached_property
    def _sorter(self) -> Sorter:
        return Sorter([self._task])


def read_as(task: Task, language: str | None) -> str:
    """The language whose reader reads such a post. English, if none is known."""
    if language in languages_of([task]):
        return language
    return ANY_OTHER if language and not task.languages else BASE_LANGUAGE


def _left_out(task: Task, posts: Sequence[Post]) -> str | None:
    counts = Counter(post.lang for post in posts if post.lang and not task.covers(post.lang))
    if not counts:
        return None
    named = dict(counts.most_common(MOST_NAMED))
    listed = ", ".join(f"{language} {count:,}" for language, count in named.items())
    verb = "is" if counts.total() == 1 else "are"
    return (
        f"{counts.total():,} of the {len(posts):,} labelled posts {verb} in a language that {task.name} does "
        f"not watch ({listed}), so no model learns from them. {remedy([task], list(named))}"
    )
