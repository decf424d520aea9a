"""Nothing that is typed is lost or doubled, whatever happens to the network or the tab."""

import re
import time

import pytest
import pytest_asyncio
from attrs import evolve
from playwright.async_api import expect

from tests.web.browser import stop_timers


@pytest_asyncio.fixture(loop_scope="session")
async def link(other, room, wire):
    """Of the seat that plays Ada, by way of the wire."""
    seat = (await other.act("add_seat", name="Ann", role="player")).result
    await other.act("edit_character", target="ada", owner=seat["seat"])
    return evolve(room.links.gm, server=wire.address, token=seat["token"])


@pytest_asyncio.fixture(loop_scope="session")
async def offline(link, wire, visit):
    """Ann's phone, which has lost the network."""
    ann = await visit(link, phone=True)
    await ann.sees("Ada", "50 / 50")
    await ann.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    wire.cut()
    await expect(ann.banner).to_contain_text("Offline")
    return ann


async def hit(visitor, amount):
    await visitor.amount.fill(str(amount))
    await visitor.amount.press("Enter")


async def reconnect(wire, *visitors):
    wire.mend()
    for visitor in visitors:
        await visitor.page.evaluate("dispatchEvent(new Event('online'))")
    for visitor in visitors:
        await expect(visitor.banner).to_be_hidden()


async def hits(table):
    events, _ = await table.history()
    return [int(amount) for event in events for amount in re.findall(r"takes (\d+)", event["text"])]


async def test_a_second_answer_behind_a_slow_one_is_not_dropped_in_silence(
    tablewire_new_room, visit
):
    room = await tablewire_new_room("c22")
    table, watcher = await room.gm(), await room.watcher()
    await watcher.close()
    for name in ("Ada", "Bram"):
        await table.act("add_character", name=name, sheet={"max_health": 9})
    gm = await visit(evolve(room.links.gm, server=watcher.wire.address))
    await gm.damage(["Ada", "Bram"], 5)
    await expect(gm.prompt("Bram")).to_be_attached()
    watcher.wire.swallow()
    await gm.page.keyboard.type("3\n3\n")
    refusal = gm.page.get_by_role("alert")
    await expect(refusal).to_contain_text("Soak 3 (Ada) is still on its way, so this one was not")
    await gm.click("Dismiss")
    await gm.click("Take it all", gm.prompt("Ada"))
    await expect(refusal).to_contain_text("this one was not sent")
    assert gm.actions == ["damage", "soak"]


async def test_a_hit_into_silence_says_sending_and_its_repeat_asks(link, other, wire, visit):
    ann = await visit(link, phone=True, before=stop_timers)
    await ann.sees("Ada", "50 / 50")
    wire.swallow()
    await hit(ann, 3)
    await ann.page.clock.run_for(1000)
    await expect(ann.banner).to_contain_text(re.compile(r"Sending….*Damage 3 \(Ada\)"))
    await ann.sees("Ada", "Damage 3 sending…")
    await ann.page.clock.run_for(7000)
    await hit(ann, 3)
    await expect(ann.page.get_by_text("You have just entered Damage 3 (Ada)")).to_be_visible()
    await ann.click("No, just once")
    await expect(ann.amount).to_have_value("")
    await reconnect(wire, ann)
    await ann.sees("Ada", "47 / 50")

    # Having looked away, Ann has not seen it land.
    await ann.page.clock.run_for(1000)
    await hit(ann, 3)
    await expect(ann.button("Yes, send both")).to_be_visible()
    assert await hits(other) == [3]
    await ann.click("Yes, send both")
    await ann.sees("Ada", "44 / 50")
    await hit(ann, 3)
    await ann.sees("Ada", "41 / 50")


async def test_an_offline_hit_shows_on_the_character_and_can_be_cancelled(offline, other, wire):
    for amount in (3, 3, 4, 4):
        await hit(offline, amount)
    await offline.sees("Ada", "50 / 50", "Damage 3 not sent yet")
    await offline.check_accessible()
    await offline.click("Cancel: Damage 3 (Ada)", offline.card("Ada"))
    await offline.click("Yes, send both")
    await reconnect(wire, offline)
    assert await hits(other) == [4, 4]
    await expect(offline.page.get_by_role("alert")).to_have_text("")


@pytest.mark.parametrize("how", ["reloaded", "closed", "opened twice"])
async def test_an_offline_hit_outlives_its_tab_and_lands_once(offline, other, wire, visit, how):
    await hit(offline, 3)
    tabs = [offline]
    if how == "reloaded":
        await offline.page.reload()
    else:
        tabs.append(await visit.another_tab(offline))
    if how == "closed":
        await tabs.pop(0).page.close()
    await tabs[-1].sees("Ada", "Damage 3 not sent yet")
    await reconnect(wire, *tabs)
    for tab in tabs:
        await tab.sees("Ada", "47 / 50")
    if how != "opened twice":
        await expect(tabs[0].page.get_by_text("now landed: Damage 3 (Ada)")).to_be_visible()
    assert await hits(other) == [3]


async def test_a_kept_hit_that_is_refused_says_that_it_did_not_land(offline, other, wire):
    await hit(offline, 3)
    await offline.page.reload()
    await offline.sees("Ada", "Damage 3 not sent yet")
    await other.act("remove_character", target="ada")
    await reconnect(wire, offline)
    await expect(offline.page.get_by_role("alert")).to_contain_text("Damage 3 (Ada) did not land")


async def test_a_kept_hit_of_a_seat_that_was_reset_is_said_to_be_unsent(offline, other, wire):
    await hit(offline, 3)
    await offline.page.reload()
    await offline.sees("Ada", "Damage 3 not sent yet")
    await other.act("reset_seat", seat=other.state["characters"]["ada"]["owner"])
    wire.mend()
    await expect(offline.page.get_by_role("alert")).to_contain_text("Not sent: Damage 3 (Ada).")


async def test_after_ten_minutes_each_hit_asks_before_it_goes(offline, other, wire):
    for amount in (3, 4, 5, 6):
        await hit(offline, amount)
    await offline.page.clock.set_system_time(time.time() + 601)
    await reconnect(wire, offline)
    await expect(offline.page.get_by_text("Damage 3 (Ada) has waited since")).to_be_visible()
    await offline.check_accessible()
    assert await hits(other) == []
    await offline.click("Discard it")
    await expect(offline.page.get_by_text("Damage 4 (Ada) has waited since")).to_be_visible()
    await offline.button("Send it").press("Enter")
    await offline.sees("Ada", "46 / 50")
    await offline.button("Discard all 2").press("Enter")
    await expect(offline.page.locator(".pending")).to_have_count(0)
    assert await hits(other) == [4]


async def test_a_form_sent_into_silence_says_so_and_then_gives_way(room, other, wire, visit):
    gm = await visit(evolve(room.links.gm, server=wire.address), before=stop_timers)
    await gm.click("Add character")
    await gm.fill(name="Cleo")
    wire.swallow()
    await gm.dialog.locator(".outcome button").press("Enter")
    await expect(gm.button("Sending…", gm.dialog)).to_be_visible()
    await gm.page.clock.run_for(15_000)
    await expect(gm.dialog).to_be_hidden()
    await expect(gm.banner).to_contain_text("Add character Cleo")
    await reconnect(wire, gm)
    await expect(gm.card("Cleo")).to_have_count(1)
