"""The names under which people see the tasks."""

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
