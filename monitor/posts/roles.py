"""The usual names of columns. They are spelled as `columns.key_of` spells them, the preferred one first."""


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


def _joined(starts: str, ends: str) -> tuple[str, ...]:
    return tuple(start + end for end in ends.split() for start in starts.split())


_USER = (
    "author user owner postowner commentauthor from fromuser sender account authormeta userresults "
    "extraauthorattributes"
)
_GEO = "geo place location coordinates coords extraarticleattributesworlddata"
_HOME = "extraauthorattributesworlddata"

# The whole text of a long tweet, which lies deeper than the cut one.
LONG_TEXT = _names("notetweetnotetweetresultstext notetweettext extendedtweetfulltext")

# Each of these has an option, such as --date-column.
ROLES = {
    "text": (
        *LONG_TEXT,
        *_names("fulltext text tweettext posttext tweet rawcontent content message body post selftext"),
        *_names("textoriginal textdisplay commenttext commentbody comment messagetext postcontent contents"),
        *_names("hitsentence openingtext snippet contentsnippet captiontext caption videodescription desc"),
    ),
    "title": _names("title posttitle headline"),
    "id": _names("idstr id restid commentid postid tweetid statusid twitterid messageid uri cid"),
    "date": (
        *_names("createdat createdutc dateunixtime timestamputc timestamp datetime date"),
        *_names("timestampms postcreated pubdate commentdate ts"),
        *_joined("created creation create published publish posted postcreated post tweet", "at time date"),
        *_names("created published tweetcreated tweetcreatedat takenat dateutc datepublished time"),
    ),
    "time": _names("time postcreatedtime"),
    "zone": _names("timezone tz utcoffset"),
    "author": (
        *_names("author authorid userid"),
        *_joined(_USER, "idstr id did restid channelid acct handle screenname username"),
        *_names(
            "username screenname user handle twitterscreenname influencer from sender actor commentauthor"
        ),
        *_joined(_USER, "name displayname"),
    ),
    "lang": _names("lang language langs languagecode tweetlanguage"),
    "source": _names("source"),
    "url": (
        *_names("permalink permalinkurl url"),
        *_joined("tweet post status comment twitter webvideo share", "url link"),
        "link",
    ),
    "location": (*_joined(_USER, "location locationlocation reportedlocation"), "location", f"{_HOME}city"),
    "geotag": _names("geotag placefullname geofullname placename place locationname city"),
    "lat": ("lat", "latitude", *_joined(f"{_GEO} post", "lat latitude")),
    "lon": ("lon", "lng", "long", "longitude", *_joined(f"{_GEO} post", "lon lng long longitude")),
    "country": ("countrycode", "country", *_joined(f"{_GEO} {_HOME}", "countrycode country")),
    "region": ("region", "state", "province", *_joined(f"{_GEO} {_HOME}", "region state")),
    "repost": _names("repost isrepost isretweet retweet isrt"),
    "original": _names("twitterretweetof xrepostof retweetof repostof"),
    "edit": _names("edit"),
    "label": (
        *_names("label class labels classlabel target labelresponses responseslabel"),
        *_names("annotation choice choices cats category"),
    ),
    "person": _names("person"),
    "topic": _names("topic"),
    "fold": _names("fold"),
    "split": _names("split"),
}
OF_LABELS = ("label", "person", "topic", "fold", "split")

# Columns that only add to what the roles say.
HINTS = {
    "platform": _names("sourceplatform platform network socialnetwork pagetype"),
    "kind": _names("tweettype engagementtype sourcetweettype referencetype posttype contenttype type"),
    "point": (*_joined("coordinates geocoordinates geometry", "coordinates"), "coordscoords", "longlat"),
    "tweet_point": _names("coordinates"),
    "versions": _names("edithistorytweetids"),
    "subreddit": _names("subreddit subredditname communityname"),
    "thread": _names("linkid"),
    "chat": _names("withinid peeridchannelid chatid"),
    "chat_kind": _names("withintype peerid"),
    "annotations": _names("annotations completions"),
    "accepted": _names("accept"),
    "answer": _names("answer"),
}
