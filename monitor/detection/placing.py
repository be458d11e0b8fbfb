"""Where a post's results are placed, by its text and by what else the post tells of where it was written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from monitor.concepts.lexicon import load_lexicon
from monitor.detection.result import Result
from monitor.detection.task import Task
from monitor.facts.fact import Fact
from monitor.facts.places import Locator
from monitor.posts.post import Post
from monitor.settings.places import PlaceSettings


def resolved(locator: Locator, post: Post, facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts, with each name of a place resolved as this post means it."""
    places = iter(locator.resolve(post, [(each.start, each.end) for each in facts if each.kind == "place"]))
    return tuple(replace(each, place=next(places)) if each.kind == "place" else each for each in facts)


def _names_a_place(result: Result) -> bool:
    return any(fact.kind == "place" for fact in result.facts)


class Placer:
    """Raises UserError if a watched area is unknown."""

    def __init__(self, settings: PlaceSettings, tasks: Mapping[str, Task]) -> None:
        self._locator = Locator(settings)
        self._tasks = tasks
        hazards = set(load_lexicon("hazards"))
        self._of_hazards = {
            name for name, task in tasks.items() if any(hazards <= set(own) for own in task.keywords.values())
        }

    def has_facts(self, result: Result) -> bool:
        return result.positive or (result.task in self._of_hazards and not result.error)

    def by_text(self, text: str, results: Sequence[Result]) -> list[Result]:
        return [
            self._placed(Post("", text, lang=result.language), result) if _names_a_place(result) else result
            for result in results
        ]

    def by_post(self, post: Post, results: list[Result]) -> list[Result]:
        """Results that were placed by their text, placed anew if the post has coordinates or a profile."""
        if not results or post == post.unplaced():
            return results
        return [self._placed(replace(post, lang=result.language or post.lang), result) for result in results]

    def watched(self, results: Sequence[Result]) -> list[Result]:
        """Less those whose place the setting `places.keep` rules out."""
        return [each for each in results if not self.has_facts(each) or self._locator.keeps(each.place)]

    def _placed(self, post: Post, result: Result) -> Result:
        if not self.has_facts(result):
            return result
        facts = resolved(self._locator, post, result.facts)
        named = [each for each in facts if each.kind == "place"]
        spans, places = [(each.start, each.end) for each in named], [each.place for each in named]
        place = self._locator.choose(post, spans, places, disaster=not self._tasks[result.task].health)
        return replace(result, facts=facts, place=place)
