"""The manifest, the zip and the language file. These need no browser."""

import io
import json
import posixpath
import re
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from tablewire.server import VERSION
from tablewire.server.cli import main

PUBLIC_URL = "https://games.test/tablewire"


def unzipped(body):
    zipped = ZipFile(io.BytesIO(body))
    return {name: zipped.read(name) for name in zipped.namelist()}


async def fetched(host, name, content_type):
    status, headers, body = await host.http(f"/foundry/{name}")
    assert (status, headers["Content-Type"]) == (200, content_type)
    return body


@pytest.fixture
async def files(start_host):
    host = await start_host(public_url=PUBLIC_URL)
    return unzipped(await fetched(host, "tablewire.zip", "application/zip"))


async def test_the_manifest_has_the_fields_that_foundry_needs(start_host):
    host = await start_host(public_url=PUBLIC_URL)
    served = await fetched(host, "module.json", "application/json")
    files = unzipped(await fetched(host, "tablewire.zip", "application/zip"))
    assert files["module.json"] == served

    manifest = json.loads(served)
    assert (manifest["id"], manifest["version"], manifest["socket"]) == ("tablewire", VERSION, True)
    assert all(manifest[field] for field in ("title", "description", "authors"))
    assert manifest["compatibility"] == {"minimum": "13"}
    assert manifest["manifest"] == f"{PUBLIC_URL}/foundry/module.json"
    assert manifest["download"] == f"{PUBLIC_URL}/foundry/tablewire.zip"
    (language,) = manifest["languages"]
    assert {*manifest["esmodules"], *manifest["styles"], language["path"]} <= files.keys()


async def test_without_a_public_url_the_download_is_where_the_manifest_was_asked_for(host):
    manifest = json.loads(await fetched(host, "module.json", "application/json"))
    # `host.http` asks for the host "x".
    assert manifest["download"] == "http://x/foundry/tablewire.zip"
    files = unzipped(await fetched(host, "tablewire.zip", "application/zip"))
    assert json.loads(files["module.json"]) == manifest


def test_every_import_and_stylesheet_is_in_the_zip(files):
    needed = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        for name, body in files.items()
        if name.endswith((".js", ".css"))
        for path in re.findall(r'"([\w./-]+\.(?:js|css))"', body.decode())
    }
    assert {"client.js", "panel/panel.js", "panel/base.css"} <= needed <= files.keys()


def test_every_language_key_that_is_used_exists_and_none_is_unused(files):
    def keys(words, prefix=""):
        for key, value in words.items():
            yield from keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]

    ours = [body for name, body in files.items() if re.fullmatch(r"foundry/.*\.js", name)]
    source = b"".join(ours).decode()
    used = {
        *re.findall(r'\bt\("([\w.]+)"', source),
        *re.findall(r'"TABLEWIRE\.([\w.]+)"', source),
        *re.findall(r'"([A-Z][a-z]+\.[A-Z]\w+)"', source),
        *(f"State.{state}" for state in ("amended", "undone", "dropped")),
    }
    assert used == set(keys(json.loads(files["foundry/en.json"])["TABLEWIRE"]))


def test_the_command_writes_what_the_server_serves(files, tmp_path):
    out = tmp_path / "modules"
    command = ["foundry-module", "--out", str(out), "--public-url", PUBLIC_URL]
    assert CliRunner().invoke(main, command).exit_code == 0
    folder = out / "tablewire"
    written = {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*.*")}
    assert written == files == unzipped((out / "tablewire.zip").read_bytes())
    assert (out / "module.json").read_bytes() == files["module.json"]


def test_without_a_public_url_the_command_names_no_address(tmp_path):
    assert CliRunner().invoke(main, ["foundry-module", "--out", str(tmp_path)]).exit_code == 0
    manifest = json.loads((tmp_path / "tablewire" / "module.json").read_bytes())
    assert manifest.keys() & {"id", "manifest", "download"} == {"id"}


def test_the_command_says_what_it_cannot_write(tmp_path):
    (tmp_path / "tablewire").touch()
    result = CliRunner().invoke(main, ["foundry-module", "--out", str(tmp_path)])
    assert result.exit_code == 1
    assert f"Cannot write {tmp_path / 'tablewire'}" in result.output
