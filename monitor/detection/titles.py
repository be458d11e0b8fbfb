"""The names under which people see the tasks."""

from collections.abc import Iterable
from pathlib import Path

from monitor.detection.task import load_task
from monitor.errors import UserError

_BUILT_IN = {
    "phm": "Illness",
    "symptoms": "Symptoms",
    "crisis": "Disaster casualties",
    "adr": "Drug reactions",
    "intake": "Medicines taken",
}


def title_of(task: str) -> str:
    """A task's plain name.

    >>> title_of("adr"), title_of("food_poisoning")
    ('Drug reactions', 'Food poisoning')
    """
    words = task.replace("_", " ").replace("-", " ")
    return _BUILT_IN.get(task, words[:1].upper() + words[1:])


def task_meant(typed: str, names: Iterable[str]) -> str:
    """The name of a task that was given by its name, its title or its file. Raises UserError.

    >>> task_meant("drug reactions", ["phm", "adr"])
    'adr'
    """
    known = sorted(set(names))
    for name in known:
        if typed.casefold() in (name.casefold(), title_of(name).casefold()):
            return name
    if Path(typed).is_file():
        return load_task(typed).name
    raise UserError(f"There is no task {typed!r}. Give one of {', '.join(known)}, or a task's file.")
