"""Chat cards, when the host imports an earlier copy of the world's room."""

import pytest

from tests.support.restoring import export_room


async def hit(table, target, *amounts):
    for amount in amounts:
        await table.act("damage", targets=[target], amount=amount)


@pytest.mark.parametrize("foundry_is", ["open", "closed"])
@pytest.mark.parametrize("hits_since", [1, 3], ids=["shorter", "longer"])
async def test_an_old_cards_undo_is_refused_and_new_actions_get_cards(
    tablewire_server, world, tmp_path, foundry_is, hits_since
):
    for name in ("Ada", "Bram"):
        await world.character(name, 50)
    gm = await world.gm()
    await hit(world.table, "ada", 5)
    restore = await export_room(tablewire_server, world.room, tmp_path)
    await hit(world.table, "ada", 1, 2)
    await world.settle()
    address = gm.page.url
    await gm.run("void Hooks.on('tablewire.historyReplaced', () => { globalThis.told = true })")

    if foundry_is == "closed":
        await gm.page.goto("about:blank")
    await restore()
    await hit(world.table, "bram", *[7] * hits_since)
    if foundry_is == "closed":
        await gm.page.goto(address)
    await gm.until("globalThis.told" if foundry_is == "open" else "globalThis.standin")
    await gm.until("api.table?.holdsLease")
    await world.hub.until(lambda: len(world.cards("Bram takes 7")), hits_since)
    await world.bar_shows("ada", 45)

    await gm.click("Undo", gm.card("Ada takes 1"))
    await gm.is_warned("no longer in the room's history")
    await gm.click("Undo", gm.card("Bram takes 7").last)
    await world.bar_shows("bram", 50 - 7 * (hits_since - 1))
    await world.settle()
    assert sum(card.startswith("Ada takes") for card in world.cards()) == 3
