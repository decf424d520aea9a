"""Making a room, and the lists of tables and rooms."""

import json
import re

import pytest
from playwright.async_api import expect

from tablewire.client import Lobby
from tablewire.client.testing import ThrowawayServer
from tablewire.rules.engine.registry import installed_games
from tests.support.chromium import HOME_NETWORK


@pytest.fixture
def server(tmp_path):
    with ThrowawayServer(tmp_path) as server:
        yield server


def host_link(server):
    return f"{server.address}/#host_key={server.host_key}"


async def test_every_games_questions_are_in_plain_words_and_become_its_options(server, visit):
    host = await visit(host_link(server))
    for game in installed_games().values():
        await host.page.get_by_label("Room name").fill(game.title)
        await host.page.get_by_role("radio", name=game.title).check()
        questions = host.page.get_by_role("group", name="?")
        await expect(questions.nth(2)).to_be_visible()
        assert "_" not in await host.page.locator("form").first.inner_text()
        await questions.last.get_by_role("radio").last.check()
        await host.click("Make the room")
        await expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
        await host.page.get_by_role("link", name="Back to the front page").click()
    rooms = [json.loads(frame) for frame in host.frames]
    made = {
        f["state"]["room"]["system"]: f["state"]["room"]["options"] for f in rooms if "state" in f
    }
    assert {options["players_may_target"] for options in made.values()} == {"visible"}
    assert (made["soc"]["death_saves"], made["aal"]["death"]) == ("ask", "storyteller")
    assert (made["c22"]["zero_health"], made["covenant"]["bid_must"]) == ("dead", "meet")


@pytest.mark.parametrize(("name", "warnings"), [("127.0.0.1", 1), (HOME_NETWORK, 0)])
async def test_links_that_no_phone_can_open_say_so(server, visit, name, warnings):
    host = await visit(host_link(server).replace("127.0.0.1", name), phone=True)
    await host.page.get_by_label("Room name").fill("Friday")
    await host.click("Make the room")
    await expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
    await expect(host.page.get_by_text("--host 0.0.0.0")).to_have_count(warnings)
    await host.check_accessible()


async def test_the_host_downloads_resets_and_deletes_and_a_player_sees_it_gone(server, visit):
    lobby = Lobby(server.address, server.host_key)
    links = await lobby.create_room("Zoë's <b>night</b>", "c22")
    await lobby.create_room("Other")
    ann = await visit.player(links.invite, "Ann")
    host = await visit(host_link(server))
    rooms = host.page.get_by_role("region", name="Rooms on this server").get_by_role("listitem")
    await expect(rooms).to_contain_text(["Standard of Combat", "C22"], ignore_case=False)
    await host.check_accessible()

    async with host.page.expect_download() as started:
        await host.click("Download: Zoë's <b>night</b>")
    download = await started.value
    assert download.suggested_filename == "Zoë-s-b-night-b.json"
    saved = json.loads((await download.path()).read_bytes())
    assert (saved["room"]["id"], len(saved["log"])) == (links.gm.room, 1)

    host.page.once("dialog", lambda question: question.dismiss())
    await host.click("Delete: Other")
    host.page.on("dialog", lambda question: question.accept())
    await host.click("Delete: Zoë's <b>night</b>")
    await expect(rooms).to_have_count(1)
    await host.click("New GM link: Other")
    await host.page.get_by_role("link", name="Open the table").click()
    await expect(host.page.get_by_text("you are GM")).to_be_visible()

    await ann.page.goto(server.address)
    tables = ann.page.get_by_role("region", name="Your tables")
    await expect(tables).to_contain_text("C22 · Gone: the room was deleted")
    await expect(tables.get_by_role("link")).to_have_count(0)
    await ann.check_accessible()


async def test_making_a_room_on_a_dead_link_says_so_and_can_be_tried_again(
    room, wire, tablewire_server, visit
):
    host = await visit(f"{wire.address}/")
    await host.page.get_by_label("Room name").fill("Friday")
    await host.page.get_by_label("Host key").fill(tablewire_server.host_key)
    wire.swallow()
    await host.click("Make the room")
    await expect(host.button("Making the room…")).to_be_visible()
    await expect(host.page.get_by_role("alert").first).to_contain_text("not answering")
    wire.mend()
    await host.click("Try again")
    await expect(host.page.get_by_role("heading", level=1)).to_have_text("Friday is ready")


async def test_a_pasted_link_opens_its_table(room, visit):
    ann = await visit(room.links.gm.server, phone=True)
    for text in ("nonsense", f" {room.links.invite} "):
        await ann.page.get_by_label("A link to a table").fill(text)
        await ann.click("Join")
        await expect(
            ann.page.get_by_text(re.compile("copy all of it|You are invited"))
        ).to_be_visible()
    await ann.take_seat("Ann")
