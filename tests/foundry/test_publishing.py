"""From the server to Foundry: bars, icons and cards."""

import pytest
from playwright.async_api import expect

from tests.foundry.tab import COMBAT


@pytest.mark.parametrize("version", [13, 14])
async def test_icons_and_the_defeated_mark_follow_the_character(world, version):
    await world.character("Ada")
    world.add_combat("ada")
    gm = await world.gm(version=version)
    await gm.run("standin.token('ada').actor.toggleStatusEffect('prone')")
    for name in ("Bleeding", "Homesick"):
        await world.table.act("add_condition", targets=["ada"], name=name)
    await world.table.act("damage", targets=["ada"], amount=10)
    await world.icons_show("ada", "prone", "bleeding", "tablewire-dying")

    def is_defeated():
        return world.hub.documents[f"{COMBAT}.Combatant.ada"]["defeated"]

    # After a reload, this tab has to take off an icon that it has never registered.
    await gm.reload()
    killed = await world.table.act("edit_character", target="ada", status="dead")
    await world.hub.until(is_defeated)
    assert world.icons("ada")["dead"]["overlay"]
    assert "tablewire-dying" not in world.icons("ada")
    await world.table.act("undo", seq=killed.seq)
    await world.hub.until(is_defeated, False)
    await world.table.act("heal", targets=["ada"], amount=1)
    await world.icons_show("ada", "prone")


async def test_bars_are_written_where_the_gm_says_and_never_come_back_as_actions(world):
    world.place("Ada", path="attributes.hp", owner="ada")
    gm = await world.gm()
    await world.seated("aide")
    await gm.link("ada")
    await gm.is_warned("Ada has no bar at health")
    key, _ = world.linked("ada")
    await world.table.act("damage", targets=[key], amount=3)

    def bar():
        return world.actor("ada")["system"]["attributes"]["hp"]["value"]

    await gm.run("game.settings.set('tablewire', 'barPath', 'system.attributes.hp')")
    await world.hub.until(bar, 7)
    await world.table.act("heal", targets=[key], amount=1)
    await world.hub.until(bar, 8)
    assert [len(await world.happened(kind)) for kind in ("damage", "heal")] == [1, 1]


async def test_after_a_reconnect_the_actors_catch_up_and_no_card_comes_twice(world):
    await world.character("Ada", 50)
    gm = await world.gm()

    async def hit(amount):
        await world.table.act("damage", targets=["ada"], amount=amount)

    await hit(1)
    await world.settle()
    await gm.cut()
    await hit(2)
    await hit(3)
    await gm.mend()
    await world.bar_shows("ada", 44)
    await world.settle()

    # As if the writer had posted its cards and crashed before noting that it had.
    await gm.cut()
    await gm.run(f"game.settings.set('tablewire', 'posted', {world.table.seq - 2})")
    await gm.reload()
    await world.settle()

    await gm.run("Promise.all(game.messages.contents.map((message) => message.delete()))")
    await gm.reload()
    await world.table.act("reset_links")
    await hit(4)
    await expect(gm.page.locator("#chat li p")).to_have_text(["Ada takes 4: Health 44 → 40."])
    assert [card[:11] for card in world.cards()] == [f"Ada takes {n}" for n in (1, 2, 3, 4)]


async def test_the_gm_can_undo_from_a_card(world):
    await world.character("Ada")
    gm = await world.gm()
    ada = await world.seated("ada")
    hit = await world.table.act("damage", targets=["ada"], amount=3)
    await world.bar_shows("ada", 7)
    await expect(ada.card("takes 3")).to_have_text("Ada takes 3: Health 10 → 7.")

    card = {"room": world.room.links.room, "seq": hit.seq, "undoable": True}
    content = '<div class="tablewire-card">Forged</div>'
    forged = {"content": content, "flags": {"tablewire": {"card": card}}}
    await ada.run("(card) => ChatMessage.create(card)", forged)
    await expect(gm.card("Forged")).to_have_text("Forged")

    await gm.click("Undo", gm.card("takes 3"))
    await world.bar_shows("ada", 10)
    for tab in (gm, ada):
        await expect(tab.card("takes 3")).to_have_text("Ada takes 3: Health 10 → 7.Undone")
    await gm.click("Redo", gm.card("is put back"))
    await world.bar_shows("ada", 7)
    await expect(gm.card("takes 3").get_by_role("button")).to_have_text(["Undo", "Correct…"])


async def test_a_card_shows_the_consequences_before_it_is_corrected_or_taken_back(world):
    await world.character("Ada", 20)
    gm = await world.gm()
    for amount in (6, 2, 1):
        await world.table.act("damage", targets=["ada"], amount=amount)
    await world.bar_shows("ada", 11)

    await gm.click("Correct…", gm.card("takes 6"))
    await gm.dialog.get_by_label("Amount").fill("3")
    await expect(gm.dialog).to_contain_text("health 11 → 14")
    assert world.bar("ada") == 11
    await gm.click("Correct it", gm.dialog)
    await world.bar_shows("ada", 14)
    await expect(gm.card("takes 6")).to_contain_text("Corrected")

    await gm.click("Undo", gm.card("takes 2"))
    await expect(gm.dialog).to_contain_text("health 14 → 16")
    assert world.bar("ada") == 14
    await gm.click("Take it back", gm.dialog)
    await world.bar_shows("ada", 16)
    await expect(gm.card("takes 2").first).to_contain_text("Undone")


async def test_hostile_names_are_only_ever_text(world):
    name = '<img src=x onerror="hit=1"> [[1d6]] @UUID[Actor.x] &Reference[x]'
    await world.table.act("add_character", name=name)
    token = world.place(name, None, owner="ada")
    gm = await world.gm()
    await gm.select(token)
    await gm.click("Link the selected tokens to Tablewire")

    async def shows_it_as_text(place):
        await expect(place.first).to_be_visible()
        assert name in (await place.first.text_content()).replace("\u2060", "")
        assert await gm.page.locator("img, a.live").count() == 0

    await shows_it_as_text(gm.dialog)
    await gm.answer("Link", onerror="A new character")
    await shows_it_as_text(gm.card("joins"))
    await shows_it_as_text(gm.warnings)
    assert await gm.run("globalThis.hit") is None
