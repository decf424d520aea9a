"""Caching and compression, and the joined files that the page loads."""

import gzip
import json
import re
import subprocess

import pytest

from tablewire.server.http.bundles import join_modules, join_stylesheets
from tablewire.server.http.site import site
from tests.support.programs import program


@pytest.mark.parametrize("path", ["/", "/client.js", "/systems", "/panel/base.css"])
async def test_a_file_is_compressed_if_asked_and_not_sent_twice(host, path):
    _, plain, body = await host.http(path)
    _, packed, small = await host.http(path, headers={"Accept-Encoding": "br, gzip;q=0.5"})
    assert (gzip.decompress(small), packed["Content-Encoding"]) == (body, "gzip")
    assert int(packed["Content-Length"]) == len(small) < len(body) / 2
    assert (plain["Vary"], plain["Cache-Control"]) == ("Accept-Encoding", "no-cache")
    assert (await host.http(path, headers={"Accept-Encoding": "gzip;q=0"}))[2] == body

    status, again, nothing = await host.http(path, headers={"If-None-Match": packed["ETag"]})
    assert (status, again["ETag"], nothing) == (304, plain["ETag"], b"")
    assert (await host.http(path, headers={"If-None-Match": 'W/"other"'}))[2] == body


async def test_the_page_names_its_files_by_version_and_only_that_version_lasts(host):
    page = (await host.http("/"))[2].decode()
    latest = json.loads((await host.http("/builds/latest"))[2])
    assert f"builds/{latest['version']}/games/soc.js" in latest["files"]
    for path in re.findall(r'(?:src|href)="(.*?)"', page):
        status, headers, _ = await host.http(f"/{path}")
        assert (status, "immutable" in headers["Cache-Control"]) == (200, path in latest["files"])
    status, headers, _ = await host.http("/builds/0123/page/main.js")
    assert (status, headers["Cache-Control"]) == (200, "no-cache")


def test_joined_modules_run_as_they_would_apart():
    sources = {
        "/page/main.js": """\
/**
 * import { nothing } from "./comment.js";
 */
import { name as first, ping } from "../lib/a.js";
import {
  where,
} from "../lib/b.js";

const name = "main";
// export const unused = 1;
console.log(name, first, ping(3), where.split("/").slice(-2).join("/"));
""",
        "/lib/a.js": """\
import { pong } from "./b.js";
export const name = await Promise.resolve("a");
export function ping(count) {
  return count ? `i${pong(count - 1)}` : "";
}
""",
        "/lib/b.js": """\
import { ping } from "./a.js";
export const where = import.meta.url;
export const pong = (count) => /** @type {string} */ (`o${ping(count)}`);
""",
    }
    script = join_modules("/page/main.js", sources.__getitem__)
    command = [program("node"), "--input-type=module"]
    assert subprocess.check_output(command, input=script, text=True) == "main a ioioio lib/b.js\n"


@pytest.mark.parametrize(
    "line", ['import all from "./a.js";', "export let count = 0;", 'await import("./a.js");']
)
def test_a_module_that_cannot_be_joined_is_named(line):
    with pytest.raises(ValueError, match=r"/main\.js cannot be joined"):
        join_modules("/main.js", lambda _: f"{line}\n")


def test_a_stylesheets_imports_stand_in_their_places():
    sources = {"/a/one.css": '@import "../two.css";\np {}\n', "/two.css": "/* Why. */\nb {}\n"}
    assert join_stylesheets("/a/one.css", sources.__getitem__) == "b {}\np {}\n"


def test_the_client_is_one_file_that_exports_only_its_own_names():
    text = site().find("/client.js")[0].body.decode()
    assert "import" not in re.findall(r"^\w+|(?<=@)\w+", text, re.M)
    assert set(re.findall(r"^export (?:async )?\w+ (\w+)", text, re.M)) == {
        *("connect", "Table", "TablewireError", "parseLink", "formatLink", "randomKey")
    }
    assert site().find("/client/requests.js")[0] is None
