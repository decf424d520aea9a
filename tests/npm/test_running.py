"""The npm package at run time: in each Node that we name, and bundled for a browser."""

import asyncio
import re
import sys

import pytest

from tests.support.programs import free_port
from tests.support.reference import DOCS

pytestmark = pytest.mark.slow

ESBUILD = "node_modules/.bin/esbuild"
A_HIT = """
import { connect } from "tablewire-client";

export async function hit(link: string) {
  const table = await connect<"soc">(link);
  await table.act("add_character", { name: "Ada", id: "ada" });
  await table.act("damage", { targets: ["ada"], amount: 2 });
  table.close();
  return table.state.characters.ada.sheet?.health;
}
"""


def test_the_chat_bots_own_test_passes(project, with_node):
    test = [DOCS / "chat-bot/test_bot.py", "-q", "-p", "no:cacheprovider", "-c", "/dev/null"]
    assert "2 passed" in project.run(sys.executable, "-m", "pytest", *test, env=with_node)


def test_the_manual_shows_the_whole_chat_bot():
    page = (DOCS / "javascript-client.md").read_text("utf-8")
    assert (DOCS / "chat-bot/bot.js").read_text("utf-8") in re.findall(
        r"```js\n(.*?)```", page, re.S
    )


def test_a_wrong_address_is_a_clear_error(project, with_node):
    script = """
        import { connect, TablewireError } from "tablewire-client";
        const error = await connect(process.argv[2]).catch((error) => error);
        console.log(error instanceof TablewireError, error.code);
    """
    link = f"http://127.0.0.1:{free_port()}/#room=a&token=b"
    said = project.run("node", project.write("wrong.js", script), link, env=with_node)
    assert said == "true disconnected\n"


async def test_a_bundle_for_node_works(project, tablewire_room, with_node):
    source = project.write("hit.ts", A_HIT + "hit(process.argv[2]).then(console.log);")
    project.run(ESBUILD, source, "--bundle", "--platform=node", "--outfile=hit.cjs")
    link = str(tablewire_room.links.gm)
    assert await asyncio.to_thread(project.run, "node", "hit.cjs", link, env=with_node) == "3\n"


async def test_a_bundle_for_a_browser_works_without_nodes_socket(project, tablewire_room, chromium):
    bundle = project.run(ESBUILD, project.write("hit.ts", A_HIT), "--bundle", "--global-name=mod")
    assert "node_modules/ws" not in bundle
    link = tablewire_room.links.gm
    async with await chromium.new_context(bypass_csp=True) as context:
        page = await context.new_page()
        await page.goto(f"{link.server}/healthz")
        await page.add_script_tag(content=bundle)
        assert await page.evaluate("(link) => mod.hit(link)", str(link)) == 3
