"""Every `monitor run` serves HTTP, with the routes for monitoring beside the page.

It starts once the encoder has loaded, so allow for the first download in a start-up probe. The routes for
monitoring need no token.
"""

import errno
import socket
from collections.abc import Callable

import structlog
from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from monitor.daemon.watchdog import Watchdog
from monitor.errors import UserError
from monitor.settings import Settings

log = structlog.get_logger()

DEFAULT_PORT = 8080


def bind(settings: Settings) -> socket.socket:
    """The listening socket. A busy default port gives way to a free one; otherwise raises UserError."""
    port = DEFAULT_PORT if settings.port is None else settings.port
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and settings.port is None:
            return socket.create_server((settings.host, 0), family=family)
        raise UserError(
            f"Cannot listen on {settings.host} port {port}: {error.strerror}. "
            "Choose another --host or --port; --port 0 picks a free one."
        ) from error


def routes(watchdog: Watchdog, waiting_for: Callable[[], str | None]) -> list[web.RouteDef]:
    """`waiting_for` says what keeps the worker from being ready, if anything."""
    scrape = make_aiohttp_handler()

    async def healthz(request: web.Request) -> web.Response:
        """200, or 503 with the name of the work that has stalled. Having no posts to read is healthy."""
        stalled = ", ".join(watchdog.stalled())
        return _verdict(stalled and f"stalled: {stalled}")

    async def readyz(request: web.Request) -> web.Response:
        """200 once the worker has the latest models and has joined its group.

        It is 503, with the cause, before that, while the broker does not answer or a topic is missing, and
        while the worker stops.
        """
        return _verdict(waiting_for())

    async def metrics(request: web.Request) -> web.StreamResponse:
        """The metrics, in Prometheus's text format."""
        return await scrape(request)

    return [web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/metrics", metrics)]


def _verdict(fault: str | None) -> web.Response:
    return web.Response(text=f"{fault or 'ok'}\n", status=503 if fault else 200)


async def serve(
    page: web.Application, listener: socket.socket, watchdog: Watchdog, waiting_for: Callable[[], str | None]
) -> None:
    """Starts serving the page and `routes`."""
    page.add_routes(routes(watchdog, waiting_for))
    runner = web.AppRunner(page, access_log=None)
    await runner.setup()
    site = web.SockSite(runner, listener)
    await site.start()
    log.info("serving", url=site.name, port=listener.getsockname()[1])
