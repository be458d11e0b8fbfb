"""The tasks' models at work in each of their languages, and a batch of texts shared out among them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from monitor.detection.batch import Serving, isolating
from monitor.detection.lanes import Lanes
from monitor.detection.model import Model
from monitor.detection.result import Reading, Result
from monitor.detection.sorting import Sorter
from monitor.detection.task import ANY_OTHER

# Judges texts that are all in one language.
Judge = Callable[[Sequence[str], Sequence[Serving], str], list[list[Result]]]


class Served(NamedTuple):
    """One task's model as it was stored and, by language, the part of it that judges that language."""

    model: Model
    servings: Mapping[str, Serving]

    @property
    def first(self) -> Serving:
        return next(iter(self.servings.values()))

    def of(self, language: str) -> Serving | None:
        """None if the task does not judge that language."""
        other = self.servings.get(ANY_OTHER)
        return self.servings.get(language) or (other and other._replace(language=language))


def read_batch(
    texts: Sequence[str],
    hints: Sequence[str | None],
    sorter: Sorter,
    served: Sequence[Served],
    judge: Judge,
    lanes: Lanes,
    everything: bool = False,
) -> list[Reading]:
    """A text's language is looked for only if some task may judge it. The rest go by their `hints`."""
    first_stages = {
        id(each.model.first_stage): each.model.admits
        for task in served
        for each in task.servings.values()
        if not each.task.keywords
    }.values()

    def language_at(at: int) -> str | None:
        text = texts[at]
        if everything or (first_stages and any(admits(text) for admits in first_stages)):
            return sorter.language(text, hints[at])
        return sorter.sort(text, hints[at])

    @cache
    def servings_of(language: str) -> list[Serving]:
        covering = filter(None, (task.of(language) for task in served))
        return [each._replace(everything=everything) for each in covering]

    def judge_part(part: tuple[str, Sequence[int]]) -> list[tuple[int, Reading]]:
        language, own = part
        judged = judge([texts[at] for at in own], servings_of(language), language)
        return [(at, Reading(results, language)) for at, results in zip(own, judged, strict=True)]

    readings, places = [], defaultdict(list)
    for at, found in enumerate(isolating(lambda part: list(map(language_at, part)), range(len(texts)))):
        if isinstance(found, Exception):
            readings.append(Reading([task.first.blank(type(found).__name__) for task in served]))
            continue
        language = found or hints[at]
        readings.append(Reading([], language, bool(language and not servings_of(language))))
        if found and servings_of(found):
            places[found].append(at)
    parts = [(language, part) for language, own in places.items() for part in lanes.split(own)]
    for judged in lanes.map(judge_part, parts):
        for at, reading in judged:
            readings[at] = reading
    return readings
