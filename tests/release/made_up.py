"""The model-written tasks, labels and posts that a release is given."""

import json
from datetime import timedelta
from pathlib import Path

TASKS = ("phm", "complaints", "outages")
FILES = {
    # The longest periods that the settings take, so that what is stored does not age out of the tests.
    "settings.yaml": """
tasks: [phm, complaints.yaml, outages.yaml]
privacy: {retention_days: 36500}
signals: {retention_days: 3660, stream: replay}
""",
    "adapted.yaml": """
tasks: [complaints.yaml]
encoder: {model: adapted-encoder}
""",
    "complaints.yaml": """
classes: [complaint, none]
concepts: {person: people, product: [kettle, toaster, {dishwasher: [dish washer]}]}
examples: {complaint: [my kettle died, this toaster is junk], none: [kettle sale today, a fine toaster]}
""",
    "outages.yaml": """
classes: [outage, none]
method: class-embeddings
concepts: {service: [power, water, internet]}
examples: {outage: [the power is off, no water again], none: [power to the people, water your plants]}
""",
}
# For each task: its positive class, its keywords, and sentences of that class and of the negative one.
_LESSONS = {
    "phm": (
        "health_mention",
        ["flu", "asthma", "pneumonia"],
        ["I am stuck in bed with {}", "my aunt was just diagnosed with {}", "our son has had {} all week"],
        ["a new report on {} is out", "lecture on {} moved to room 4", "ten myths about {} explained"],
    ),
    "complaints": (
        "complaint",
        ["kettle", "toaster", "dishwasher"],
        ["my {} broke after two days", "our {} leaks and nobody will fix it", "I hate this useless {}"],
        ["{} sale ends on Friday", "I love my shiny new {}", "how to choose a {} for a small kitchen"],
    ),
    "outages": (
        "outage",
        ["power", "water", "internet"],
        ["the {} is out on our street", "no {} here since noon", "{} went down again tonight"],
        ["a history of {} in ten maps", "{} prices were debated today", "new book about {} reviewed"],
    ),
}
TEXTS = [
    "🤒 my brother has been in bed with the flu since Monday",
    "got pneumonia again",
    "a podcast about asthma research",
    "my dish washer broke and leaks",
    "toaster recipes for students",
    "the power is out again tonight",
    "a new book about water",
    "what a nice day",
]


def labels(task):
    positive, words, yes, no = _LESSONS[task]
    lessons = [(text, positive) for text in yes] + [(text, "none") for text in no]
    return [{"text": text.format(word), "label": label} for text, label in lessons for word in words]


def traffic(end, tag):
    """Forty quiet minutes that end in a burst of flu, and a post of each other kind. Ids start with `tag`."""
    timed = [(60 * minute, "what a nice day") for minute in range(40, 0, -1)]
    timed += [(900 - number, text) for number, text in enumerate(TEXTS)]
    timed += [(50 - day, f"I am in bed with flu, day{day}") for day in range(9)]
    posts = [
        {"id": f"{tag}-{number}", "text": text, "author": f"{tag}-author-{number}", "source": "survey"}
        | {"created_at": (end - timedelta(seconds=before)).isoformat()}
        for number, (before, text) in enumerate(sorted(timed, reverse=True))
    ]
    last = {"created_at": end.isoformat(), "source": "survey"}
    return [
        *posts,
        last | {"id": f"{tag}-regretted", "text": "my aunt was diagnosed with asthma", "author": tag},
        last | {"id": f"{tag}-aggregate", "text": "our son has had pneumonia for days", "source": "x"},
        {"id": f"{tag}-future", "text": "what a nice day", "created_at": "2200-01-01T00:00:00Z"},
        {"id": f"{tag}-unreadable", "text": ["not", "text"]},
    ]


def jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name
