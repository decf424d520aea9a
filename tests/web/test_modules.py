"""The client and the panel, as a module on another origin uses them."""

import asyncio
import functools
import json
import re
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.reference import DOCS


@pytest.fixture
def their_site(tmp_path):
    """Serves `tmp_path`, on an origin that is not the server's."""
    (tmp_path / "index.html").write_text(
        "<!doctype html><style>button, h2, div { color: red; font-size: 40px }</style>"
        '<button id="theirs">Theirs</button><div id="place" style="width: 400px"></div>'
    )
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{site.server_port}/"
        site.shutdown()


def example(number, server):
    page = (DOCS / "javascript-client.md").read_text("utf-8")
    return re.findall(r"```js\n(.*?)```", page, re.S)[number].replace(
        "http://127.0.0.1:8722", server
    )


async def test_the_module_in_the_docs_works(tablewire_room, visit, their_site, tmp_path):
    link = tablewire_room.links.gm
    (tmp_path / "module.js").write_text(example(0, link.server), "utf-8")
    page = (await visit(their_site)).page
    await page.evaluate(
        "async (link) => void (await import('./module.js')).start(link, place)", str(link)
    )
    await page.get_by_role("button", name="Hit Goblin (5 left)").click()
    await expect(page.get_by_role("button", name="Hit Goblin (3 left)")).to_be_visible()
    await expect(page.get_by_role("listitem").last).to_have_text("Goblin takes 2: Health 5 → 3.")


async def test_the_panel_mounts_anywhere_and_no_style_passes_in_or_out(
    tablewire_room, visit, their_site, tmp_path
):
    link = tablewire_room.links.gm
    (tmp_path / "module.js").write_text(
        f'import {{ connect }} from "{link.server}/client.js";\n'
        f'const [element, table] = [place, await connect("{link}")];\n'
        f"{example(-1, link.server)}\nwindow.panel = panel;"
    )
    guest = await visit(their_site)
    theirs = guest.page.locator("#theirs")
    before = await theirs.bounding_box()
    await guest.page.evaluate("import('./module.js').then(() => {})")
    await guest.form("Add character", name="Ada")
    await guest.damage(["Ada"], 2)
    await guest.reads("Ada", "Health 3 / 5", "Energy")
    await expect(guest.button("End combat").or_(guest.button("Start combat"))).to_have_css(
        "font-size", "14px"
    )
    await expect(guest.card("Ada").get_by_text("Ada")).not_to_have_css("color", "rgb(255, 0, 0)")
    assert (await theirs.bounding_box())["height"] == before["height"]
    await guest.page.evaluate("panel.unmount()")
    await expect(guest.card("Ada")).to_have_count(0)


@pytest.mark.slow
async def test_the_client_in_node(tablewire_server, tablewire_room, node_modules):
    settings = {"server": tablewire_server.address, "hostKey": tablewire_server.host_key}
    command = ["node", "--test-reporter=tap", Path(__file__).with_name("client.test.js")]
    result = await asyncio.to_thread(
        subprocess.run,
        [*command, json.dumps(settings)],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert re.search(r"^# pass [1-9]", result.stdout, re.M)
