"""The keyboard review of `monitor label`. It talks on standard error."""

import sys
from collections.abc import Sequence

import typer
from rich.console import Console
from rich.text import Text

from monitor.delivery.output import printable
from monitor.detection.reading import Reader
from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.learner import Learner
from monitor.retraining.lessons import Lesson
from monitor.retraining.review import Offer

# The model is fitted anew, and chooses again, after this many posts.
BATCH = 10
SKIP, UNDO, QUIT = "s", "u", "q"
CLASS_KEYS = "1234567890abcdefghijklmnop"


def review(learner: Learner, task: Task, posts: Sequence[Post] | None, most: int | None) -> int:
    """Saves each label as it is given, and returns how many. Raises UserError if there is no post."""
    console, reader = Console(stderr=True, highlight=False), Reader([task], {})
    two = len(task.classes) == 2
    named = dict(zip("yn" if two else CLASS_KEYS, task.classes, strict=False))
    keys = named | (dict(zip("10", task.classes, strict=True)) if two else {})
    legend = "  ".join(
        f"[{key}] {name}" for key, name in (named | {SKIP: "skip", UNDO: "undo", QUIT: "quit"}).items()
    )
    given: list[tuple[Offer, Lesson]] = []
    shown: set[str] = set()
    if not (queue := learner.next_posts(task.name, BATCH, shown, posts)):
        where = "The pool" if posts is None else "The file"
        raise UserError(
            f"{where} has no unlabelled post with a keyword of {task.name} that may be stored. "
            "Name a file of posts, or let `monitor run` fill the pool."
        )
    console.print(Text(printable(task.description), "bold"))
    while len(given) != most and (queue := queue or learner.next_posts(task.name, BATCH, shown, posts)):
        offer = queue.pop()
        shown.add(offer.post.id)
        text = Text(printable(offer.post.text))
        for mention in reader.keywords(offer.post.text):
            text.stylize("bold yellow", mention.start, mention.end)
        console.print(Text(f"\n{len(given) + 1}.", "dim"), text)
        console.print(Text(printable(legend), "dim"))
        if (key := _key({*keys, SKIP, UNDO, QUIT})) == QUIT:
            break
        if key in keys:
            lesson = Lesson(task.name, Label(offer.post, keys[key]), offer.origin)
            if learner.stores.labels.submit([lesson]):
                given.append((offer, lesson))
            console.print(Text(printable(keys[key]), "green"))
        elif key == UNDO:
            queue.append(offer)
            if given:
                last, lesson = given.pop()
                learner.stores.withdraw([lesson])
                queue.append(last)
    console.print(
        Text(f"\nSaved. A running daemon learns from them soon; so does `monitor retrain {task.name}`.")
    )
    return len(given)


def _key(known: set[str]) -> str:
    """Other keys are ignored. The end of the input, Ctrl-C and Ctrl-D quit."""
    try:
        while key := (typer.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower():
            if key in known:
                return key
    except (KeyboardInterrupt, EOFError):
        pass
    return QUIT
