"""A state folder with twelve days of model-written posts, whose results are given by hand."""

import asyncio
import itertools
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from monitor.detection.result import Evidence, Result
from monitor.detection.task import load_tasks
from monitor.facts.fact import Fact
from monitor.facts.places import Place, area
from monitor.posts.post import Post
from monitor.privacy.screening import Screen
from monitor.signals.counting import Counting
from monitor.signals.search import SignalSearch
from tests.privacy.screened import Privacy

DAY, HOUR = 86_400, 3600
START = datetime(2025, 3, 3, tzinfo=UTC)
# Friday 14 March 2025. Flu rises in Colorado, an earthquake strikes Napa, and the stream is down at night.
LAST = 11
NAPA = Place("Napa", "US", "US-CA", 38.3, -122.29)
HEADLINE = "Strong earthquake strikes Napa Valley, at least {} dead as rescuers search collapsed buildings"
HOSTILE = '<script>alert(1)</script> \u202e Warfarin put my dad in hospital "&amp;'

_CONCEPTS = {"phm": "disease", "crisis": "hazard", "adr": "drug", "symptoms": "symptom"}


class World(Privacy):
    def __init__(self, folder, **settings):
        super().__init__(folder, signals={"stream": "replay"}, **settings)
        self.tasks, self.posts, self._results = load_tasks(list(_CONCEPTS)), [], {}
        named, model = {task.name: task for task in self.tasks}, vars(self.detector.models["phm"])
        self.detector.tasks = named
        self.detector.models = {name: SimpleNamespace(**model | {"task": name}) for name in named}
        self.detector.detect = lambda texts: [self._results.get(text, []) for text in texts]
        self.screen = Screen(self.settings, named, self.state, self.authors, self.eraser)
        self.routes |= {f"alerts.{name}": self.eraser.admit_alerts for name in named}
        self._numbers, self._draw = itertools.count(), random.Random(0)

    def post(self, day, text, task=None, term=None, place=None, url=None, **more):
        number = str(next(self._numbers))
        self.posts.append(
            Post(number, text, START + timedelta(day), f"author{number}", source="test", url=url)
        )
        if task:
            evidence = (Evidence(_CONCEPTS[task], term, 0, 1, 0.9, term),)
            place = place and replace(area(place) if isinstance(place, str) else place, origin="text")
            self._results[text] = [Result(task, "yes", 0.9, True, f"{task}-0", evidence, place=place, **more)]

    def reports(self, day, count, task, term, place=None, reaction=None):
        facts = (Fact("reaction", reaction, 0, 1, term=reaction, drug=term),) if reaction else ()
        for step in range(count):
            text = f"{term} {reaction or 'again'} {self._draw.getrandbits(40)}"
            self.post(
                day + 0.25 + 0.75 * (step + self._draw.random()) / count, text, task, term, place, facts=facts
            )

    def tell_the_usual_story(self):
        for day in range(LAST + 1):
            for step in range(288):
                if not (day == LAST and 12 <= step < 60):
                    self.post(day + step / 288, "What a sunset")
            self.reports(day, 40 if day == LAST else 6, "phm", "flu", "US-CO")
            self.reports(day, 6, "phm", "flu", "US-TX")
            self.reports(day, 3, "phm", "measles", "US-VT")
            self.reports(day, 1, "adr", "sertraline", reaction="tremor")
            self.reports(day, 3, "adr", "ibuprofen", reaction="nausea")
        for copy in range(200):
            toll = Fact("toll", "", 0, 0, count=(dead := 3 if copy < 150 else 12), of="dead")
            self.post(
                LAST + 0.5 + copy / 1000, HEADLINE.format(dead), "crisis", "earthquake", NAPA, facts=(toll,)
            )
        for second in range(0, 90, 3):
            self.post(LAST + 0.49 + second / DAY, f"Hurt, quake {second}", "crisis", "earthquake", NAPA)
        self.post(LAST - 1.5, HOSTILE, "adr", "warfarin", serious=True, url="https://example.org/1?a=1&b=2")
        self.post(LAST + 0.4, "My son is in intensive care with sepsis", "phm", "sepsis", "FR", serious=True)
        self.post(LAST + 0.9999, "Good night")
        return self

    def run(self):
        counting = Counting(self.settings, self.detector, self.state, self.authors)
        search = SignalSearch(self.settings, list(self.detector.tasks), self.state, self, replaying=True)
        self.routes |= {"counts": search.receive, "signals": search.receive}

        async def run():
            tallies = counting.count(await self.handle(sorted(self.posts, key=lambda post: post.created_at)))
            await self.publish(tallies + counting.tallies())
            await search.finish()

        asyncio.run(run())
        return self
