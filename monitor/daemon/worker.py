"""One worker's features, put together, and the jobs that take more than one of them."""

import asyncio
from collections.abc import Sequence

from monitor.delivery.signal_files import SignalFiles
from monitor.detector import Detector
from monitor.errors import NotYet
from monitor.failures import outlived
from monitor.kafka.dead_letters import count_letters
from monitor.kafka.follower import Follower
from monitor.kafka.records import Bus, Record, Rejected
from monitor.kafka.topics import DEAD_LETTERS, alert_topic
from monitor.misses.sampling import Sampling
from monitor.misses.stored import StoredSurveys
from monitor.posts.post import Unreadable
from monitor.privacy.authors import Authors
from monitor.privacy.eraser import Eraser
from monitor.privacy.letters import dead_letter
from monitor.privacy.screening import Screen
from monitor.reporting.daily import Daily
from monitor.retraining.candidates import Candidates
from monitor.retraining.learner import Learner
from monitor.retraining.schedule import Schedule
from monitor.retraining.stores import Stores
from monitor.settings import Settings
from monitor.signals.counting import Counting
from monitor.signals.search import SignalSearch
from monitor.store.grouping import Grouper
from monitor.store.repeats import Repeats
from monitor.store.state import State


class Worker:
    """`replaying` says that it reads a file with no broker, and so has an end and a person waiting for it."""

    def __init__(
        self, settings: Settings, detector: Detector, bus: Bus, signal_files: SignalFiles, *, replaying: bool
    ) -> None:
        tasks = detector.tasks
        self.settings = settings
        self.detector = detector
        self.bus = bus
        self.replaying = replaying
        self.alert_topics = [alert_topic(task) for task in tasks]
        self.state = state = State(settings.state, patient=not replaying)
        self.repeats = Repeats(state, replaying=replaying)
        self.grouper = Grouper(state)

        self.authors = Authors(settings)
        self.eraser = Eraser(settings, state, bus)
        self.screen = Screen(settings, tasks, state, self.authors, self.eraser)

        self.counting = Counting(settings, detector, state, self.authors)
        self.signals = SignalSearch(settings, tasks, state, bus, replaying=replaying)
        self.signal_files = signal_files

        self.candidates = Candidates(settings, tasks, state, self.authors)
        self.stores = Stores(settings, tasks, state, self.authors)
        self.learner = Learner(self.stores, detector)
        self.schedule = Schedule(self.learner, bus)

        self.sampling = Sampling(settings, detector, state, self.authors, bus)
        self.surveys = StoredSurveys(settings, state)

        self.daily = Daily(settings, list(tasks.values()), state)
        self.followers: list[Follower] = []

    async def take_labels(self, records: Sequence[Record]) -> None:
        """What is of no use is set aside. A label that waits for its task keeps its text to its own topic."""
        refused = await self.stores.labels.receive(records)
        kept = [(why, None if isinstance(why, NotYet) else record.value) for record, why in refused]
        await self.set_aside(
            [Unreadable("bad_field", str(why), "the labels topic", raw or b"") for why, raw in kept]
        )
        for _, why in refused:
            if isinstance(why, NotYet):
                raise why

    async def set_aside(self, letters: Sequence[Unreadable]) -> None:
        with outlived("broker", Rejected):
            await self.bus.publish(
                [dead_letter(each, self.settings.privacy, self.authors) for each in letters]
            )
        count_letters(letters)

    async def take_candidates(self, records: Sequence[Record]) -> None:
        await self.stores.pool.receive(records)
        await self.surveys.receive(records)

    async def take_models(self, records: Sequence[Record]) -> None:
        await asyncio.to_thread(self.stores.versions.receive, records)

    async def swap_models(self) -> None:
        """Apart from taking them, as loading may be slow, and a command may change the folder too."""
        await asyncio.to_thread(self.learner.serving.update)

    async def keep(self, records: Sequence[Record]) -> None:
        """Stores any worker's alerts, or, without a broker to hold them, dead letters."""
        if records[0].topic == DEAD_LETTERS:
            await self.eraser.admit_letters(records)
            return
        if self.settings.broker:
            await self.repeats.learn(record.key for record in records)
        await self.eraser.admit_alerts(records)

    async def raise_signals(self) -> None:
        await self.bus.publish(self.counting.tallies())
        await self.signals.search_if_due()

    async def send_reports(self) -> None:
        """Only from a state that has all that the other workers have published."""
        if self.bus.is_leader() and all(follower.caught_up.is_set() for follower in self.followers):
            await asyncio.to_thread(self.daily.send_due)

    async def measure(self) -> None:
        await self.signals.measure()
        await asyncio.to_thread(self.schedule.measure)

    async def expire(self) -> None:
        await self.eraser.expire()
        await self.signals.expire()

    async def finish(self) -> None:
        """After the last batch, at a file's end or on a signal."""
        await self.bus.publish(self.counting.tallies())
        if not self.settings.broker:
            await self.eraser.expire()
            await self.signals.finish()
        await self.eraser.flush()
