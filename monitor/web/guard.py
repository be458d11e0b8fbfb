"""Who may use the page: this machine's own browser, or whoever holds the token, and never another site."""

import hmac
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

OPEN_PATHS = ("/metrics", "/healthz", "/readyz")
NO_TOKEN = (
    "The page is off, because this worker listens beyond loopback and has no token. "
    "Set web.token (MONITOR_WEB__TOKEN) or web.token_file, or use --host 127.0.0.1."
)
_OTHER_HOST = (
    "The page answers only at localhost or a loopback address. "
    "To use another name, as behind a proxy, set web.token (MONITOR_WEB__TOKEN)."
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    """Names are not resolved: another site's name can be made to resolve to anything."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def guard(host: str, token: str | None, sign_in: str) -> Middleware:
    """Guards every route but OPEN_PATHS, on a server bound to `host`. A token, once set, is always needed.

    Without it `/` is a 401 that holds the HTML `sign_in`, whose scripts and styles anyone may fetch.
    """

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in OPEN_PATHS:
            return await handler(request)
        if not token and not is_loopback(host):
            raise web.HTTPForbidden(text=NO_TOKEN)
        if not token and not is_loopback(_named_host(request)):
            raise web.HTTPForbidden(text=_OTHER_HOST)
        if _from_another_site(request):
            raise web.HTTPForbidden(text="Requests from other sites are refused. Open the page itself.")
        asset = isinstance(request.match_info.route.resource, web.StaticResource)
        if token and not asset and not _bears(request, token):
            page = request.path == "/"
            raise web.HTTPUnauthorized(
                text=sign_in if page else "Send the value of web.token as `Authorization: Bearer TOKEN`.",
                content_type="text/html" if page else "text/plain",
                headers={"WWW-Authenticate": "Bearer"},
            )
        if request.method not in ("GET", "HEAD") and request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send JSON, with Content-Type: application/json.")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    """Tells browsers to load nothing from elsewhere, run no markup, and lend no answer to another site."""
    response.headers.update(_HEADERS)


def _named_host(request: web.Request) -> str:
    name, colon, port = request.headers.get("Host", "").rpartition(":")
    return (name if colon and port.isdigit() else name + colon + port).strip("[]")


def _from_another_site(request: web.Request) -> bool:
    """A link to the page may be followed from anywhere. Not all requests bear Sec-Fetch-Site."""
    headers = request.headers
    if (request.method, request.path, headers.get("Sec-Fetch-Dest")) == ("GET", "/", "document"):
        return False
    if "Sec-Fetch-Site" in headers:
        return headers["Sec-Fetch-Site"] not in ("same-origin", "none")
    return "Origin" in headers and headers["Origin"].partition("://")[2] != request.host


def _bears(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and given.isascii() and hmac.compare_digest(given.strip(), token)
