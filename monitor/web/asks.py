"""What the page may ask, with the limit of each field."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from monitor.detection.task import Task
from monitor.detector import Detector
from monitor.errors import UserError
from monitor.posts.fields import MAX_TEXT_LENGTH
from monitor.store.filters import Filter
from monitor.store.triage import Status

Words = Annotated[str, Field(max_length=200)]
UnixTime = Annotated[int, Field(ge=0, lt=2**37)]
Position = Annotated[int, Field(ge=0, lt=2**63)]
Ids = Annotated[str, Field(max_length=6000)]


class Nothing(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class AnyTask(Nothing):
    task: Words | None = None


class OneTask(Nothing):
    task: Words

    def among(self, tasks: Mapping[str, Task]) -> Task:
        """Raises UserError if it is none of them."""
        if self.task not in tasks:
            raise UserError(f"This worker has no such task. Its tasks are {', '.join(tasks)}.")
        return tasks[self.task]

    def served(self, detector: Detector) -> Task:
        """Raises UserError too while it has no model."""
        if (task := self.among(detector.tasks)).name not in detector.models:
            raise UserError("This worker is still loading its models. Try again once it is ready.")
        return task


class Filtered(AnyTask):
    """The filters of the page's address. `ids` and `stories` have commas between."""

    term: Words | None = None
    reaction: Words | None = None
    place: Words | None = None
    text: Words | None = None
    language: Words | None = None
    serious: bool = False
    status: Literal[Status, "open"] | None = None
    start: UnixTime | None = None
    end: UnixTime | None = None
    ids: Ids | None = None
    stories: Ids | None = None

    def filter(self) -> Filter:
        given = self.model_dump(include=set(Filtered.model_fields))
        lists = {name: given[name].split(",") for name in ("ids", "stories") if given[name] is not None}
        return Filter(**given | lists)


class Alerts(Filtered):
    before: Position | None = None


class Stories(Alerts):
    order: Literal["serious", "newest"] = "serious"


class Export(Filtered):
    format: Literal["csv", "xlsx", "jsonl"]


class About(Nothing):
    """Stories or single alerts, by their `subject`."""

    subjects: Annotated[list[Words], Field(min_length=1, max_length=1000)]


class Decide(About):
    status: Status
    note: Annotated[str, Field(max_length=1000)] = ""
    name: Annotated[str, Field(max_length=60)] = ""


class Undo(About):
    id: Words


class Text(Nothing):
    text: Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]


def in_a_sentence(error: ValidationError) -> str:
    """The first fault, for someone who has typed or been sent a wrong address."""
    fault = error.errors()[0]
    if not fault["loc"]:
        return "Invalid JSON: the request must be one object."
    name, limits = f"“{str(fault['loc'][0])[:50]}”", fault.get("ctx", {})
    match fault["type"]:
        case "string_too_long":
            return f"{name} may have at most {limits['max_length']} characters."
        case "too_long":
            return f"{name} may have at most {limits['max_length']} entries."
        case "literal_error":
            return f"{name} must be {limits['expected']}."
        case "missing":
            return f"{name} is missing."
        case "extra_forbidden":
            return f"The page knows nothing of {name}."
    return f"The value of {name} cannot be used. Correct it, or leave it out."
