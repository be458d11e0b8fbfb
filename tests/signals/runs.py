"""Posts through the screen, the counts and the search, with a scripted detector."""

import asyncio
import re
from dataclasses import replace

from monitor.detection.result import Evidence, Result
from monitor.detection.task import load_task
from monitor.facts.fact import Fact
from monitor.facts.places import area
from monitor.privacy.screening import Screen
from monitor.signals.atlas import Atlas
from monitor.signals.counting import Counting
from monitor.signals.reactions import Reactions
from monitor.signals.search import SignalSearch
from monitor.signals.trends import Trends
from tests.daemon.scripted import ScriptedDetector
from tests.privacy.screened import Privacy


class Knowing(ScriptedDetector):
    """Also knows "earthquake" with "3 dead", "DRUG gave me REACTION", and a place as "@US-CO" or "~US-CO".

    A place after `~` is that of a profile.
    """

    def __init__(self):
        super().__init__()
        self.tasks |= {name: load_task(name) for name in ("crisis", "adr", "intake")}
        self.models |= dict.fromkeys(("crisis", "adr", "intake"), self.models["phm"])

    def detect(self, texts):
        return [
            [_placed(result, text) for result in (*results, *_others(text))]
            for text, results in zip(texts, super().detect(texts), strict=True)
        ]


def _others(text):
    def result(task, concept, term, positive, facts):
        evidence = (Evidence(concept, term, 0, len(term), 0.9, term),)
        return Result(task, "any", 0.9 * positive, positive, f"{task}-0", evidence, facts=tuple(facts))

    if "earthquake" in text:
        tolls = [
            Fact("toll", n, 0, 1, count=int(n), of=of) for n, of in re.findall(r"(\d+) (dead|injured)", text)
        ]
        yield result("crisis", "hazard", "earthquake", bool(tolls), tolls)
    if said := re.match(r"(.+) gave me (\w+)", text):
        blame = Fact("reaction", said[2], 0, 1, term=said[2], drug=said[1])
        yield from (result(task, "drug", said[1], True, [blame]) for task in ("adr", "intake"))


def _placed(result, text):
    if named := re.search(r"([@~])([A-Z-]+)", text):
        return replace(result, place=replace(area(named[2]), origin="text" if named[1] == "@" else "profile"))
    return result


class Runs(Privacy):
    """Runs over screened posts, each as after a restart, on one state folder."""

    def __init__(self, folder, **signals):
        super().__init__(folder, signals={"stream": "replay"} | signals)
        self.detector = Knowing()
        self.screen = Screen(self.settings, self.detector.tasks, self.state, self.authors, self.eraser)
        self.routes |= {f"alerts.{task}": self.eraser.admit_alerts for task in self.detector.tasks}
        self.trends, self.atlas, self.reactions = (
            view(self.state, self.settings.signals) for view in (Trends, Atlas, Reactions)
        )

    def __call__(self, messages, *, size=100, model="phm-0", leader=True, finish=True):
        """The signals raised."""
        before = len(self.published("signals"))
        self.leader, self.detector.models["phm"].name = leader, model
        counting = Counting(self.settings, self.detector, self.state, self.authors)
        search = SignalSearch(self.settings, ["phm"], self.state, self, replaying=True)
        self.routes |= {"counts": search.receive, "signals": search.receive}

        async def run():
            for start in range(0, len(messages), size):
                tallies = counting.count(await self.handle(messages[start : start + size]))
                await self.publish(tallies + counting.tallies())
                await search.search_if_due()
            if finish:
                await search.finish()

        asyncio.run(run())
        return self.published("signals")[before:]

    def counts(self, days=8):
        return [point["count"] for point in self.trends.trend("phm", "flu", days)["points"]]
