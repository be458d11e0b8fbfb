"""Made-up posts in the layouts of collectors, most of which no rule was written for."""

import json
from datetime import UTC, datetime

import pytest
import structlog

from monitor.errors import UserError
from monitor.posts.files import Columns, read_entries, read_messages
from monitor.posts.links import link_to
from monitor.posts.post import Deletion, Post

ID, OTHER = "1901000000000000021", "1901000000000000043"
NOON, UNIX, ISO = datetime(2025, 3, 16, 12, tzinfo=UTC), 1742126400, "2025-03-16T12:00:00Z"
V1_DATE = "Sun Mar 16 12:00:00 +0000 2025"
TEXT, ESCAPED = "Gran has mumps & a cold", "Gran has mumps &amp; a cold"
TWEET, ITS_URL = f"https://x.com/i/status/{ID}", f"https://twitter.com/ann/status/{ID}"
URI = "at://did:plc:ann/app.bsky.feed.post/3k"


@pytest.fixture
def read(saved):
    def read(content, **columns):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        return list(read_messages(saved("a.csv" if text is content else "a.json", text), Columns(**columns)))

    return read


def graph_tweet(tweet_id, text, **legacy):
    user = {"rest_id": "5", "legacy": {"created_at": "Mon Jan 05 12:00:00 +0000 2015", "location": "York"}}
    legacy |= {"id_str": tweet_id, "full_text": text, "created_at": V1_DATE, "user_id_str": "5"}
    return {"rest_id": tweet_id, "core": {"user_results": {"result": user}}, "legacy": legacy}


TWEETS = {
    "json_normalize": f"id_str,full_text,created_at,user.id,user.location\n{ID},{ESCAPED},{V1_DATE},5,York",
    "rtweet": "user_id,status_id,created_at,text,source,is_retweet,location\n"
    f"x5,x{ID},2025-03-16 12:00:00,{ESCAPED},IFTTT,FALSE,York",
    "minet": "id,timestamp_utc,local_time,text,user_location,user_id,retweeted_id,user_created_at\n"
    f"{ID},{UNIX},2025-03-16T13:00:00,{TEXT},York,5,,2015-01-05",
    "tcat": "id,time,created_at,text,retweet_count,source,location,from_user_id\n"
    f"{ID},{UNIX},2025-03-16 12:00:00,{ESCAPED},0,<a href=x>Echofon</a>,York,5",
    "twint": "id,created_at,date,time,timezone,user_id,tweet,location\n"
    f"{ID},2025-03-16 17:30:00 IST,2025-03-16,17:30:00,530,5,{TEXT},York",
    "brandwatch": "Report:,Mentions\n\nQuery Id,Date,Title,Url,Page Type,Author,Full Text,Author Location\n"
    f"7,2025-03-16 12:00:00.0,Ann (@ann): Gran,{ITS_URL},twitter,5,{ESCAPED},York",
    "pandas": f"url,date,rawContent,id,user\n{ITS_URL},{ISO},{TEXT},{ID},"
    "\"{'id': 5, 'created': datetime.datetime(2015, 1, 5), 'location': 'York'}\"",
    "apify_csv": "author/id,author/location,createdAt,id,text,url\n"
    f"5,York,{V1_DATE},1.901E+18,{TEXT},{ITS_URL}",
    "apify": [
        {
            "id": ID,
            "text": ESCAPED,
            "isRetweet": False,
            "createdAt": V1_DATE,
            "author": {"id": "5", "location": "York"},
        }
    ],
    "twscrape": {
        "id": int(ID),
        "id_str": ID,
        "date": ISO,
        "user": {"id": 5, "location": "York"},
        "rawContent": ESCAPED,
    },
    "zeeschuimer": {"source_platform": "twitter.com", "data": graph_tweet(ID, ESCAPED)},
    "long": {
        "data": graph_tweet(ID, "Gran…") | {"note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}}}
    },
}


@pytest.mark.parametrize("tool", TWEETS)
def test_a_tweet_is_the_same_from_every_collector(read, tool):
    (post,) = read(TWEETS[tool])
    assert (post.id, post.text, post.created_at, post.author, post.source) == (ID, TEXT, NOON, "5", "twitter")
    assert (link_to(post), post.location, post.repost) == (TWEET, "York", False)


SUBMISSION = {
    "id": "a1",
    "subreddit": "ill",
    "title": "Gran has mumps",
    "selftext": "&amp; a cold",
    "author": "5",
}
VIEW = {
    "uri": URI,
    "cid": "b",
    "author": {"did": "5"},
    "record": {"text": TEXT, "createdAt": ISO},
    "labels": [{"val": "a"}],
}
COMMENT = {
    "textDisplay": ESCAPED,
    "textOriginal": TEXT,
    "authorChannelId": {"value": "5"},
    "authorDisplayName": "5",
    "publishedAt": ISO,
}
OTHERS = {
    "reddit_listing": (
        {
            "kind": "Listing",
            "data": {"children": [{"kind": "t3", "data": SUBMISSION | {"created_utc": UNIX + 0.0}}]},
        },
        ("a1", "reddit", "https://www.reddit.com/comments/a1/"),
    ),
    "reddit_profile": (
        f"id,body,author,created_utc,permalink\nc2,{ESCAPED},5,{UNIX}.0,/r/u_ann/comments/a1/_/c2/",
        ("c2", "reddit", "https://www.reddit.com/comments/a1/_/c2/"),
    ),
    "bluesky_feed": (
        {"feed": [{"post": VIEW}], "cursor": "1"},
        (URI, "bluesky", "https://bsky.app/profile/did:plc:ann/post/3k"),
    ),
    "telegram": (
        {
            "name": "Town",
            "type": "public_channel",
            "id": 77,
            "messages": [
                {"id": 2, "type": "service", "date_unixtime": "1742120000", "text": ""},
                {
                    "id": 3,
                    "date": "2025-03-16T15:00:00",
                    "date_unixtime": str(UNIX),
                    "from": "Ann",
                    "from_id": "5",
                    "text": ["Gran has ", {"type": "bold", "text": "mumps"}, " & a cold"],
                },
            ],
        },
        ("3", "telegram/77", "https://t.me/c/77/3"),
    ),
    "discord": (
        {
            "guild": {"id": "1"},
            "messages": [{"id": "3", "timestamp": ISO, "content": TEXT, "author": {"id": "5"}}],
            "count": 1,
        },
        ("3", None, None),
    ),
    "youtube": (
        {"items": [{"id": "t", "snippet": {"topLevelComment": {"id": "3", "snippet": COMMENT}}}]},
        ("3", None, None),
    ),
    "threads": (
        {
            "data": [
                {
                    "id": "3",
                    "text": TEXT,
                    "timestamp": ISO,
                    "username": "5",
                    "permalink": "https://threads.net/t/3",
                }
            ],
            "paging": {},
        },
        ("3", "threads", "https://threads.net/t/3"),
    ),
    "instagram": (
        {
            "source_platform": "instagram.com",
            "data": {"id": "3", "taken_at": UNIX, "caption": {"text": TEXT}, "user": {"id": "5"}},
        },
        ("3", "instagram", None),
    ),
    "elasticsearch": (
        {"hits": {"hits": [{"_id": "3", "_source": {"message": TEXT, "@timestamp": ISO, "user": "5"}}]}},
        ("3", None, None),
    ),
    "crowdtangle": (
        "Post Id,User Name,Post Created,Post Created Date,Post Created Time,URL,Message,Link\n"
        f"3,5,2025-03-16 13:00:00 CET,2025-03-16,13:00:00,https://www.facebook.com/1/posts/3,{TEXT},https://a.example",
        ("3", "facebook", "https://www.facebook.com/1/posts/3"),
    ),
    "tiktok": (
        {"data": {"videos": [{"id": 3, "video_description": TEXT, "create_time": UNIX, "username": "5"}]}},
        ("3", None, None),
    ),
    "outbox": (
        {
            "orderedItems": [
                {"actor": "5", "object": {"id": "3", "content": f"<p>{ESCAPED}</p>", "published": ISO}}
            ]
        },
        ("3", None, None),
    ),
    "rtoot": (
        f"id,created_at,content,spoiler_text,account.acct\n3,{ISO},<p>{ESCAPED}</p>,,5",
        ("3", "mastodon", None),
    ),
}


@pytest.mark.parametrize("tool", OTHERS)
def test_other_networks_give_their_words_date_author_and_link(read, tool):
    content, expected = OTHERS[tool]
    (post,) = read(content)
    assert (" ".join(post.text.split()), post.created_at, post.author) == (TEXT, NOON, "5")
    assert (post.id, post.source, link_to(post)) == expected


@pytest.mark.parametrize(
    "content",
    [
        f"id,text,user_id,location,retweet_id\n{OTHER},RT @ann: {ESCAPED},6,Lima,{ID}",
        f"status_id,text,is_retweet,retweet_status_id,retweet_text\nx{OTHER},Gran…,TRUE,x{ID},{TEXT}",
        f"Url,Full Text,Twitter Retweet of\nhttp://twitter.com/bo/statuses/{OTHER},RT @ann {TEXT},{ITS_URL}",
        {"id": OTHER, "content": "RT @ann: Gran…", "retweetedTweet": {"id": ID, "content": TEXT}},
        {
            "data": graph_tweet(
                OTHER, "RT @ann: G…", retweeted_status_result={"result": graph_tweet(ID, TEXT)}
            )
        },
    ],
)
def test_a_retweet_that_names_its_original_is_that_post_and_has_nothing_of_the_retweeter(read, content):
    (post,) = read(content)
    assert (post.id, post.text, post.repost, link_to(post)) == (ID, TEXT, True, TWEET)
    assert (post.author, post.location) in [(None, None), ("5", "York")]


LONG = "The river took the lower village overnight, " * 3 + "and two of our neighbours have not been found"


def test_a_retweet_that_names_no_original_is_no_second_report_in_either_order(read):
    rows = [f"RT @bo: {TEXT}", TEXT, f"RT @bo: {TEXT}", TEXT, f"RT @cy: {LONG[:125]}…", LONG]
    posts = read("id,text\n" + "\n".join(f'{number},"{text}"' for number, text in enumerate(rows)))
    assert [(post.id, post.repost) for post in posts] == [("1", False), ("3", False), ("5", False)]


def test_one_retweet_stands_in_for_an_original_that_the_file_lacks_and_every_row_can_be_classified(saved):
    path = saved("a.csv", f"id,text,type,city\n1,RT @bo: {TEXT},,Lima\n2,{TEXT},Retweet,Oslo\n")
    assert [(post.id, post.repost, post.geotag) for post in read_messages(path)] == [("1", True, None)]
    assert [post.id for post, _, _ in read_entries(path, Columns())] == ["1", "2"]


def test_retweets_whose_originals_a_spreadsheet_merged_stay_apart(read):
    rows = "".join(f"1.9E+18,1.9E+18,{text}\n" for text in "aba")
    posts = read(f"id,referenced_tweets.retweeted.id,text\n{rows}")
    assert [(post.text, post.source) for post in posts] == [("a", "x"), ("b", "x")]
    assert posts[0].id != posts[1].id


@pytest.mark.parametrize(
    ("columns", "cells", "source"),
    [
        ("source", "Twitter for iPhone", "twitter"),
        ("source,public_metrics.like_count", "Twitter Web App,1", "x"),
        ("source", "X", "x"),
        ("source", "Clinic survey", "Clinic survey"),
        ("source,retweets,url", "Daily Post,0,https://news.example/1", "Daily Post"),
        ("platform", "android", None),
        ("id,retweet_count", "1,0", None),
        ("id,source,retweet_count", "1,agency-feed,0", "agency-feed"),
    ],
)
def test_the_source_is_the_network_and_never_an_app(read, columns, cells, source):
    assert read(f"text,{columns}\nflu,{cells}")[0].source == source


def test_a_plain_post_in_a_file_stays_exactly_as_given(read):
    text = r"RT @bo: flu &amp; \n"
    assert read({"id": "1", "text": text, "title": "Mrs", "likes": 3}) == [Post("1", text)]
    assert read({"text": "Day two", "title": "Mumps", "created_utc": UNIX})[0].text == "Mumps\n\nDay two"


def test_what_a_collector_spelled_out_is_restored_but_a_path_is_not(read):
    assert read("id,text\n1,so ill\\r\\nFlu <U+0001F637> C:\\notes")[0].text == "so ill\nFlu 😷 C:\\notes"


def test_comments_take_neither_the_title_nor_the_id_of_their_thread(read):
    first, second = read("Post ID,Title,Comment\n1,Mumps,So ill\n1,Mumps,Get well")
    assert (first.text, second.text, first.id != second.id) == ("So ill", "Get well", True)


@pytest.mark.parametrize(
    ("column", "cell"), [*(("retweet_id", none) for none in ("0.0", "-1.0", "\\N")), ("retweet", "1")]
)
def test_a_mark_for_no_original_or_a_count_of_retweets_makes_no_repost(read, column, cell):
    assert read(f"id,text,{column}\n3,flu,{cell}") == [Post("3", "flu")]


def test_rows_that_share_a_link_and_have_no_id_stay_apart(read):
    first, second = read(f"text,url\nI have flu,{ITS_URL}\nMy son has flu,{ITS_URL}")
    assert first.id == ID != second.id


def test_a_time_that_is_not_understood_is_named(read, warnings):
    assert read("date,time,text\n2025-03-16,teatime,flu")[0].created_at == NOON.replace(hour=0)
    assert ["midnight" in warning["event"] for warning in warnings] == [True]


def test_what_reddit_removed_is_no_text_and_no_author(read):
    posts = read("author,title,text\n[deleted],Mumps,[removed]\nbo,,[deleted]\nu/[deleted],Flu,NA")
    assert [(post.text, post.author) for post in posts] == [("Mumps", None), ("Flu", None)]


@pytest.mark.parametrize(
    "content",
    [
        'text;Latitude;Longitude;Country;State;City\nflu;"53,8°";−1,5;GB;England;Leeds',
        'text,coordinates,place_country_code,region,place,source\nflu,"-1.5,53.8",GB,England,Leeds,X',
        {
            "text": "flu",
            "geo": {"lat": 53.8, "lng": -1.5},
            "country": "GB",
            "region": "England",
            "place": "Leeds",
        },
    ],
)
def test_a_place_is_passed_on(read, content):
    (post,) = read(content)
    assert (post.lat, post.lon, post.country, post.region, post.geotag) == (
        53.8,
        -1.5,
        "GB",
        "England",
        "Leeds",
    )


@pytest.mark.parametrize(
    ("dates", "options", "months"),
    [
        ("2/3/2025 2/13/2025", {}, [2, 2]),
        ("13.02.2025 02.03.2025 2025/04/05", {}, [2, 3, 4]),
        ("2/3/2025 2/4/2025", {}, [None, None]),
        ("2/3/2025 2/13/2025 13/2/2025", {}, [None, 2, 2]),
        ("2/3/2025 2025/04/05", {"date_order": "dmy"}, [3, 4]),
        ("25/03/04", {"date_order": "ymd"}, [3]),
    ],
)
def test_other_rows_or_an_option_settle_day_and_month(read, warnings, dates, options, months):
    posts = read("date,text\n" + "".join(f"{date},flu\n" for date in dates.split()), **options)
    assert [post.created_at and post.created_at.month for post in posts] == months
    assert ["--date-order" in warning["event"] for warning in warnings] == [True] * (None in months)


@pytest.mark.parametrize(
    ("cells", "zone"),
    [
        ("2025-03-16,17:30:00,+0530", None),
        ("2025-03-16 00:00:00,8:00 AM,America/New_York", "Asia/Tokyo"),
        ("16 Mar 2025,13:00,", "Europe/Paris"),
        ("2025-03-16,9 PM,Asia/Tokyo", None),
        ("2025-03-16,0.5,", None),
        ("45732,12:00,", None),
        (f"{UNIX},13:00,", None),
        ("2025-03-16T12:00:00Z,13:00,+01:00", None),
    ],
)
def test_a_date_is_joined_with_its_time_and_zone(read, cells, zone):
    assert read(f"date,time,timezone,text\n{cells},flu", date_zone=zone)[0].created_at == NOON


def test_every_role_may_be_named_by_a_path_and_the_log_says_which_was_taken(read):
    item = {"a": {"Words": TEXT, "by": [{"nick": "ann"}]}, "when": ISO, "key": 3, "lang": "xx"}
    named = {"text": "a.words", "author": "a.by.0.nick", "date": "when", "id": "key", "lang": ""}
    with structlog.testing.capture_logs() as logs:
        posts = read([item, item | {"key": 4}, {"deletion": {"post_id": "3"}}], **named)
    assert (posts[0], posts[2]) == (Post("3", TEXT, NOON, "ann"), Deletion("3"))
    (taken,) = logs
    assert (taken["text_column"], taken["date_column"], "lang_column" in taken) == ("a.words", "when", False)


@pytest.mark.parametrize("content", ["text,who\nflu,ann", {"text": "flu", "who": "ann"}])
def test_a_column_that_was_named_but_is_not_there_is_an_error(read, content):
    with pytest.raises(UserError, match="'whom'; check --author-column"):
        read(content, author="whom")


@pytest.mark.parametrize(
    "content",
    [
        [{"data": {"thing": 1}}],
        [{"text": 5}],
        [{"did": "a", "kind": "commit", "commit": 1}],
        "id,text\n1,\n2,",
    ],
)
def test_a_file_of_which_no_record_can_be_read_is_an_error(read, content):
    with pytest.raises(UserError, match="No post in"):
        read(content)


def test_a_wrapped_list_is_read_as_a_stream_whatever_stands_before_it(saved):
    start = '{"about": {"items": [{"a": 1}]}, "messages": [{"id": 1, "text": "flu"}, {"id": 2, "te'
    assert next(read_messages(saved("a.json", start))) == Post("1", "flu")
