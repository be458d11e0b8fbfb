"""A made-up stream to try the product on: two weeks of model-written posts, with two outbreaks in them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.resources import files
from itertools import cycle

import msgspec

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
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
    ("adr", "other"): (5, 5),
    ("intake", "other"): (5, 3),
}
# Further reports of flu, by days before today.
_FLU_RISE = {3: 3, 2: 14, 1: 32, 0: 45}


def demo_posts(now: float) -> list[Post]:
    """The posts up to the Unix time `now`, in order. Each has another author.

    Flu rises over the last three days, an earthquake strikes half an hour before the end, and the stream is
    down for a part of the day a week ago.
    """
    chance = random.Random(0)
    texts = _texts(chance)
    today = now - now % DAY
    timed: list[tuple[float, str]] = []

    def spread(pool: Iterator[str], count: int, start: float, seconds: float) -> None:
        timed.extend(
            (start + seconds * (step + chance.random()) / count, next(pool)) for step in range(count)
        )

    for ago in range(_DAYS, -1, -1):
        start = today - ago * DAY
        spread(texts["sample", "none", False], _CHATTER, start, DAY)
        spread(texts["phm", "flu", True], _FLU_RISE.get(ago, 0), start, DAY)
        for (task, term), (reports, others) in _STEADY.items():
            spread(texts[task, term, True], round(reports * chance.uniform(0.7, 1.3)), start, DAY)
            spread(texts[task, term, False], others, start, DAY)
    quake = now - _HOUR / 2
    for positive in (True, False):
        spread(texts["crisis", "earthquake", positive], 25, quake, 240)
        spread(texts["crisis", "earthquake", positive], 20, quake + 240, 1500)

    down = today - 7 * DAY + 5 * _HOUR
    kept = sorted((int(at), text) for at, text in timed if at <= now and not down <= at < down + 14 * _HOUR)
    return [
        Post(f"demo-{number}", text, datetime.fromtimestamp(at, UTC), f"demo{number}", "en", "model-written")
        for number, (at, text) in enumerate(kept)
    ]


def _texts(chance: random.Random) -> dict[tuple[str, str, bool], Iterator[str]]:
    """Endless supplies of the shipped texts, by task, by term, and by whether they are reports."""
    finder = KeywordFinder({name: load_lexicon(name) for name in BUILT_IN})
    data = files("monitor") / "data"
    paths = {task: data / "examples" / f"{task}.jsonl" for task, _ in _STEADY}
    pools = defaultdict(list)
    for task, path in (paths | {"sample": data / "sample.jsonl"}).items():
        for row in msgspec.json.Decoder().decode_lines(path.read_bytes()):
            terms = [mention.term or "" for mention in finder.find(row["text"])]
            term = "none" if not terms else terms[0] if terms[0] in ("flu", "earthquake") else "other"
            pools[task, term, row.get("label", "none") != "none"].append(row["text"])
    return {key: cycle(chance.sample(pool, len(pool))) for key, pool in pools.items()}
