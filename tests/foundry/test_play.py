"""From Foundry to the server: linking, bars, the HUD, the window and macros."""

import pytest
from playwright.async_api import expect


async def test_tokens_are_linked_to_new_and_existing_characters_in_one_step(world):
    await world.table.act("add_character", name="Mira", id="mira", visibility="full")
    await world.table.act("add_character", name="The captain", id="captain")
    for name in ("Mira", "Guard"):
        world.place(name)
    world.place("Wolf", (4, 9))
    gm = await world.gm()

    await gm.link("mira", "guard", "wolf", Guard="The captain")
    assert [world.linked(token)[0] for token in ("mira", "guard")] == ["mira", "captain"]
    _, wolf = world.linked("wolf")
    assert (wolf["name"], wolf["visibility"]) == ("Wolf", "summary")
    assert wolf["bar"] == {"value": 4, "max": 9, "temp": 0}
    await world.hub.until(lambda: world.actor("mira")["system"]["health"], {"value": 5, "max": 5})

    await gm.click("Link the selected tokens to Tablewire")
    await gm.is_warned("not linked yet")


@pytest.mark.parametrize("world", ["c22"], indirect=True)
async def test_a_token_without_a_bar_is_asked_for_the_maximum_that_the_game_needs(world):
    world.place("Mira", None, owner="ada")
    gm = await world.gm()
    await gm.link("mira", Maximum_health=12)
    assert world.linked("mira")[1]["bar"]["max"] == 12
    await gm.is_warned("Mira has no bar at health")


async def test_what_is_typed_in_a_bar_or_a_sheet_becomes_an_action(world):
    await world.character("Ada", 15)
    await world.character("Ogre", 15, visibility="summary")
    world.place("Crate")
    gm = await world.gm()
    for typed, left in (("-3", 12), ("+1", 13), ("11", 11), ("-10%", 9)):
        await gm.type_in_bar("ada", typed)
        await world.bar_shows("ada", left)
    await gm.edit_actor("ada", {"system.health.value": 4, "system.notes": "Limping"})
    await world.bar_shows("ada", 4)
    assert world.actor("ada")["system"]["notes"] == "Limping"

    # The ogre's bar in Foundry stays at 15.
    for typed, left in (("-10", 5), ("8", 8)):
        await gm.type_in_bar("ogre", typed)
        await world.until(lambda _, left=left: world.linked("ogre")[1]["bar"]["value"] == left)
        await gm.flush()

    await gm.edit_actor("ada", {"system.health": {"value": None, "max": 99}})
    await world.hub.until(lambda: world.actor("ada")["system"]["health"], {"value": 4, "max": 15})
    await gm.type_in_bar("crate", "-3")
    await world.bar_shows("crate", 7)
    assert [len(await world.happened(kind)) for kind in ("damage", "heal")] == [5, 2]


@pytest.mark.parametrize("world", ["aal"], indirect=True)
async def test_a_bar_asks_for_the_kind_where_the_game_needs_one(world):
    world.place("Ada", (8, 10), owner="ada")
    gm = await world.gm()
    await gm.link("ada")
    await gm.type_in_bar("ada", "-1")
    await expect(gm.dialog).to_be_visible()
    await gm.page.keyboard.press("Escape")

    await gm.type_in_bar("ada", "-3")
    await expect(gm.dialog.get_by_label("Amount")).to_have_value("3")
    await gm.answer("Damage", Kind="Lethal")
    await world.bar_shows("ada", 5)
    await world.settle()
    sheet = world.linked("ada")[1]["sheet"]
    assert (sheet["bruising"], sheet["lethal"]) == (2, 3)
    await gm.type_in_bar("ada", "+1")
    assert len(await world.happened("heal")) == 1


async def test_the_hud_damages_and_heals_all_the_selected_tokens(world):
    for name in ("Ada", "Bram", "Cato"):
        await world.character(name)
    world.place("Crate")
    gm = await world.gm()
    await expect((await gm.hud("crate")).get_by_role("button")).to_have_count(0)

    await gm.select("ada", "bram", "crate")
    for action, amount, left in (("Damage", 4, 6), ("Heal", 1, 7)):
        await gm.click(action, await gm.hud("ada"))
        await gm.answer(action, Amount=amount)
        await world.bar_shows("bram", left)
    await world.settle()
    assert [world.bar(token) for token in ("ada", "bram", "cato", "crate")] == [7, 7, 10, 10]
    assert world.cards("takes") == ["Ada takes 4: Health 10 → 6. Bram takes 4: Health 10 → 6."]


async def test_the_window_holds_the_panel_and_follows_a_new_link(world):
    await world.character("Ada")
    gm = await world.open("gm")
    await gm.click("Open the Tablewire table")
    await gm.answer("Connect", link=world.room.links.gm)
    ada = gm.window.get_by_role("article", name="Ada", exact=True)
    await gm.run("hotkeys = []; addEventListener('keydown', (event) => hotkeys.push(event.key))")
    await ada.get_by_role("checkbox").check()
    await gm.page.keyboard.type("3\n")
    await world.bar_shows("ada", 7)
    assert await gm.run("hotkeys") == []

    await gm.click("Close window")
    await gm.click("Open the Tablewire table")
    await expect(ada).to_contain_text("7 / 10")
    added = await world.table.act("add_seat", name="Keeper", role="gm")
    links = world.room.links
    await gm.paste(str(links.gm).replace(links.gm.token, added.result["token"]))
    await expect(gm.window).to_contain_text("you are Keeper")


async def test_a_hit_entered_offline_in_the_panel_outlives_a_reload(world):
    await world.character("Ada")
    gm = await world.gm()
    await gm.click("Open the Tablewire table")
    await gm.window.get_by_role("checkbox", name="Pick Ada").check()
    await gm.cut()
    await gm.page.keyboard.type("3\n")
    await expect(gm.window).to_contain_text("Damage 3 (Ada)")
    await gm.reload()
    await world.bar_shows("ada", 7)
    await gm.click("Open the Tablewire table")
    await expect(gm.window).to_contain_text("now landed: Damage 3 (Ada)")


async def test_macros_act_and_hooks_tell_each_seat_what_it_may_know(world):
    await world.character("Ada", owner="ada")
    await world.character("Ogre", visibility="summary")
    gm = await world.gm()
    ada = await world.seated("ada")
    await world.settle()
    for tab in (gm, ada):
        await tab.run("""heard = []; seqs = new Set();
            Hooks.on('tablewire.event', ({ text }) => heard.push(text));
            void Hooks.on('tablewire.change', () => seqs.add(api.table.seq))""")

    await gm.select("ogre")
    ack = await gm.run("api.damage({ amount: 2 })")
    await ada.run("api.damage({ amount: 1 }, [standin.token('ada')])")
    await gm.run("api.heal({ amount: 1 })")
    await ada.until("heard.length === 3")
    assert (await gm.run("heard"))[0] == "Ogre takes 2: Health 10 → 8."
    assert (await ada.run("heard"))[:2] == ["Ogre takes damage.", "Ada takes 1: Health 10 → 9."]
    assert ack["seq"] in await ada.run("[...seqs]")
    assert await ada.run("api.characterOf(standin.token('ada').actor)") == "ada"
    assert await ada.run("api.act('end_round').catch((error) => error.code)") == "forbidden"
    again = "api.act('end_round', {}, { id: 'once' }).then((ack) => ack.duplicate)"
    assert [await gm.run(again), await gm.run(again)] == [False, True]
