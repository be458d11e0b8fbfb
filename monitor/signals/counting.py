"""From judged posts to tallies, on every worker."""

import time
from collections import Counter
from collections.abc import Sequence

import structlog

from monitor.detection.model import Model
from monitor.detection.result import Judged, Result
from monitor.detector import Detector
from monitor.kafka.records import Record
from monitor.posts.pace import USUAL_SIZE
from monitor.posts.post import Post
from monitor.privacy.aggregate import is_aggregate
from monitor.privacy.authors import Authors
from monitor.settings import Settings
from monitor.signals import reading
from monitor.signals.clock import REASONS, Clock, disorder_seconds
from monitor.signals.metrics import COUNTED, UNCOUNTED
from monitor.signals.tally import Spot, Timed, Verdict, tally
from monitor.signals.terms import HARMS, Terms
from monitor.store.state import State

log = structlog.get_logger()

_POSTS_A_TALLY = 5000
# Half of Kafka's default limit.
_TALLY_BYTES = 500_000
# A post that scores this much and is no report is of the kind that the model sometimes mistakes for one.
DOUBTFUL = 0.05


class Counting:
    """A batch's reports are published before it is acknowledged. Other posts wait for the next tally.

    A crash can so lose a second of traffic, but no report.
    """

    def __init__(self, settings: Settings, detector: Detector, state: State, authors: Authors) -> None:
        self._settings = settings
        self._detector = detector
        self._authors = authors
        self._clock = Clock(settings.signals, (reading.newest_minute(state.query) or 0) * 60)
        self._terms = Terms(detector.tasks)
        self._waiting: list[Timed] = []
        self._warned: set[str] = set()
        for reason in REASONS:
            UNCOUNTED.labels(reason)

    def count(self, posts: Sequence[Judged]) -> list[Record]:
        """The tallies to publish with this batch."""
        own = [each for each in posts if not (each.post.repost or each.post.text.startswith("RT @"))]
        times = self._stamp([post for post, _ in own])
        timed = [
            Timed(at, post, self._verdicts(post, results) if results else ())
            for at, (post, results) in zip(times, own, strict=True)
            if at is not None
        ]
        COUNTED.inc(len(timed))
        self._waiting += timed
        reported = any(verdict.counts for each in timed for verdict in each.verdicts)
        return self.tallies() if reported or len(self._waiting) >= _POSTS_A_TALLY else []

    def tallies(self) -> list[Record]:
        """Of all the posts that are waiting."""
        settings = self._settings
        models = {task: self._edition(model) for task, model in self._detector.models.items()}
        posts, self._waiting = self._waiting, []
        parts = (posts[start : start + _POSTS_A_TALLY] for start in range(0, len(posts), _POSTS_A_TALLY))
        key, disorder = self._authors.hash("signals").encode(), disorder_seconds(settings.signals)

        def fitting(part: list[Timed]) -> list[Record]:
            record, half = tally(part, models, key, disorder).record(), len(part) // 2
            if half and len(record.value or b"") > _TALLY_BYTES:
                return fitting(part[:half]) + fitting(part[half:])
            return [record]

        return [record for part in parts for record in fitting(part)]

    def _stamp(self, posts: Sequence[Post]) -> list[float | None]:
        """In steps, or the first posts of a large batch from a slow stream would seem far behind it."""
        times: list[float | None] = []
        for start in range(0, len(posts), USUAL_SIZE):
            stamped, left_out = self._clock.stamp(posts[start : start + USUAL_SIZE], time.time())
            times += stamped
            self._report(left_out)
        return times

    def _edition(self, model: Model) -> str:
        """Differs whenever the same posts would be counted otherwise, which must not pass for a rise."""
        settings, task = self._settings, model.task
        edition = f"{model.name} {settings.thresholds.get(task)} {settings.target_precision.get(task)}"
        if task in settings.target_recall:
            edition += f" {settings.target_recall[task]}"
        if model.encoder and not model.version:  # Every release calls its starter version 0.
            edition += f" {model.encoder.identity}"
        if self._terms.has_hazards(task):  # Release 1.0 counted their casualty reports alone.
            edition += " located"
        return edition + (" fast" if model.teacher and settings.fast else "")

    def _verdicts(self, post: Post, results: list[Result]) -> list[Verdict]:
        found = (self._verdict(post, result) for result in results)
        return [verdict for verdict in found if verdict.terms]

    def _verdict(self, post: Post, result: Result) -> Verdict:
        """A hazard counts where a post puts it, even with no casualty. A profile does not place it."""
        task, place = result.task, result.place
        terms = self._terms.of(task, post.text, ((at.concept, at.term) for at in result.evidence))
        aggregate = is_aggregate(self._detector.tasks[task], post, self._settings)
        verdict = Verdict(task, terms, result.positive, aggregate, alerted=result.positive and not aggregate)
        if self._terms.has_hazards(task):
            if not place or place.origin == "profile":
                return verdict
            spot = None if aggregate else Spot(place.name, place.lat, place.lon, place.level == "town")
            counts = result.positive or not HARMS.issuperset(terms)
            return verdict._replace(counts=counts, place=place.region or place.country, spot=spot)
        if not result.positive:
            return verdict._replace(doubtful=result.score >= DOUBTFUL)
        verdict = verdict._replace(place=place.region or place.country if place else "")
        if self._detector.tasks[task].starter == "intake":  # It reports taking a drug, and not being harmed.
            return verdict
        blamed = {(fact.drug, fact.term) for fact in result.facts if fact.drug and fact.term}
        return verdict._replace(pairs=sorted(pair for pair in blamed if pair[0] in terms))

    def _report(self, left_out: Counter[str]) -> None:
        for reason, count in left_out.items():
            UNCOUNTED.labels(reason).inc(count)
            if reason not in self._warned:
                self._warned.add(reason)
                log.info(
                    "some posts do not count towards signals; see docs/explanation/signals.md", reason=reason
                )
