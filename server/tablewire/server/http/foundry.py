"""The Foundry VTT module, as a manifest and a zip."""

import io
from functools import cache
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson

from tablewire.server import VERSION
from tablewire.server.http.pages import pages

MODULE_ID = "tablewire"
MANIFEST = "module.json"
ARCHIVE = "tablewire.zip"


def manifest(public_url: str | None) -> bytes:
    """Without an address the module still works, but Foundry cannot fetch or update it."""
    addresses = {"manifest": MANIFEST, "download": ARCHIVE} if public_url else {}
    fields = {
        "id": MODULE_ID,
        "title": "Tablewire",
        "description": "Health, damage, healing and death, kept by a Tablewire server.",
        "version": VERSION,
        "authors": [{"name": "Tablewire"}],
        # `verified` would claim that it has been run in Foundry itself.
        "compatibility": {"minimum": "13"},
        "esmodules": ["foundry/main.js"],
        "styles": ["foundry/foundry.css"],
        "languages": [{"lang": "en", "name": "English", "path": "foundry/en.json"}],
        "socket": True,
        **{key: f"{public_url}/foundry/{name}" for key, name in addresses.items()},
    }
    return orjson.dumps(fields, option=orjson.OPT_INDENT_2)


def module_files(public_url: str | None) -> dict[str, bytes]:
    return _code() | {MANIFEST: manifest(public_url)}


def archive(public_url: str | None) -> bytes:
    """Any request may name another address, so only the rest is compressed once and kept."""
    return _zipped({MANIFEST: manifest(public_url)}, after=_zipped_code())


def _code() -> dict[str, bytes]:
    return {
        path[1:]: body
        for path, (body, _) in pages().items()
        if path.startswith(("/client.js", "/panel/", "/tabletop/", "/foundry/"))
    }


@cache
def _zipped_code() -> bytes:
    return _zipped(_code())


def _zipped(files: dict[str, bytes], *, after: bytes = b"") -> bytes:
    buffer = io.BytesIO(after)
    with ZipFile(buffer, "a") as zipped:
        for name, body in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            zipped.writestr(entry, body, ZIP_DEFLATED)
    return buffer.getvalue()
