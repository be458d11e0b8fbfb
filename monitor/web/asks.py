"""What the page may ask, with the limit of each field."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from monitor.detection.task import Task
from monitor.errors import UserError
from monitor.posts.fields import MAX_TEXT_LENGTH

Words = Annotated[str, Field(max_length=200)]
UnixTime = Annotated[int, Field(ge=0, lt=2**37)]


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


class Alerts(AnyTask):
    """A filter, a point of a trend (`start` and `end`), or `ids` with commas between."""

    term: Words | None = None
    text: Words | None = None
    start: UnixTime | None = None
    end: UnixTime | None = None
    before: Annotated[int, Field(ge=0, lt=2**63)] | None = None
    ids: Annotated[str, Field(max_length=4000)] | None = None


class Text(Nothing):
    text: Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]


class Review(OneTask):
    skip: Annotated[list[str], Field(max_length=2000)] = []


class Answer(Nothing):
    """A message for the `labels` topic, or the id of an alert that is wrong."""

    message: dict[str, Any] | None = None
    alert: Words | None = None


class Change(OneTask):
    action: Literal["rollback", "pin", "resume"]
    version: Annotated[int, Field(ge=0, lt=10**9)] | None = None
