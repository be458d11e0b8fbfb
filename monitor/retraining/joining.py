"""One version of a model, from the parts that were trained for it and those that stay as they were."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from monitor.detection.model import Model
from monitor.detection.task import Task
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import seen_by, signature, with_lineage
from monitor.training.parts import Part

# What a card says of its whole version. The card of a model's first part is also that of the model.
_OF_A_VERSION = ("made_by", "baseline", "replaces", "trained_at", "assessment", "gate")
_VERDICTS = ("worse", "better", "too_close")


def joined(
    task: Task, trained: Mapping[Part, Model], earlier: Model | None, lessons: Sequence[Lesson]
) -> Model:
    """The `trained` parts have been assessed. `lessons` are those of all languages."""
    english, others = (
        trained.get(part) or _kept(task, part, earlier) for part in (Part.ENGLISH, Part.MULTILINGUAL)
    )
    first = trained.get(Part.WHOLE) or english or others
    assert first
    model = replace(first, multilingual=others if first is english else None)
    parts = sorted(trained, key=lambda part: _VERDICTS.index(trained[part].card["assessment"]["verdict"]))
    facts = {name: value for name, value in trained[parts[0]].card.items() if name in _OF_A_VERSION}
    sentences = (in_part(task, part, trained[part].card["assessment"]["sentence"]) for part in parts)
    facts["assessment"] = facts["assessment"] | {"sentence": " ".join(sentences)}
    seen = msgspec.structs.replace(seen_by(model), of_all_parts=signature(lessons))
    return with_lineage(model, seen, **facts)


def in_part(task: Task, part: Part, sentence: str) -> str:
    """It names the languages that it holds for, unless the task has no others."""
    has_others = len(part.languages(task)) < len(Part.WHOLE.languages(task))
    return f"In {part.title(task)}: {sentence}" if has_others else sentence


def _kept(task: Task, part: Part, earlier: Model | None) -> Model | None:
    """A shipped starter's multilingual part is not copied: the detector supplies the newest."""
    if not (earlier and (model := part.of(task, earlier))):
        return None
    if not earlier.version and task.starter and part is Part.MULTILINGUAL:
        return None
    card: dict[str, Any] = dict(model.card)
    if not earlier.version:  # Whatever a starter was fitted on, later rounds are to build on it.
        card = {name: value for name, value in card.items() if name != "labels"} | {"builds_on_starter": True}
    if part is Part.ENGLISH:
        card = {name: value for name, value in card.items() if name not in _OF_A_VERSION}
    return replace(model, card=card)
