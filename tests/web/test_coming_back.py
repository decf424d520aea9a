"""What a browser remembers of its seats, and where each link leads it."""

import pytest
from attrs import evolve
from playwright.async_api import expect


async def go(visitor, address):
    await visitor.page.goto("about:blank")
    await visitor.page.goto(str(address))


async def seat_of(table, name):
    def find(state):
        return [key for key, seat in state["seats"].items() if seat["name"] == name]

    await table.wait_for(find)
    (seat,) = find(table.state)
    return seat


@pytest.mark.slow
async def test_the_invite_asks_a_gm_for_a_name_and_a_dead_watch_link_opens_no_seat(
    room, other, visit
):
    browser = await visit(room.links.gm)
    await expect(browser.page.get_by_text("you are GM")).to_be_visible()
    await go(browser, room.links.invite)
    await browser.take_seat("Ann")
    await other.act("reset_links")
    await go(browser, room.links.watch)
    await expect(browser.page.get_by_role("alert")).to_contain_text("has been reset")


@pytest.mark.slow
async def test_a_reset_seat_is_warned_of_and_gives_way_to_the_new_one(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await other.act("reset_seat", seat=await seat_of(other, "Ann"))
    await go(ann, room.links.invite)
    await expect(ann.page.get_by_text("You had a seat here as Ann")).to_be_visible()
    await ann.check_accessible()
    await ann.take_seat("Ann")
    await go(ann, room.links.gm.server)
    await expect(ann.page.get_by_role("link", name="as Ann")).to_have_count(1)
    await ann.page.get_by_role("link", name="as Ann").click()
    await expect(ann.page.get_by_text("you are Ann")).to_be_visible()


@pytest.mark.slow
async def test_a_removed_player_is_told_the_truth_and_keeps_no_dead_row(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await other.act("remove_seat", seat=await seat_of(other, "Ann"))
    await expect(ann.banner).to_contain_text("or its seat removed")
    await ann.page.reload()
    await expect(ann.page.get_by_role("alert")).to_contain_text("its seat or room is gone")

    token = (await other.act("add_seat", name="Ann", role="player")).result["token"]
    await go(ann, evolve(room.links.invite, token=token))
    await expect(ann.page.get_by_text("you are Ann")).to_be_visible()
    await go(ann, room.links.gm.server)
    await expect(ann.page.get_by_role("link", name="as Ann")).to_have_count(1)


@pytest.mark.slow
async def test_forgetting_a_seat_leaves_nothing_that_would_reopen_it(room, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await go(ann, room.links.gm.server)
    ann.page.once("dialog", lambda question: question.accept())
    await ann.page.get_by_role("button", name="Forget").click()
    await expect(ann.page.get_by_text("Your tables")).to_have_count(0)
    assert await ann.page.evaluate("Object.keys(localStorage)") == []
