"""The page is at `/`, and its scripts and styles are under `/static`.

The routes under `/api` serve the page alone and change with it, so programs should use the topics and the
commands. If `web.token` is set, `/` and `/api` need it, as `Authorization: Bearer TOKEN`. A change must be
sent as `application/json`, of at most 1 MiB, and a request from another site is refused.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec
import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from monitor.errors import StorageError, UserError
from monitor.failures import report
from monitor.kafka.clients import BrokerUnavailable
from monitor.retraining.learner import Learner
from monitor.store.state import State
from monitor.web import asks, guard
from monitor.web.deciding import Deciding
from monitor.web.figures import Figures, MapTable, ReactionsTable, TrendTable
from monitor.web.labelling import Answer, Labelling, Review, Search
from monitor.web.missing import Missing, Rule
from monitor.web.outlines import OutlinesAsk, map_of
from monitor.web.trends import Charts, MapAsk, ReactionsAsk, SignalsAsk, TrendAsk
from monitor.web.versioning import Change, Versioning
from monitor.web.watching import Watching

log = structlog.get_logger()

Ask = TypeVar("Ask", bound=BaseModel)

STATIC = Path(__file__).parent / "static"
# The page has threads of its own, so that no number of open tabs can hold up the posts.
_THREADS = ThreadPoolExecutor(4, "page")


def make_page(state: State, learner: Learner) -> web.Application:
    """Raises UserError for a token that is unreadable or unfit."""
    settings = learner.stores.settings
    host, token = settings.host, settings.web.read_token()
    if not token and not guard.is_loopback(host):
        log.warning(guard.NO_TOKEN)
    html = (STATIC / "index.html").read_text("utf-8")
    watching = Watching(state, learner.detector, learner.stores)
    labelling, missing, versioning = Labelling(state, learner), Missing(state, learner), Versioning(learner)
    deciding = Deciding(state, settings)
    charts = Charts(state, settings.signals)
    figures = Figures(charts)

    async def index(request: web.Request) -> web.Response:
        return web.Response(text=html, content_type="text/html")

    page = web.Application(middlewares=[guard.guard(host, token, sign_in=html)])
    page.on_response_prepare.append(guard.add_headers)
    page.add_routes(
        [
            web.get("/", index),
            web.static("/static", STATIC),
            web.get("/api/tasks", _endpoint(asks.Nothing, watching.tasks)),
            web.get("/api/alerts", _endpoint(asks.Alerts, watching.alerts)),
            web.get("/api/stories", _endpoint(asks.Stories, watching.stories)),
            web.get("/api/export", _endpoint(asks.Export, watching.export)),
            web.get("/api/counts", _endpoint(asks.Nothing, watching.counts)),
            web.post("/api/triage", _endpoint(asks.Decide, deciding.decide)),
            web.delete("/api/triage", _endpoint(asks.Undo, deciding.undo)),
            web.get("/api/signals", _endpoint(SignalsAsk, charts.signals)),
            web.get("/api/trends", _endpoint(TrendAsk, charts.trends)),
            web.get("/api/map", _endpoint(MapAsk, charts.map)),
            web.get("/api/reactions", _endpoint(ReactionsAsk, charts.reactions)),
            web.get("/api/outlines", _endpoint(OutlinesAsk, map_of)),
            web.get("/api/trends/export", _endpoint(TrendTable, figures.trend)),
            web.get("/api/map/export", _endpoint(MapTable, figures.map)),
            web.get("/api/reactions/export", _endpoint(ReactionsTable, figures.reactions)),
            web.post("/api/try", _endpoint(asks.Text, watching.judge)),
            web.post("/api/review", _endpoint(Review, labelling.review)),
            web.get("/api/labels", _endpoint(Search, labelling.search)),
            web.post("/api/labels", _endpoint(Answer, labelling.label)),
            web.delete("/api/labels", _endpoint(Answer, labelling.withdraw)),
            web.get("/api/misses", _endpoint(asks.OneTask, missing.findings)),
            web.post("/api/misses", _endpoint(Rule, missing.rule)),
            web.get("/api/models", _endpoint(asks.OneTask, versioning.models)),
            web.post("/api/models", _endpoint(Change, versioning.change)),
        ]
    )
    return page


def _endpoint(shape: type[Ask], answer: Callable[[Ask], object]) -> Handler:
    """Reads the query, or a JSON body of up to aiohttp's 1 MiB, and answers off the event loop.

    An answer is JSON, or a file. A refusal is one message in plain text, which the page shows.
    """

    def respond(given: bytes | dict[str, str]) -> web.Response:
        try:
            ask = (
                shape.model_validate_json(given) if isinstance(given, bytes) else shape.model_validate(given)
            )
        except ValidationError as error:
            return web.Response(status=400, text=asks.in_a_sentence(error))
        try:
            if isinstance(found := answer(ask), web.Response):
                return found
            return web.Response(body=msgspec.json.encode(found), content_type="application/json")
        except UserError as error:
            may_pass = isinstance(error, StorageError | BrokerUnavailable)
            return web.Response(status=503 if may_pass else 400, text=str(error))
        except Exception as error:
            report("page", error)
            return web.Response(status=500, text="The worker failed at this. Its log says where.")

    async def handle(request: web.Request) -> web.Response:
        given = dict(request.query) if request.method in ("GET", "HEAD") else await request.read()
        return await asyncio.get_running_loop().run_in_executor(_THREADS, respond, given)

    return handle
