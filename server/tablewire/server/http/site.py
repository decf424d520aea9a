"""Every file that is the same for all who ask, ready to send.

The page loads its files from `/builds/<version>/`. The version is a hash of them all, so a browser
may keep them for ever, and a reload asks only whether the page itself has changed.
"""

import gzip
import hashlib
import re
from collections.abc import Mapping
from functools import cache, cached_property

import orjson
from attrs import frozen

from tablewire.protocol.asyncapi import asyncapi
from tablewire.protocol.frames import JsonObject
from tablewire.rules.engine.catalog import describe
from tablewire.rules.engine.registry import installed_games
from tablewire.server import VERSION
from tablewire.server.http.bundles import join_modules, join_stylesheets
from tablewire.server.http.pages import pages

_JSON = "application/json"
_ENTRY = "/page/main.js"
_GAMES = "/page/games.json"
_IN_A_BUILD = re.compile(r"/builds/([0-9a-f]+)(/.+)")


@frozen(slots=False)
class File:
    body: bytes
    content_type: str

    @cached_property
    def etag(self) -> str:
        """Weak, since the compressed and the plain body share it."""
        return f'W/"{_digest(self.body)}"'

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, mtime=0)


class Site:
    def __init__(self) -> None:
        sources = {path: File(*page) for path, page in pages().items()}
        systems = {key: describe(game) for key, game in installed_games().items()}
        sources["/systems"] = File(orjson.dumps(systems), _JSON)

        def read(path: str) -> str:
            return sources[path].body.decode().replace("\r\n", "\n")

        joined = {path: join_stylesheets(path, read) for path in sources if path.endswith(".css")}
        joined[_ENTRY] = join_modules(_ENTRY, read)
        self._built = sources | {
            path: File(text.encode(), sources[path].content_type) for path, text in joined.items()
        }
        self._built[_GAMES] = File(orjson.dumps(_for_the_page(systems)), _JSON)
        self._version = _digest(b"".join(self._built[path].body for path in sorted(self._built)))

        drawings = [path for path in sources if path.startswith("/games/")]
        preloads = "".join(f'<link rel="modulepreload" href="{{build}}{d}">' for d in drawings)
        index = read("/").replace("<!-- drawings -->", preloads)
        index = index.replace("{build}", f"builds/{self._version}")
        build = {"version": self._version, "files": re.findall(r'"(builds/[^"]+)"', index)}
        self._plain = sources | {
            "/": File(index.encode(), sources["/"].content_type),
            "/builds/latest": File(orjson.dumps(build), _JSON),
            "/asyncapi.json": File(orjson.dumps(asyncapi(VERSION)), _JSON),
        }

    def find(self, path: str) -> tuple[File | None, bool]:
        """Give the file at a path, and whether that path will always have the same file."""
        if found := _IN_A_BUILD.fullmatch(path):
            version, inner = found.groups()
            # While a cluster is being upgraded, a page may come from a node with another version.
            return self._built.get(inner), version == self._version
        return self._plain.get(path), False


@cache
def site() -> Site:
    return Site()


def _for_the_page(systems: Mapping[str, JsonObject]) -> JsonObject:
    """Give what the page reads of `/systems`, with the games' actions listed by name.

    Like then stands beside like, within gzip's short window, which saves a fifth of the bytes.
    """
    games: JsonObject = {}
    actions: dict[str, JsonObject] = {}
    for key, system in systems.items():
        games[key] = {name: part for name, part in system.items() if name != "events"}
        games[key]["actions"] = list(system["actions"])
        for name, action in system["actions"].items():
            actions.setdefault(name, {})[key] = action
    return {"games": games, "actions": actions}


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:12]
