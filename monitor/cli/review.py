"""The keyboard review of `monitor label`. It talks on standard error."""

import secrets
import sys
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import typer
from rich.console import Console
from rich.text import Text

from monitor.delivery.output import printable
from monitor.detection.sorting import Sorter
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.posts.languages import language_of
from monitor.posts.post import Post
from monitor.retraining.doubts import Doubts
from monitor.retraining.labels import Labels
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson, Origin

# The model is fitted anew, and chooses again, after this many posts.
BATCH = 10
SKIP, UNDO, QUIT = "s", "u", "q"
CLASS_KEYS = "1234567890abcdefghijklmnop"


class Question(NamedTuple):
    """`was` is the post's label, if it has one that the model doubts."""

    post: Post
    origin: Origin
    was: str | None = None


# Given the ids of the posts shown so far, the next few.
Questions = Callable[[Collection[str]], list[Question]]


def most_teaching(learner: Learner, task: Task, posts: Sequence[Post] | None) -> Questions:
    """Of these posts, or else of the pool. Raises UserError at the first call if there is none."""

    def ask(shown: Collection[str]) -> list[Question]:
        offers = learner.next_posts(task.name, BATCH, shown, posts)
        if not (offers or shown):
            where = "The pool" if posts is None else "The file"
            raise UserError(
                f"{where} has no unlabelled post with a keyword of {task.name} that may be stored. "
                "Name a file of posts, or let `monitor run` fill the pool."
            )
        return [Question(offer.post, offer.origin) for offer in offers]

    return ask


def doubted_labels(learner: Learner, task: Task) -> Questions:
    doubted = Doubts(learner.detector).among(task.name, learner.stores.labels.of(task.name)).lessons
    print(f"The model strongly doubts {len(doubted)} of the labels.", file=sys.stderr)
    questions = [Question(each.label.post, each.origin, each.label.label) for each in doubted]
    return lambda shown: [] if shown else questions


def review(labels: Labels, task: Task, questions: Questions, most: int | None) -> int:
    """Saves each label as it is given, and returns how many."""
    console, sorter = Console(stderr=True, highlight=False), Sorter([task])
    two = len(task.classes) == 2
    named = dict(zip("yn" if two else CLASS_KEYS, task.classes, strict=False))
    keys = named | (dict(zip("10", task.classes, strict=True)) if two else {})
    legend = "  ".join(
        f"[{key}] {name}" for key, name in (named | {SKIP: "skip", UNDO: "undo", QUIT: "quit"}).items()
    )
    steps: list[tuple[Question, Lesson | None]] = []
    given, shown = 0, set[str]()
    queue = questions(shown)
    console.print(Text(printable(task.description), "bold"))
    while given != most and (queue := queue or questions(shown)):
        post, origin, was = question = queue.pop()
        shown.add(post.id)
        text = Text(printable(post.text))
        for mention in sorter.keywords(post.text, language_of(post.lang)):
            text.stylize("bold yellow", mention.start, mention.end)
        console.print(Text(f"\n{given + 1}.", "dim"), text)
        console.print(Text(printable(f"Labelled {was}.  {legend}" if was else legend), "dim"))
        if (key := _key({*keys, SKIP, UNDO, QUIT})) == QUIT:
            break
        if key in keys:
            lesson = Lesson(task.name, Label(post, keys[key]), origin, bool(was), secrets.token_hex(8))
            steps.append((question, lesson if labels.submit([lesson]) else None))
            console.print(Text(printable(keys[key]), "green"))
        elif key == SKIP:
            steps.append((question, None))
        else:
            queue.append(question)
            if steps:
                last, answer = steps.pop()
                queue.append(last)
                if answer:
                    labels.undo(answer)
        given = sum(answer is not None for _, answer in steps)
    console.print(
        Text(f"\nSaved. A running daemon learns from them soon; so does `monitor retrain {task.name}`.")
    )
    return given


def _key(known: set[str]) -> str:
    """Other keys are ignored. The end of the input, Ctrl-C and Ctrl-D quit."""
    try:
        while key := (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower():
            if key in known:
                return key
    except (KeyboardInterrupt, EOFError):
        pass
    return QUIT
