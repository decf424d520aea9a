"""The plain HTTP routes."""

import asyncio
from functools import cache
from http import HTTPStatus

import orjson
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from tablewire.protocol.asyncapi import asyncapi
from tablewire.rules.catalog import describe
from tablewire.rules.registry import installed_games
from tablewire.server import VERSION, foundry
from tablewire.server.pages import pages
from tablewire.server.store import Store, StoreError

HEALTH_SECONDS = 2.0

# The page loads nothing from elsewhere, runs no inline script, and cannot turn text into markup.
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


def path_of(request: Request) -> str:
    return request.path.partition("?")[0]


def is_socket_route(path: str) -> bool:
    return path == "/lobby" or path.startswith("/rooms/")


async def respond(request: Request, store: Store, public_url: str | None) -> Response | None:
    """Answer a request, or give None to let the websocket handshake go on."""
    path = path_of(request)
    if is_socket_route(path):
        return None
    if request.method not in ("GET", "HEAD"):
        response = _response(HTTPStatus.METHOD_NOT_ALLOWED, b"Use GET.\n")
        response.headers["Allow"] = "GET, HEAD"
    elif path == "/healthz":
        response = await _health(store)
    elif path == f"/foundry/{foundry.MANIFEST}":
        # Failing all else, the address by which it was asked for serves for the download too.
        address = public_url or f"http://{next(iter(request.headers.get_all('Host')), '')}"
        response = _response(HTTPStatus.OK, foundry.manifest(address), "application/json")
    elif path == f"/foundry/{foundry.ARCHIVE}":
        response = _response(HTTPStatus.OK, foundry.archive(public_url), "application/zip")
    elif found := pages().get(path) or _documents().get(path):
        response = _response(HTTPStatus.OK, *found)
        # None of these is secret, and a tabletop's module loads them from its own origin.
        response.headers["Access-Control-Allow-Origin"] = "*"
    else:
        response = _response(HTTPStatus.NOT_FOUND, b"There is nothing at this address.\n")
    if request.method == "HEAD":
        response.body = b""
    return response


async def _health(store: Store) -> Response:
    try:
        async with asyncio.timeout(HEALTH_SECONDS):
            await store.ping()
    except (StoreError, TimeoutError):
        return _response(HTTPStatus.SERVICE_UNAVAILABLE, b"The store is not answering.\n")
    return _response(HTTPStatus.OK, b"ok\n")


@cache
def _documents() -> dict[str, tuple[bytes, str]]:
    systems = {key: describe(game) for key, game in installed_games().items()}
    documents = {"/systems": systems, "/asyncapi.json": asyncapi(VERSION)}
    return {path: (orjson.dumps(body), "application/json") for path, body in documents.items()}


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
