"""Privacy's objects on a state folder, fed one batch at a time by the scripted detector."""

import asyncio

from monitor.detection.alert import make_alert
from monitor.detection.result import Judged
from monitor.kafka.records import alert_record
from monitor.posts.post import Deletion, Post, Unreadable
from monitor.privacy.authors import Authors
from monitor.privacy.eraser import Eraser
from monitor.privacy.letters import dead_letter
from monitor.privacy.screening import Screen
from monitor.settings import load_settings
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State
from tests.bus import Bus
from tests.daemon.scripted import ScriptedDetector


class Privacy(Bus):
    """`seen` has the keyword posts that passed the screen."""

    def __init__(self, folder, **settings):
        super().__init__()
        self.settings = settings = load_settings(state=folder, **settings)
        self.state, self.authors, self.detector = State(folder), Authors(settings), ScriptedDetector()
        self.eraser = Eraser(settings, self.state, self)
        self.screen = Screen(settings, self.detector.tasks, self.state, self.authors, self.eraser)
        self.routes = {"alerts.phm": self.eraser.admit_alerts, "dead-letters": self.eraser.admit_letters}
        self.alerts, self.seen = StoredAlerts(self.state), []
        asyncio.run(self.eraser.expire())

    def feed(self, *messages):
        asyncio.run(self.handle(messages))

    async def handle(self, messages):
        posts, deletions, letters = (
            [each for each in messages if isinstance(each, kind)] for kind in (Post, Deletion, Unreadable)
        )
        judged = list(map(Judged, posts, self.detector.detect([post.text for post in posts])))
        screened = await self.screen(judged, deletions)
        self.seen += [post for post, results in screened.posts if results]
        await self.publish([removal.record() for removal in screened.removals])
        await self.publish(
            [alert_record(make_alert(*report), report[0].author) for report in screened.reports]
        )
        await self.publish([dead_letter(each, self.settings.privacy, self.authors) for each in letters])
        await self.eraser.flush()
        return screened.posts

    def texts(self):
        return [stored.alert["post"]["text"] for stored in self.alerts.latest()[::-1]]

    def disk(self):
        return b"".join(path.read_bytes() for path in self.settings.state.glob("state.sqlite*"))
