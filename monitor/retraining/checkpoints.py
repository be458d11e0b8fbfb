"""What an unfinished round leaves in `rounds/TASK`, so that the next one takes it up.

That is weights, scores and the digests of its posts, and no text. It is erased once a label or a post of the
round is gone.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from monitor.detection.store import write_whole
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson, digest_of
from monitor.retraining.lineage import signature


class _Contents(msgspec.Struct):
    labels: str
    posts: list[str]
    format: int = 1


class Checkpoints:
    """Hold `lock` while using a folder. It also keeps a state folder to one round at a time."""

    def __init__(self, state: Path) -> None:
        self._root = state / "rounds"
        self.lock = FileLock(self._root / "lock")

    def unfinished(self) -> list[str]:
        """The tasks whose round is running, or was cut short."""
        return [folder.name for folder in self._root.glob("*/")]

    def resumable(self, task: str, lessons: Sequence[Lesson], posts: Sequence[Post]) -> list[Post] | None:
        """The unfinished round's posts, if all are among these and its labels are the same.

        Otherwise what it left is erased.
        """
        by_digest = {digest_of(post.text): post for post in posts}
        with suppress(OSError, KeyError, msgspec.DecodeError):
            left = msgspec.json.decode((self._root / task / "round.json").read_bytes(), type=_Contents)
            if (left.format, left.labels) == (1, signature(lessons)):
                return [by_digest[digest] for digest in left.posts]
        self.erase(task)
        return None

    @contextmanager
    def of_round(self, task: str, lessons: Sequence[Lesson], posts: Sequence[Post]) -> Iterator[Path]:
        """A folder, which stays only if the round does not end."""
        contents = _Contents(signature(lessons), [digest_of(post.text) for post in posts])
        write_whole(self._root / task / "round.json", msgspec.json.encode(contents))
        yield self._root / task
        self.erase(task)

    def erase(self, task: str) -> None:
        shutil.rmtree(self._root / task, ignore_errors=True)
