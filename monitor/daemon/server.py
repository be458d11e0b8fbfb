"""The HTTP server: /metrics, /healthz and /readyz, beside the page."""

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


async def serve(
    page: web.Application, listener: socket.socket, watchdog: Watchdog, waiting_for: Callable[[], str | None]
) -> None:
    """Starts serving. `waiting_for` says what keeps the worker from being ready, if anything."""

    async def probe(request: web.Request) -> web.Response:
        stalled = ", ".join(watchdog.stalled())
        fault = waiting_for() if request.path == "/readyz" else stalled and f"stalled: {stalled}"
        return web.Response(text=f"{fault or 'ok'}\n", status=503 if fault else 200)

    page.router.add_get("/metrics", make_aiohttp_handler())
    page.router.add_get("/healthz", probe)
    page.router.add_get("/readyz", probe)
    runner = web.AppRunner(page, access_log=None)
    await runner.setup()
    site = web.SockSite(runner, listener)
    await site.start()
    log.info("serving", url=site.name, port=listener.getsockname()[1])
