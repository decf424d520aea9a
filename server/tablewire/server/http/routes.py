"""The plain HTTP routes."""

import logging
import re
from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from tablewire.protocol.links import origin_of
from tablewire.protocol.quoting import quoted
from tablewire.server.http import foundry
from tablewire.server.http.health import Health
from tablewire.server.http.npm import package
from tablewire.server.http.site import site
from tablewire.server.settings import Settings

logger = logging.getLogger(__name__)

# The page loads nothing from elsewhere, runs no inline script, and cannot turn text into markup.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_FOR_EVER = "max-age=31536000, immutable"
_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.I)


def path_of(request: Request) -> str:
    return request.path.partition("?")[0]


def is_socket_route(path: str) -> bool:
    return path == "/lobby" or path.startswith("/rooms/")


async def respond(request: Request, health: Health, settings: Settings) -> Response | None:
    """Answer a request, or give None to let the websocket handshake go on."""
    path, public_url = path_of(request), settings.public_url
    if is_socket_route(path):
        return _check_origin(request, settings) if settings.origins else None
    if request.method not in ("GET", "HEAD"):
        response = _response(HTTPStatus.METHOD_NOT_ALLOWED, b"Use GET.\n")
        response.headers["Allow"] = "GET, HEAD"
    elif path == "/healthz":
        response = await _health(health)
    elif path == "/livez":
        response = _liveness(health)
    elif path == f"/foundry/{foundry.MANIFEST}":
        # With no public address, the download is offered at the address that this request used.
        address = public_url or _requested_address(request, settings)
        response = _response(HTTPStatus.OK, foundry.manifest(address), "application/json")
    elif path == f"/foundry/{foundry.ARCHIVE}":
        address = public_url or _requested_address(request, settings)
        response = _response(HTTPStatus.OK, foundry.archive(address), "application/zip")
    elif path == f"/{package.NAME}.tgz":
        response = _response(HTTPStatus.OK, package.tarball(), "application/gzip")
    else:
        response = _file(request, path)
    if request.method == "HEAD":
        response.body = b""
    return response


def _file(request: Request, path: str) -> Response:
    file, is_lasting = site().find(path)
    if file is None:
        return _response(HTTPStatus.NOT_FOUND, b"There is nothing at this address.\n")
    if file.etag.removeprefix("W/") in _header(request, "If-None-Match"):
        response = _response(HTTPStatus.NOT_MODIFIED, b"")
        del response.headers["Content-Type"], response.headers["Content-Length"]
    elif _ACCEPTS_GZIP.search(_header(request, "Accept-Encoding")):
        response = _response(HTTPStatus.OK, file.gzipped, file.content_type)
        response.headers["Content-Encoding"] = "gzip"
    else:
        response = _response(HTTPStatus.OK, file.body, file.content_type)
    if is_lasting:
        del response.headers["Cache-Control"]
        response.headers["Cache-Control"] = _FOR_EVER
    response.headers["ETag"] = file.etag
    response.headers["Vary"] = "Accept-Encoding"
    # None of these is secret, and a tabletop's module loads them from its own origin.
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


def _header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def _requested_address(request: Request, settings: Settings) -> str:
    host = next(iter(request.headers.get_all("Host")), "")
    return f"{'https' if settings.tls else 'http'}://{host}"


def _check_origin(request: Request, settings: Settings) -> Response | None:
    """The server's own page is always let in, and so is a program, which names no origin."""
    own = {_requested_address(request, settings), origin_of(settings.public_url or "")}
    for origin in request.headers.get_all("Origin"):
        if origin not in settings.origins and origin not in own:
            logger.warning("A page from %s was refused; see --allow-origin.", quoted(origin))
            return _response(HTTPStatus.FORBIDDEN, b"Pages from this origin may not connect.\n")
    return None


async def _health(health: Health) -> Response:
    if await health.check():
        return _response(HTTPStatus.OK, b"ok\n")
    body = b"The store is not taking writes; the server's log says why.\n"
    return _response(HTTPStatus.SERVICE_UNAVAILABLE, body)


def _liveness(health: Health) -> Response:
    if health.stopping:
        return _response(HTTPStatus.SERVICE_UNAVAILABLE, b"The server is stopping.\n")
    if health.has_lost_store():
        body = b"The server has lost its store; its log says why.\n"
        return _response(HTTPStatus.SERVICE_UNAVAILABLE, body)
    return _response(HTTPStatus.OK, b"ok\n")


def _response(
    status: HTTPStatus, body: bytes, content_type: str = "text/plain; charset=utf-8"
) -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Cache-Control": "no-cache",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": CONTENT_SECURITY_POLICY,
        "Referrer-Policy": "no-referrer",
        "Connection": "close",
    }
    return Response(status.value, status.phrase, Headers(headers), body)
