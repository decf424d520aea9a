"""The files that browsers load. A path is looked up in this list, and never on the disk."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from tablewire.rules.engine.catalog import drawing_path
from tablewire.rules.engine.registry import installed_games
from tablewire.server.http.bundles import inline_modules

CLIENT = "/client.js"

_CONTENT_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "webmanifest": "application/manifest+json",
}


@cache
def pages() -> Mapping[str, tuple[bytes, str]]:
    """Give each file's body and content type, by its path."""
    found = dict(_files_under(files("tablewire.web"), ""))
    found["/"] = found.pop("/index.html")
    for game in installed_games().values():
        if game.drawing and game.drawing.is_file():
            found[f"/{drawing_path(game)}"] = game.drawing
    # Module authors copy the client as one file, so its parts are served only inside it.
    client = inline_modules(CLIENT, lambda path: found[path].read_text("utf-8"))
    return {
        path: (file.read_bytes(), _CONTENT_TYPES[_extension(file)])
        for path, file in found.items()
        if not path.startswith("/client/")
    } | {CLIENT: (client.encode(), _CONTENT_TYPES["js"])}


def _files_under(folder: Traversable, path: str) -> Iterator[tuple[str, Traversable]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _files_under(entry, f"{path}/{entry.name}")
        elif _extension(entry) in _CONTENT_TYPES:
            yield f"{path}/{entry.name}", entry


def _extension(file: Traversable) -> str:
    return file.name.rpartition(".")[2]
