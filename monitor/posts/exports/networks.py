"""Which network a row of an export came from, and the link to it there."""

import re
from functools import lru_cache

from monitor.posts import bluesky, mastodon, twitter
from monitor.posts.columns import Row
from monitor.posts.fields import optional
from monitor.posts.links import web_address

REDDIT, TELEGRAM = "reddit", "telegram"
TWITTER = (twitter.SOURCE, twitter.V1_SOURCE)

_HOSTS = {
    "twitter.com": twitter.V1_SOURCE,
    "x.com": twitter.V1_SOURCE,
    "bsky.app": bluesky.SOURCE,
    "t.me": TELEGRAM,
    "threads.net": "threads",
    **{f"{name}.com": name for name in (REDDIT, "facebook", "instagram", "threads", "tiktok", "youtube")},
}
_NAMES = _HOSTS | {name: name for name in (*_HOSTS.values(), twitter.SOURCE, mastodon.SOURCE)}
_HOST = re.compile(r"https?://(?:www\.|old\.|m\.|mobile\.)?([^/]*)", re.IGNORECASE)
_REDDIT_PATH = re.compile("^(?=/r/|/user/)")
# Twitter's own `source` is the app that a tweet was sent with.
_APP = re.compile(r"<a href|(?:Twitter|X) (?:for|Web|Lite)|TweetDeck")
_OF_V2 = re.compile("referencedtweets|edithistorytweetids|publicmetrics")
_OF_TWITTER = re.compile("retweet|^idstr$|^inreplytostatusid|^userscreenname$")
_TWEET_ID = re.compile(r"\D*(?:\d{17}|\d[.,]\d+[eE]\+1\d)")


def network_of(row: Row) -> str | None:
    """The network's name as a post's `source`, or None if nothing shows it or the row names another source.

    Only the columns of X's version 2 or the name "X" give `x`. Other sets of tweets are `twitter`.
    """
    values = row.values
    given = optional(values.get("source")) or ""
    of_twitter = _by_columns(row.layout.keys)
    named = _NAMES.get(given.lower()) or _NAMES.get(str(values.get("platform")).lower())
    link = _link_in(row)
    linked = _HOSTS.get(_host(link)) if link else None
    if named or _APP.match(given):
        network: str | None = named or twitter.V1_SOURCE
    elif of_twitter == twitter.SOURCE or (of_twitter and (linked or _has_tweet_id(row))):
        network = linked if link else of_twitter
    else:
        network = None if given else _by_content(row) or linked
    return of_twitter if network in TWITTER and of_twitter == twitter.SOURCE else network


def link_on(network: str | None, row: Row, post_id: object) -> str | None:
    """The row's own link, or one that follows from its other columns."""
    link, get = _link_in(row), row.values.get
    if post_id and network == REDDIT and not link:
        own = re.sub(r"^t\d_", "", str(post_id))
        if thread := get("thread"):
            return f"https://www.reddit.com/comments/{str(thread).removeprefix('t3_')}/_/{own}/"
        return f"https://www.reddit.com/comments/{own}/" if "title" in row.values else None
    if post_id and network == TELEGRAM and re.search("channel|supergroup", str(get("chat_kind")).lower()):
        return link or f"https://t.me/c/{get('chat')}/{post_id}"
    return link


def _link_in(row: Row) -> str | None:
    """Of several links the one to a network, as the others are what the post itself links to."""
    if "url" not in row.values:
        return None
    cells = (_REDDIT_PATH.sub("https://www.reddit.com", str(cell)) for cell in row.all("url"))
    links = list(filter(None, map(web_address, cells)))
    return next((link for link in links if _host(link) in _HOSTS), links[0] if links else None)


@lru_cache(maxsize=128)
def _by_columns(keys: frozenset[str]) -> str | None:
    if any(map(_OF_V2.match, keys)):
        return twitter.SOURCE
    return twitter.V1_SOURCE if any(map(_OF_TWITTER.search, keys)) else None


def _by_content(row: Row) -> str | None:
    keys, post_id = row.layout.keys, str(row.values.get("id"))
    if post_id.startswith("at://"):
        return bluesky.SOURCE
    if "subreddit" in row.values or "selftext" in keys:
        return REDDIT
    if "dateunixtime" in keys or "peeridchannelid" in keys:
        return TELEGRAM
    if "spoilertext" in keys:
        return mastodon.SOURCE
    if not keys.isdisjoint(("tweet", "tweetid", "tweettext")) and _has_tweet_id(row):
        return twitter.V1_SOURCE
    return None


def _has_tweet_id(row: Row) -> bool:
    """Anyone's table may count retweets, and a link made from its row numbers would lead to a stranger."""
    return bool(_TWEET_ID.match(str(row.values.get("id"))))


def _host(link: str) -> str:
    found = _HOST.match(link)
    return found[1].lower() if found else ""
