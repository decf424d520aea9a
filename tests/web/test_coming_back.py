"""What a browser remembers of its seats, and where each link leads it."""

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


async def test_a_reset_seat_is_warned_of_and_gives_way_to_the_new_one(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await other.act("reset_seat", seat=await seat_of(other, "Ann"))
    await go(ann, room.links.invite)
    await expect(ann.page.get_by_text("You had a seat here as Ann")).to_be_visible()
    await ann.check_accessible()
    await ann.take_seat("Annie")
    await go(ann, room.links.gm.server)
    await expect(ann.page.get_by_role("link", name="as Ann")).to_have_count(1)
    await ann.page.get_by_role("link", name="as Annie").click()
    await expect(ann.page.get_by_text("you are Annie")).to_be_visible()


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


async def test_forgetting_a_seat_leaves_nothing_that_would_reopen_it(room, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await go(ann, room.links.gm.server)
    ann.page.once("dialog", lambda question: question.accept())
    await ann.page.get_by_role("button", name="Forget").click()
    await expect(ann.page.get_by_text("Your tables")).to_have_count(0)
    assert await ann.page.evaluate("Object.keys(localStorage)") == []


async def test_the_invite_names_the_room_and_refuses_a_name_that_is_seated(room, other, visit):
    await room.player("Ann")
    twin = await visit(room.links.invite, phone=True)
    await expect(twin.page.get_by_role("heading", level=1)).to_have_text("Stub table")
    await expect(twin.page.get_by_text("Standard of Combat")).to_be_visible()
    for name, seated in (("ann\u200b", "Ann"), ("GM", "GM")):
        await twin.page.get_by_label("Your name").fill(name)
        await twin.click("Take a seat")
        await expect(twin.page.get_by_role("alert")).to_contain_text(f"{seated} already has a seat")
    await twin.check_accessible()
    await twin.take_seat("Anna")
    await other.history()
    assert len(other.state["seats"]) == 3


async def test_a_shared_tablet_seats_someone_else_and_then_asks_who_it_is(room, visit):
    tablet = await visit.player(room.links.invite, "Ann")
    await go(tablet, room.links.invite)
    await tablet.page.get_by_role("link", name="Join as someone else").click()
    await tablet.take_seat("Ben")
    await go(tablet, room.links.invite)
    await expect(tablet.page.get_by_role("link", name="Go on as")).to_have_count(2)
    await tablet.check_accessible()
    await tablet.page.get_by_role("link", name="Go on as Ann").click()
    await expect(tablet.page.get_by_text("you are Ann")).to_be_visible()
