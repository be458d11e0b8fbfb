"""A made-up stream to try the product on: two weeks of model-written posts, with three signals in them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from importlib.resources import files
from itertools import cycle, repeat
from typing import Any

import msgspec

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.language_folders import language_folder
from monitor.posts.post import Post
from monitor.signals.history import DAY

_DAYS = 14
_HOUR = 3600
# Posts a day: those with no keyword, and for some tasks and terms, the reports and the other mentions.
_CHATTER = 500
_STEADY = {
    ("phm", "flu"): (10, 8),
    ("phm", "other"): (14, 12),
    ("crisis", "earthquake"): (0, 2),
    ("crisis", "other"): (3, 4),
    ("adr", "other"): (7, 3),
    ("intake", "other"): (5, 3),
}
# What the authors' profiles say. Some say nothing.
_HOMES = (
    "Denver, CO",
    "Austin, TX",
    "Chicago, IL",
    "Seattle, WA",
    "Boston, MA",
    "Los Angeles, CA",
    "Toronto, Canada",
    "London, UK",
    "Glasgow, Scotland",
    "Dublin, Ireland",
    "Sydney, Australia",
    "Nairobi, Kenya",
    "Mumbai, India",
    *repeat(None, 5),
)
# Further reports of flu in Denver, by days before today.
_FLU_RISE = {2: 12, 1: 24, 0: 36}
# Where the earthquake is felt, and the news of it by the minutes since.
_RENO = {"lat": 39.53, "lon": -119.81}
_FELT = ("Earthquake!", "Was that an earthquake?", "Huge earthquake just now", "That quake woke everyone")
_NEWS = {
    3: "Several people are injured after an earthquake in Reno, Nevada",
    6: "My neighbour was injured in the earthquake and we are waiting for an ambulance here in Reno",
    9: "Police in Reno say 2 dead and 15 injured in the earthquake",
    14: "Earthquake brings down a car park in Reno, 3 people missing",
    22: "Reno earthquake: the toll rises to 4 dead and 31 injured, hospital says",
}
# A side effect that the medicine's leaflet names, one report a day.
_COUGHS = (
    "Lisinopril gave me a cough that will not quit",
    "Three weeks on lisinopril and this dry cough is driving me up the wall",
    "my dad has had a nonstop cough ever since they put him on lisinopril",
    "Had to stop lisinopril, it made me cough all night",
    "The lisinopril cough is real. I sound like an old engine",
    "Doctor says my cough is from the lisinopril so we are trying something else",
    "Started lisinopril in March and I have been coughing since",
    "lisinopril is making me cough so much that I had to leave a meeting",
    "Mum's new lisinopril tablets have given her a terrible cough",
    "Thanks for the tickly cough, lisinopril",
    "I cannot sleep because of this cough from lisinopril",
    "Got a hacking cough from my lisinopril, calling the clinic tomorrow",
)


def demo_posts(now: float) -> list[Post]:
    """The posts up to the Unix time `now`, in order. Each has another author.

    Flu rises in Denver over the last three days, an earthquake strikes Reno half an hour before the end, and
    reports of a cough from lisinopril add up. The stream is down for a part of the day a week ago.
    """
    chance = random.Random(0)
    texts, homes = _texts(chance), cycle(_HOMES)
    today = now - now % DAY
    posts: list[tuple[float, Post]] = []

    def spread(pool: Iterator[str], count: int, start: float, seconds: float, **where: Any) -> None:
        for step in range(count):
            place = where or {"location": next(homes)}
            post = Post("", next(pool), lang="en", source="model-written", **place)
            posts.append((start + seconds * (step + chance.random()) / count, post))

    for ago in range(_DAYS, -1, -1):
        start = today - ago * DAY
        spread(texts["sample", "none", False], _CHATTER, start, DAY)
        spread(texts["phm", "flu", True], _FLU_RISE.get(ago, 0), start, DAY, location="Denver, CO")
        for (task, term), (reports, others) in _STEADY.items():
            spread(texts[task, term, True], round(reports * chance.uniform(0.7, 1.3)), start, DAY)
            spread(texts[task, term, False], others, start, DAY)
    spread(iter(_COUGHS), len(_COUGHS), today - len(_COUGHS) * DAY, len(_COUGHS) * DAY)
    quake = now - _HOUR / 2
    spread(cycle(_FELT), 40, quake, 240, **_RENO)
    spread(cycle(_FELT), 20, quake + 240, 1500, **_RENO)
    for minutes, text in _NEWS.items():
        spread(repeat(text), 1, quake + 60 * minutes, 1)

    down = today - 7 * DAY + 5 * _HOUR
    kept = [(at, post) for at, post in posts if at <= now and not down <= at < down + 14 * _HOUR]
    return [
        replace(post, id=f"demo-{n}", author=f"demo{n}", created_at=datetime.fromtimestamp(int(at), UTC))
        for n, (at, post) in enumerate(sorted(kept, key=lambda each: each[0]))
    ]


def _texts(chance: random.Random) -> dict[tuple[str, str, bool], Iterator[str]]:
    """Endless supplies of the shipped texts, by task, by term, and by whether they are reports."""
    finder = KeywordFinder({name: load_lexicon(name) for name in BUILT_IN})
    data = files("monitor") / "data"
    paths = {task: language_folder() / "examples" / f"{task}.jsonl" for task, _ in _STEADY}
    pools = defaultdict(list)
    for task, path in (paths | {"sample": data / "sample.jsonl"}).items():
        for row in msgspec.json.Decoder().decode_lines(path.read_bytes()):
            terms = [mention.term or "" for mention in finder.find(row["text"])]
            term = "none" if not terms else terms[0] if terms[0] in ("flu", "earthquake") else "other"
            pools[task, term, row.get("label", "none") != "none"].append(row["text"])
    return {key: cycle(chance.sample(pool, len(pool))) for key, pool in pools.items()}
