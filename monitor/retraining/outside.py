"""An outside teacher: a language model that labels unlabelled posts, within a budget.

Its labels have a table of their own, apart from people's, so nothing that examines a model can read them.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import structlog

from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.posts.post import Post
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.privacy.removals import is_post_deleted
from monitor.retraining.candidates import LONGEST_TEXT
from monitor.retraining.chat import AT_ONCE, Chat
from monitor.retraining.lessons import digest_of
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import State

log = structlog.get_logger()

# After so many answers in a row that are no label, the fault is the server's and not the posts'.
MOST_UNUSABLE = 20


class OutsideTeacher:
    """It sends no post that is deleted or in aggregate mode, and none twice. Its methods block."""

    def __init__(
        self, settings: Settings, state: State, authors: Authors, catch_up: Callable[[], None]
    ) -> None:
        """`catch_up` brings the state's deletions up to date."""
        self._catch_up = catch_up
        self._settings = settings
        self._own = settings.retraining.outside_teacher
        self._state = state
        self._authors = authors

    def answers(self, task: Task, posts: Sequence[Post]) -> dict[str, int]:
        """The class that it has given to each text so far; none if there is no outside teacher."""
        known = self._known(task, self._name(Chat(self._own, task))) if self._own.url else {}
        labels = {post.text: known.get(digest_of(post.text)) for post in posts}
        return {text: task.classes.index(label) for text, label in labels.items() if label}

    def ask(self, task: Task, posts: Sequence[Post], progress: Callable[[str, float], None]) -> None:
        """About the new ones, in order. Raises UserError if it fails; what it has said is kept."""
        if not (self._own.url and posts):
            return
        self._catch_up()
        chat = Chat(self._own, task)
        known = self._known(task, self._name(chat))
        new = [
            self._authors.hidden_in(post)
            for post in posts
            if digest_of(post.text) not in known
            and len(post.text) <= LONGEST_TEXT
            and not is_aggregate(task, post, self._settings)
        ]
        chosen = new[: self._budget_left(task)]
        if chosen:
            where = {"to": urlsplit(self._own.url).netloc, "task": task.name, "posts": len(chosen)}
            log.warning("posts are leaving this process, for the outside teacher", **where)
        unusable: list[Post] = []
        with ThreadPoolExecutor(AT_ONCE, "outside") as threads:
            for first in range(0, len(chosen), AT_ONCE):
                progress("asking the outside teacher", first / len(chosen))
                batch = self._pay_for(task, chosen[first : first + AT_ONCE])
                for post, asked in [(post, threads.submit(chat.label, post.text)) for post in batch]:
                    if not (label := asked.result()):
                        unusable.append(post)
                    else:
                        self._keep(task, self._name(chat), post, label)
                        while unusable:  # The model does answer, so it is no use asking about these again.
                            self._keep(task, self._name(chat), unusable.pop(), None)
                if len(unusable) >= MOST_UNUSABLE:
                    raise UserError(
                        f"The outside teacher gave no label {MOST_UNUSABLE} times. Check its model."
                    )
        if left_out := len(new) - len(chosen):
            log.warning("the outside teacher's budget is spent for today", task=task.name, not_asked=left_out)

    def _name(self, chat: Chat) -> str:
        """Another model, or another description of the task, is another teacher."""
        return f"{self._own.model} {digest_of(chat.instructions)}"

    def _known(self, task: Task, teacher: str) -> dict[str, str | None]:
        sql = "SELECT digest, label FROM outside_labels WHERE task = ? AND teacher = ?"
        return dict(self._state.query(sql, [task.name, teacher]))

    def _budget_left(self, task: Task) -> int:
        sql = "SELECT total(posts) FROM outside_budget WHERE task = ? AND day = date()"
        return max(0, self._own.posts_per_day - int(self._state.query(sql, [task.name])[0][0]))

    def _pay_for(self, task: Task, posts: Sequence[Post]) -> list[Post]:
        """Those that may still be sent. They count before they are, so that no crash stretches the budget."""
        with self._state.transaction() as db:
            allowed = [post for post in posts if not is_post_deleted(db, post)][: self._budget_left(task)]
            db.execute(
                "INSERT INTO outside_budget VALUES (?, date(), ?) "
                "ON CONFLICT DO UPDATE SET posts = posts + excluded.posts",
                [task.name, len(allowed)],
            )
        return allowed

    def _keep(self, task: Task, teacher: str, post: Post, label: str | None) -> None:
        """The label of a pooled post is as old as the post, so that both expire together."""
        key = post_key(post.id)
        with self._state.transaction() as db:
            (pooled,) = db.execute("SELECT min(at) FROM pool WHERE post_key = ?", [key]).fetchone()
            if not is_post_deleted(db, post):
                row = task.name, digest_of(post.text), teacher, label, key, post.author, post.source
                db.execute(
                    "REPLACE INTO outside_labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [*row, pooled or time.time()],
                )
