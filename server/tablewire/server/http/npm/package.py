"""The package as a tarball. Its bytes never vary, since a lockfile keeps their hash."""

import gzip
import io
import tarfile
from functools import cache
from importlib.resources import files

import orjson

from tablewire.rules.engine.registry import installed_games
from tablewire.server import VERSION
from tablewire.server.http.npm.declarations import declarations
from tablewire.server.http.pages import CLIENT, pages

NAME = "tablewire-client"

_MANIFEST = {
    "name": NAME,
    "version": VERSION,
    "description": "The Tablewire client, with types for one server's games",
    "type": "module",
    "types": "./client.d.ts",
    "exports": {
        ".": {"types": "./client.d.ts", "node": "./node.mjs", "default": "./client.js"},
        "./package.json": "./package.json",
    },
    "sideEffects": False,
    "engines": {"node": ">=20"},
    "dependencies": {"ws": "^8.17.1"},
}


def package_files() -> dict[str, bytes]:
    folder = files("tablewire.web") / "npm"
    sources = [folder / "node.mjs", folder / "client.d.ts"]
    client, _ = pages()[CLIENT]
    return {
        "package.json": orjson.dumps(_MANIFEST, option=orjson.OPT_INDENT_2),
        "games.d.ts": declarations(installed_games().values()).encode(),
        "client.js": client,
        **{source.name: source.read_bytes() for source in sources},
    }


@cache
def tarball() -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, body in package_files().items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(body)
            archive.addfile(entry, io.BytesIO(body))
    return gzip.compress(buffer.getvalue(), mtime=0)
