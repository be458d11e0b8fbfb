"""Loopback servers that behave as each network's documentation says."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from aiohttp import web
from aiohttp.test_utils import TestServer

from monitor.posts.messages import parse_message
from monitor.settings import Settings
from monitor.sources import open_source

TOKEN = "token-of-the-test"
START = 1_767_614_400_000_000
HALF, BEAT, HOLD = object(), object(), object()


class Network:
    """Each connection plays the next script: an HTTP status, a response, or a list of things to send.

    A list holds texts of posts, raw bytes, HALF a message, a heartBEAT, or HOLD (stay open and silent).
    """

    needs_token = True
    path = ""

    def __init__(self, *scripts):
        self.scripts = list(scripts)
        self.requests = []
        self.waits = []
        self.sent = 0
        self.app = web.Application()
        self.app.router.add_get(self.route, self.connect)

    @asynccontextmanager
    async def source(self, cursor=None, keywords=("flu",), languages=(), **settings):
        """A source aimed at this server. It records its waits and does not sit them out."""
        async with TestServer(self.app, host="127.0.0.1") as server, asyncio.timeout(60):
            self.url = f"http://127.0.0.1:{server.port}"
            section = {"url": self.url + self.path} | ({"token": TOKEN} if self.needs_token else {})
            settings = Settings(sources={self.name: section | settings})
            source = open_source(self.name, settings, cursor, dict.fromkeys(keywords, languages))

            async def pause(seconds):
                assert not source.connected
                self.waits.append(seconds)

            source.pause = pause
            yield source

    def take(self, count, **options):
        """The first `count` things that the stream's messages parse to."""

        async def run():
            found = []
            async with self.source(**options) as source:
                stream = source.stream()
                async for received in stream:
                    assert source.connected
                    found += parse_message(received.message)
                    self.cursor, self.reconnects = received.cursor, source.reconnects
                    if len(found) >= count:
                        break
                await stream.aclose()
                assert not source.connected
            return found

        return asyncio.run(run())

    def texts(self, count, **options):
        return [getattr(each, "text", None) or each.reason for each in self.take(count, **options)]

    async def connect(self, request):
        self.requests.append(request)
        if self.needs_token and request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.Response(status=401, text=request.headers.get("Authorization"))
        script = self.scripts.pop(0)
        if not isinstance(script, list):
            return web.Response(status=script) if isinstance(script, int) else script
        response = await self.accept(request)
        with suppress(ConnectionError):
            for step in script:
                if step is HOLD:
                    await self.hold(request, response)
                elif step is HALF:
                    await self.send_half(request, response)
                elif step is BEAT:
                    await asyncio.sleep(0.02)
                    await self.send(response, self.heartbeat)
                else:
                    self.sent += 1
                    await self.send(response, step if isinstance(step, bytes) else self.post(step))
        return response

    async def accept(self, request):
        response = web.StreamResponse()
        await response.prepare(request)
        return response

    async def hold(self, request, response):
        await asyncio.Event().wait()

    async def send(self, response, message):
        # In two writes, so that lines and characters straddle chunks.
        await response.write(message[:-9])
        await response.write(message[-9:] + b"\r\n")

    async def send_half(self, request, response):
        await response.write(self.post("lost")[:-20])


class Jetstream(Network):
    name, route, needs_token = "bluesky", "/subscribe", False
    heartbeat = b'{"did": "did:plc:a", "kind": "identity"}'
    noise = b"{noise"

    def commit(self, text):
        record = {"text": text, "createdAt": "2026-01-05T12:00:00Z"}
        return {
            "operation": "create",
            "collection": "app.bsky.feed.post",
            "rkey": str(self.sent),
            "record": record,
        }

    def post(self, text):
        event = {
            "did": "did:plc:a",
            "time_us": START + self.sent,
            "kind": "commit",
            "commit": self.commit(text),
        }
        return json.dumps(event).encode()

    async def accept(self, request):
        assert request.query["wantedCollections"] == "app.bsky.feed.post"
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        return socket

    async def hold(self, request, socket):
        await socket.receive()

    async def send(self, socket, message):
        await socket.send_str(message.decode())

    async def send_half(self, request, socket):
        request.transport.write(b"\x81\x70" + self.post("lost")[:40])
        request.transport.close()


class JetstreamV2(Jetstream):
    route = path = "/xrpc/network.bsky.jetstream.subscribeEvents"

    def post(self, text):
        time = datetime.fromtimestamp((START + self.sent) / 1e6, UTC).isoformat()
        event = {"$type": "network.bsky.jetstream.subscribeEvents#commit", "did": "did:plc:a", "time": time}
        return json.dumps({"$type": "message", "payload": event | self.commit(text)}).encode()

    async def accept(self, request):
        assert request.query["collections"] == "app.bsky.feed.post"
        assert not {"wantedCollections", "kinds"} & request.query.keys()
        socket = web.WebSocketResponse(protocols=["xrpc.v1.json"])
        await socket.prepare(request)
        return socket


class Archive(JetstreamV2):
    """A Jetstream that numbers its events, from `first`, and keeps them. They are a minute apart.

    Each connection ends at the next of `stops`. A number resumes at that event, and a time at the very first,
    as on servers that find only the file that holds it.
    """

    def __init__(self, *stops, first=1):
        super().__init__()
        self.stops, self.first = list(stops), first

    def event(self, index):
        frame = json.loads(self.post(str(index)))
        time = datetime.fromtimestamp(START / 1e6 + 60 * index, UTC).isoformat()
        frame["payload"] |= {"seq": self.first + index, "time": time}
        return frame

    async def connect(self, request):
        cursor = int(request.query.get("cursor", START))
        start = 0 if cursor >= 10**15 else cursor - self.first
        events = [json.dumps(self.event(index)).encode() for index in range(start, self.stops.pop(0))]
        self.scripts = [events if start >= 0 else web.json_response({"error": "CursorTooOld"}, status=400)]
        return await super().connect(request)


class ArchiveV1(Archive):
    route, path, accept = Jetstream.route, "", Jetstream.accept

    def event(self, index):
        frame = json.loads(Jetstream.post(self, str(index)))
        return frame | {"cursor": self.first + index, "time_us": START + 60_000_000 * index}


class Mastodon(Network):
    name, route = "mastodon", "/streaming-host/api/v1/streaming/public"
    heartbeat = b":thump"
    noise = b"event: update\ndata: {noise\n"

    def __init__(self, *scripts):
        super().__init__(*scripts)
        self.live_feeds = {"local": "public", "remote": "authenticated"}
        self.app.router.add_get("/api/v2/instance", self.instance)

    async def instance(self, request):
        streaming = self.url.replace("http", "ws") + "/streaming-host"
        return web.json_response(
            {
                "configuration": {
                    "urls": {"streaming": streaming},
                    "timelines_access": {"live_feeds": self.live_feeds},
                }
            }
        )

    def post(self, text):
        status = {"id": str(self.sent), "account": {"acct": "ann"}, "content": f"<p>{text}</p>"}
        return f"event: update\ndata: {json.dumps(status, ensure_ascii=False)}\n".encode()


class X(Network):
    name, route = "x", "/2/tweets/search/stream"
    heartbeat = b""
    noise = b"{noise"

    def __init__(self, *scripts):
        super().__init__(*scripts)
        self.rules = []
        self.rule_error = None
        self.app.router.add_route("*", self.route + "/rules", self.edit_rules)

    async def edit_rules(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            return web.Response(status=401)
        if request.method == "GET":
            at = int(request.query.get("pagination_token", 0))
            meta = {"next_token": str(at + 1)} if at + 1 < len(self.rules) else {}
            return web.json_response({"meta": meta} | ({"data": [self.rules[at]]} if self.rules else {}))
        if self.rule_error:
            return web.json_response({"errors": [{"title": self.rule_error}]})
        body = await request.json()
        self.rules = [rule for rule in self.rules if rule["id"] not in body.get("delete", {}).get("ids", [])]
        self.rules += [rule | {"id": rule["value"]} for rule in body.get("add", [])]
        return web.json_response({"meta": {}}, status=201)

    def post(self, text):
        return json.dumps({"data": {"id": str(self.sent), "text": text}}, ensure_ascii=False).encode()
