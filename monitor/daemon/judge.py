"""The detector as the pipeline uses it: by language, off the event loop, in parts, and with second tries."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from monitor import metrics
from monitor.detection.parts import in_parts
from monitor.detection.placing import Placer
from monitor.detection.result import Judged, Result
from monitor.detector import Detector
from monitor.failures import outlived
from monitor.posts.languages import language_of
from monitor.posts.post import Post

_ENCODER_RETRY_SECONDS = (0.2, 1, 3)


@dataclass
class Judgement:
    """`posts` has every post in a covered language, and every edit. The numbers are of posts.

    The posts have lost their coordinates and their authors' profiles, so that no later step can keep those.
    """

    posts: list[Judged] = field(default_factory=list)
    encoded: int = 0
    other_language: int = 0


class Judge:
    def __init__(self, detector: Detector, placer: Placer, on_progress: Callable[[], None]) -> None:
        self._detector = detector
        self._placer = placer
        self._on_progress = on_progress
        self._encoder = ThreadPoolExecutor(1, "encoder")

    async def __call__(self, posts: Sequence[Post]) -> Judgement:
        """Raises the error of an encoder that keeps failing: then it is not the posts that are at fault."""
        tasks = {lang: self._tasks_covering(lang) for lang in {post.lang for post in posts}}
        covered = [post for post in posts if tasks[post.lang]]
        judgement = Judgement(other_language=len(posts) - len(covered))
        found = iter(await self._detect([post.text for post in covered]))
        # An edit into another language is not judged, but still takes the place of its original.
        for post in (post for post in posts if tasks[post.lang] or post.edit):
            results = next(found) if tasks[post.lang] else []
            if results:
                judgement.encoded += 1
                results = [each for each in results if each.task in tasks[post.lang]]
                for result in results:
                    if not result.error:
                        metrics.SCORE.labels(result.task).observe(result.score)
                with outlived("places"):
                    results = self._placer.by_post(post, results)
                results = self._placer.watched(results)
            judgement.posts.append(Judged(post.unplaced(), results))
        metrics.POSTS_SKIPPED.labels("language").inc(judgement.other_language)
        metrics.POSTS_SKIPPED.labels("no_keyword").inc(len(covered) - judgement.encoded)
        metrics.POSTS_ENCODED.inc(judgement.encoded)
        return judgement

    def _tasks_covering(self, tag: str | None) -> set[str]:
        language = language_of(tag)
        return {
            name
            for name, task in self._detector.tasks.items()
            if not language or not task.languages or language in task.languages
        }

    async def _detect(self, texts: list[str]) -> list[list[Result]]:
        """In parts, so that a batch of very long posts shows progress and is not taken for a stall."""
        results: list[list[Result]] = []
        for part in in_parts(texts):
            results += await self._detect_part(part)
            self._on_progress()
        return results

    async def _detect_part(self, texts: list[str]) -> list[list[Result]]:
        loop = asyncio.get_running_loop()
        for pause in _ENCODER_RETRY_SECONDS:
            with outlived("encoder"):
                return await loop.run_in_executor(self._encoder, self._detector.detect, texts)
            await asyncio.sleep(pause)
        return await loop.run_in_executor(self._encoder, self._detector.detect, texts)
