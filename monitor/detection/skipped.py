"""The posts that were skipped for their language, and the setting that would read them."""

from collections import Counter
from collections.abc import Collection, Iterable

import structlog

from monitor.detection.result import Reading
from monitor.detection.task import Task
from monitor.language_folders import shipped_languages

# Of the posts whose language is known. A few foreign posts are in any stream, and are not worth a word.
MANY = 0.1
# A run that is still going on speaks once it has skipped this many.
ENOUGH = 200
MOST_NAMED = 5
# This many posts with neither a tag nor a keyword, and no other, may be a file in an unwatched language.
SUSPICIOUS = 20


class Skipped:
    """Warns once, and only if many were skipped, or nothing shows the language of any post."""

    def __init__(self, tasks: Collection[Task]) -> None:
        self._tasks = tasks
        self._skipped: Counter[str] = Counter()
        self._read = self._known = 0
        self._warned = False

    def add(self, readings: Collection[Reading]) -> None:
        self._read += len(readings)
        known = [(each.language, each.skipped) for each in readings if each.language]
        self._known += len(known)
        self._skipped.update(language for language, skipped in known if skipped)
        if self._skipped.total() >= ENOUGH:
            self.warn()

    def warn(self) -> None:
        """To be called when the input has ended."""
        if not self._warned and (hint := self._hint()):
            self._warned = True
            structlog.get_logger().warning(hint)

    def _hint(self) -> str | None:
        if self._read >= SUSPICIOUS and not self._known:
            return (
                f"None of the {self._read:,} posts reached a task. If they are in a language that is not "
                "watched, add it to MONITOR_LANGUAGES, as in en,es, or to `languages` in a task's file."
            )
        total = self._skipped.total()
        if not total or total < MANY * self._known:
            return None
        common = self._skipped.most_common(MOST_NAMED)
        named = {language: count for language, count in common if count >= MANY * common[0][1]}
        posts = "1 post was skipped for its" if total == 1 else f"{total:,} posts were skipped for their"
        counts = ", ".join(f"{language} {count:,}" for language, count in named.items())
        return f"{posts} language ({counts}). {remedy(self._tasks, list(named))}"


def remedy(tasks: Iterable[Task], languages: list[str]) -> str:
    """What would make these tasks judge posts in these languages."""
    following = [task for task in tasks if task.follows_setting]
    if not following:
        return f"To judge them, add {', '.join(languages)} to `languages` in the task's file."
    remedies = []
    if shipped := [each for each in languages if each in shipped_languages()]:
        watched = dict.fromkeys(each for task in following for each in task.languages)
        setting = ",".join([*watched, *shipped])
        remedies.append(f"Set MONITOR_LANGUAGES={setting} to judge those in {', '.join(shipped)}.")
    if others := ", ".join(each for each in languages if each not in shipped):
        remedies.append(f"A task file with its own keywords and `languages: [{others}]` can judge those.")
    return " ".join(remedies)
