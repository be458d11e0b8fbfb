"""X's v2 filtered stream."""

import math
import time
from collections.abc import AsyncGenerator, Collection, Mapping
from contextlib import aclosing
from functools import partial

import aiohttp

from monitor.errors import UserError
from monitor.posts.fields import BadMessage
from monitor.posts.messages import decode
from monitor.settings.sources import SourceSettings
from monitor.sources.http import open_stream, over_http, read_lines, request_json
from monitor.sources.source import Received, Refused, Source, stored_time
from monitor.sources.x_rules import install_rules, make_rules

PATH = "/2/tweets/search/stream"
FIELDS = {
    "tweet.fields": "created_at,lang,author_id,note_tweet,referenced_tweets,geo",
    "expansions": "referenced_tweets.id,referenced_tweets.id.author_id,author_id,geo.place_id",
    "user.fields": "location",
    "place.fields": "full_name,country_code,place_type,geo",
}
MAX_BACKFILL_MINUTES = 5
# X answers 429 both to a rate limit and to a used-up cap. Only the problem's type tells them apart.
_USAGE_CAPPED = b"usage-capped"
_SET_TOKEN = "MONITOR_SOURCES__X__TOKEN or sources.x.token_file to the app's bearer token."


class X(Source):
    """The cursor is when we last heard from X, in microseconds. It decides how much backfill to ask for."""

    name = "x"
    remedies = {  # noqa: RUF012
        400: "Check sources.x.operators, and that your plan allows sources.x.backfill.",
        401: f"X refused the token. Set {_SET_TOKEN}",
        402: "The app has no credit left. Add some in X's developer console.",
        403: "The app's plan has no access to the filtered stream. Check it in X's developer console.",
        429: "X allows one connection an app and 50 attempts in 15 minutes. Stop the app's other clients.",
    }

    def __init__(
        self, settings: SourceSettings, cursor: str | None, keywords: Mapping[str, Collection[str]]
    ) -> None:
        self._settings = settings.x
        if not (token := self._settings.read_token()):
            raise UserError(f"X needs a token. Set {_SET_TOKEN} The bluesky source needs none.")
        super().__init__(over_http(self._settings.url), settings.proxy, token)
        self._rules_to_install = make_rules(keywords, self._settings)
        self._heard_at = stored_time(cursor)

    async def _receive(self, session: aiohttp.ClientSession) -> AsyncGenerator[Received, None]:
        url, headers = self._url + PATH, self._authorization()
        if self._rules_to_install:
            request = partial(request_json, session, url=f"{url}/rules", headers=headers)
            await install_rules(self._rules_to_install, request)
            self._log.warning(
                "X charges for every post that the rules match, whether or not it raises an alert. Set a "
                "spending limit in X's developer console.",
                rules=len(self._rules_to_install),
            )
            self._rules_to_install = []
        async with (
            await open_stream(session, url, params=FIELDS | self._backfill(), headers=headers) as response,
            aclosing(read_lines(response, self._settings.silence_seconds)) as lines,
        ):
            self._opened()
            async for line in lines:
                self._check_for_goodbye(line)
                self._heard_at = time.time_ns() // 1000
                if line.strip():
                    yield Received(line, str(self._heard_at))

    def _remedy(self, refusal: Refused) -> str | None:
        if _USAGE_CAPPED in refusal.body:
            return (
                "The app has used up its monthly cap of posts. Raise the cap in X's developer console, or "
                "wait for the next billing month."
            )
        return super()._remedy(refusal)

    def _backfill(self) -> dict[str, str]:
        if not (self._settings.backfill and self._heard_at):
            return {}
        # Ten seconds more than we were away, since X does not send posts in order.
        minutes = math.ceil((time.time() - self._heard_at / 1e6 + 10) / 60)
        if minutes > MAX_BACKFILL_MINUTES:
            self._log.warning("X gives back five minutes at most, so some posts are missed.")
        return {"backfill_minutes": str(max(1, min(minutes, MAX_BACKFILL_MINUTES)))}

    @staticmethod
    def _check_for_goodbye(line: bytes) -> None:
        """X says inside the stream why it is about to hang up."""
        try:
            notice = decode(line)
        except BadMessage:
            return  # A keep-alive, or a dead letter to be.
        if "data" in notice:
            return
        if notice.get("connection_issue") == "TooManyConnections" or _USAGE_CAPPED in line:
            raise Refused(429, {}, line)
        if b"disconnect" in line and "errors" in notice:
            raise ConnectionError("X ended the stream for operational reasons")
