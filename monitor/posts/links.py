"""Links to posts, with no handle in them where the network has such a link."""

import re

from monitor.posts.fields import optional
from monitor.posts.post import Post

_WEB = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f<>\"]+", re.IGNORECASE)
_TWEET = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?:[^/?#]+/)+?status(?:es)?/(\d+)", re.IGNORECASE)
_REDDIT_PROFILE = re.compile(r"(?<=reddit\.com/)(?:user/|u/|r/u_)[^/]+/(?=comments/)")
_BLUESKY_ID = re.compile(r"at://(did:[\w.:%-]+)/app\.bsky\.feed\.post/([\w.:~-]+)", re.ASCII)


def link_to(post: Post) -> str | None:
    """Where a person can open the post, if that is known."""
    if found := _BLUESKY_ID.fullmatch(post.id):
        return f"https://bsky.app/profile/{found[1]}/post/{found[2]}"
    if not post.url and (post.source or "").lower() in ("x", "twitter") and post.id.isdecimal():
        return _tweet_link(post.id)
    return post.url


def web_address(value: object) -> str | None:
    """A link that is safe to click, so http or https only. It loses a handle that it can spare."""
    if not (address := optional(value)) or not _WEB.fullmatch(address := address.strip()):
        return None
    return _tweet_link(tweet) if (tweet := tweet_in(address)) else _REDDIT_PROFILE.sub("", address)


def tweet_in(address: str) -> str | None:
    """The id of the tweet that a link leads to."""
    found = _TWEET.match(address)
    return found[1] if found else None


def _tweet_link(tweet_id: str) -> str:
    return f"https://x.com/i/status/{tweet_id}"
