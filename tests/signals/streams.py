"""Streams for the scripted detector, starting on Monday 3 March 2025."""

from datetime import UTC, datetime
from itertools import count

from monitor.posts.post import Post

DAY = 86_400
START = datetime(2025, 3, 3, tzinfo=UTC).timestamp()

_ids = count()


def post(day, text="I have the flu", **fields):
    number = next(_ids)
    fields = {"author": f"author{number}", "source": "test"} | fields
    return Post(f"p{number}", text, datetime.fromtimestamp(round(START + day * DAY), UTC), **fields)


def spread(day, posts, *text, **fields):
    return [post(day + (step + 0.5) / posts, *text, **fields) for step in range(posts)]


def days(*reports, first=0, **fields):
    """So many reports on each day, among 48 other posts a day, in order."""
    posts = [
        each
        for day, number in enumerate(reports, first)
        for each in spread(day, number, **fields) + spread(day - 1 / 96, 48, "nice weather")
    ]
    return in_order(posts)


def in_order(posts):
    return sorted(posts, key=lambda each: each.created_at)


def summary(signals):
    return [(signal["kind"], signal["at"], signal["observed"], signal["expected"]) for signal in signals]


WEEK = (9,) * 7
# Day 7's 22nd report of 36 passes the limit.
RISE = ("rise", "2025-03-10T14:20:00Z", 22, 9)
