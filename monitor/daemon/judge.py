"""The detector as the pipeline uses it: off the event loop, in parts, and with second tries."""

import asyncio
import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from monitor import metrics
from monitor.detection.parts import PART_CHARACTERS, in_parts
from monitor.detection.placing import Placer
from monitor.detection.result import Judged, Reading
from monitor.detection.skipped import Skipped
from monitor.detector import Detector
from monitor.failures import outlived
from monitor.posts.batch import Batch
from monitor.posts.pace import USUAL_SIZE
from monitor.posts.post import Post

_ENCODER_RETRY_SECONDS = (0.2, 1, 3)


@dataclass
class Judgement:
    """`posts` has every post in a covered language, and every edit. The numbers are of posts.

    The posts have lost their coordinates and their authors' profiles, so that no later step can keep those.
    One that was judged is marked with the language that it was found to be in.
    """

    posts: list[Judged] = field(default_factory=list)
    encoded: int = 0
    other_language: int = 0


class Judge:
    """In a backlog it begins on the following batch too, so the encoder has work while this one is published.

    Reading ahead changes nothing outside, so a batch that never gets its turn leaves no trace.
    """

    def __init__(self, detector: Detector, placer: Placer, on_progress: Callable[[], None]) -> None:
        self._detector = detector
        self._placer = placer
        self._on_progress = on_progress
        self._encoder = ThreadPoolExecutor(2, "encoder")
        self._ahead: tuple[Batch, asyncio.Task[list[Reading]]] | None = None
        self.skipped = Skipped(detector.tasks.values())

    async def __call__(self, batch: Batch) -> Judgement:
        """Raises the error of an encoder that keeps failing: then it is not the posts that are at fault."""
        posts, reading = batch.only(Post), self._begin(batch)
        if following := batch.following():
            self._ahead = following, self._begin(following)
        readings = await reading
        self.skipped.add(readings)
        judgement = Judgement(other_language=sum(each.skipped for each in readings))
        for post, (results, language, skipped) in zip(posts, readings, strict=True):
            if results:
                judgement.encoded += 1
                post = replace(post, lang=language)
                for result in results:
                    if not result.error:
                        metrics.SCORE.labels(result.task).observe(result.score)
                with outlived("places"):
                    results = self._placer.by_post(post, results)
                results = self._placer.watched(results)
            # An edit into another language is not judged, but still takes the place of its original.
            if not skipped or post.edit:
                judgement.posts.append(Judged(post.unplaced(), results))
        metrics.POSTS_SKIPPED.labels("language").inc(judgement.other_language)
        metrics.POSTS_SKIPPED.labels("no_keyword").inc(
            len(posts) - judgement.other_language - judgement.encoded
        )
        metrics.POSTS_ENCODED.inc(judgement.encoded)
        return judgement

    def _begin(self, batch: Batch) -> asyncio.Task[list[Reading]]:
        """The reading that was begun ahead of its turn, unless a rebalance has dropped that batch."""
        ahead, self._ahead = self._ahead, None
        if ahead and ahead[0] is batch:
            return ahead[1]
        if ahead:
            ahead[1].cancel()
        return asyncio.create_task(self._read(batch.only(Post)))

    async def _read(self, posts: Sequence[Post]) -> list[Reading]:
        """In parts, so that a batch of very long posts shows progress and is not taken for a stall.

        A batch grows past the usual size only while posts are cheap, and its parts grow with it.
        """
        readings: list[Reading] = []
        characters = PART_CHARACTERS * math.ceil(len(posts) / USUAL_SIZE)
        for texts in in_parts((post.text for post in posts), characters):
            tags = [post.lang for post in posts[len(readings) : len(readings) + len(texts)]]
            readings += await self._read_part(partial(self._detector.read, texts, tags))
            self._on_progress()
        return readings

    async def _read_part(self, read: Callable[[], list[Reading]]) -> list[Reading]:
        loop = asyncio.get_running_loop()
        for pause in _ENCODER_RETRY_SECONDS:
            with outlived("encoder"):
                return await loop.run_in_executor(self._encoder, read)
            await asyncio.sleep(pause)
        return await loop.run_in_executor(self._encoder, read)
