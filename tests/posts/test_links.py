import pytest

from monitor.posts.links import link_to, web_address
from monitor.posts.post import Post


@pytest.mark.parametrize(
    ("post", "link"),
    [
        (Post("21", "flu", source="x"), "https://x.com/i/status/21"),
        (Post("derived-21", "flu", source="twitter"), None),
        (Post("21", "flu", source="survey"), None),
        (Post("at://did:plc:a/app.bsky.feed.post/3k", "flu"), "https://bsky.app/profile/did:plc:a/post/3k"),
        (Post("21", "flu", source="mastodon", url="https://a.example/@ann/7"), "https://a.example/@ann/7"),
    ],
)
def test_a_link_follows_from_the_id_or_came_with_the_post(post, link):
    assert link_to(post) == link


@pytest.mark.parametrize(
    "link", ["http://mobile.twitter.com/ann/statuses/21?s=20", " https://X.com/i/web/status/21/photo/1"]
)
def test_the_link_of_a_tweet_loses_its_handle(link):
    assert web_address(link) == "https://x.com/i/status/21"


@pytest.mark.parametrize("link", ["javascript:alert(1)", "file:///a", "//a.example", "https://a\nb", ["a"]])
def test_only_a_web_address_is_a_link(link):
    assert web_address(link) is None
