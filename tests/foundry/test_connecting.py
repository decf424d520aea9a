"""Links, seats and owners."""

import json
import mimetypes
from urllib.parse import urlsplit

from playwright.async_api import expect


def seats(world):
    return sorted((seat["name"], seat["role"]) for seat in world.table.state["seats"].values())


async def owner_is(world, token, tab):
    seat = tab and await tab.run("api.table.seat.id")
    await world.until(lambda _: world.linked(token)[1]["owner"] == seat)


async def test_the_gm_pastes_one_link_and_players_own_the_characters_of_their_actors(world):
    world.place("Mira", owner="ada")
    early = await world.open("ada")
    gm = await world.gm()
    await gm.link("mira")
    await early.until("api.table?.online")
    late = await world.seated("bram")
    await owner_is(world, "mira", early)

    await gm.edit_actor("mira", {"==ownership": {"bram": "OWNER"}})
    await owner_is(world, "mira", late)
    await late.reload()
    await late.until("api.table?.online")
    await owner_is(world, "mira", late)
    assert await world.happened("seat_reset") == []
    assert seats(world) == [("Ada", "player"), ("Bram", "player"), ("GM", "gm")]
    assert [await tab.warnings.count() for tab in world.tabs] == [0, 0, 0]
    assert world.cards("seat") == []


async def test_in_another_browser_a_user_has_the_same_seat(world):
    gm = await world.gm()
    second = await world.seated("gm")
    assert await second.run("api.table.link") == await gm.run("api.table.link")

    laptop = await world.seated("ada")
    seat = await laptop.run("api.table.seat.id")
    tablet = await world.seated("ada")
    link = await tablet.run("api.table.link")
    await laptop.until(f"api.table?.link === {link!r}")
    assert await tablet.run("api.table.seat.id") == seat
    assert seats(world) == [("Ada", "player"), ("GM", "gm")]


async def test_a_player_can_paste_the_invite_while_the_gm_is_away(world, tablewire_server):
    await world.character("Mira", owner="ada")
    gm = await world.gm()
    await gm.cut()
    ada = await world.open("ada")
    await ada.paste(f"{tablewire_server.address}/#room=elsewhere&token=anything")
    await ada.is_warned("a different room")
    await ada.paste(world.room.links.invite)
    await ada.until("api.table?.seat.name === 'Ada'")

    await gm.mend()
    await owner_is(world, "mira", ada)
    assert seats(world) == [("Ada", "player"), ("GM", "gm")]

    # Pasted again, it makes another seat, and her character goes with her.
    first = await ada.run("api.table.seat.id")
    await ada.paste(world.room.links.invite)
    await ada.until(f"api.table && api.table.seat.id !== {first!r}")
    await owner_is(world, "mira", ada)


async def test_a_gm_is_told_what_is_wrong_with_a_link(world):
    gm = await world.open("gm")
    await gm.paste("tablewire")
    await gm.is_warned("copy all of it")
    for count, link in enumerate((world.room.links.invite, world.room.links.watch), 1):
        await gm.paste(link)
        await expect(gm.warnings.filter(has_text="not a GM link")).to_have_count(count)
    assert world.hub.setting("place") is None
    assert seats(world) == [("GM", "gm")]


async def test_a_tab_that_cannot_reach_the_server_says_so_and_keeps_its_link(
    world, tablewire_server
):
    gm = await world.gm()
    await tablewire_server.stop()
    await gm.reload()
    await gm.is_warned("cannot reach Tablewire")
    assert world.room.links.gm.token in await gm.run("localStorage.getItem('tablewire-links')")


async def test_a_ws_link_on_an_https_page_is_told_what_to_do(world):
    asked = []

    async def serve_file(route):
        path = urlsplit(route.request.url).path
        await route.fulfill(body=world.hub.files[path], content_type=mimetypes.guess_type(path)[0])

    def serve_world(socket):
        asked.append(socket.url)
        socket.send(json.dumps({"op": "world", "documents": world.hub.documents}))

    page = await (await world.browsers.lend()).context.new_page()
    await page.route("**/*", serve_file)
    await page.route_web_socket("**/*", serve_world)
    gm = await world.open("gm", page=page, address="https://foundry.test")
    await gm.paste("ws://tablewire.test:8722/#room=friday&token=anything")
    await gm.is_warned("Put Tablewire behind https, start it with --public-url")
    assert asked == ["wss://foundry.test/hub/gm"]
