"""The odds on the page, against values that can be worked out by hand."""

import asyncio
import json

import pytest
from playwright.async_api import expect


class OddsWire:
    """Stands on a page's socket, counts its questions, and can hold back or forge the answers."""

    def __init__(self):
        self.asked, self.held, self.errors = [], [], []
        self.holding, self.refusals = False, 0
        self.answered = asyncio.Event()

    async def __call__(self, page):
        await page.route_web_socket("**/rooms/*", self._stand_between)

    def _stand_between(self, page):
        server, self._page = page.connect_to_server(), page

        def from_page(text):
            request = json.loads(text)
            if request["type"] == "odds" and self.refusals:
                self.refusals -= 1
                refusal = {"type": "error", "code": "limit", "reason": "odds_rate", "message": ""}
                return page.send(json.dumps(refusal | {"id": request["id"]}))
            self.asked += [request] if request["type"] == "odds" else []
            return server.send(text)

        def from_server(text):
            frame = json.loads(text)
            self.errors += [frame] if frame["type"] == "error" else []
            is_odds = any(request["id"] == frame.get("id") for request in self.asked)
            if is_odds:
                self.answered.set()
            return self.held.append(text) if is_odds and self.holding else page.send(text)

        page.on_message(from_page)
        server.on_message(from_server)

    def release(self):
        self.holding = False
        while self.held:
            self._page.send(self.held.pop(0))


def risk(visitor, name):
    return visitor.card(name).get_by_role("img", name="Chance of death")


def dies(one, three):
    return f"Dies {one} in 1 round, {three} in 3"


def cells(visitor, label):
    return visitor.page.locator(".stakes tr", has_text=label).get_by_role("cell")


async def dying(gm, key, marks):
    await gm.act("edit_character", target=key, sheet={"health": 0, "closer_to_death": marks})


async def places(visitor):
    script = "all => all.map((one) => JSON.stringify(one.getBoundingClientRect()))"
    return await visitor.page.locator(".prompt :is(button, input), .bar button").evaluate_all(
        script
    )


@pytest.mark.parametrize("phone", [False, True])
async def test_a_soak_shows_what_each_amount_risks_and_costs(tablewire_new_room, visit, phone):
    room, wire = await tablewire_new_room("c22", zero_health="dead"), OddsWire()
    gm, seat = await room.gm(), await room.player("Ann")
    await gm.act(
        "add_character", name="Ada", id="ada", owner=seat.seat["id"], sheet={"max_health": 3}
    )
    ann = await visit(seat.link, phone=phone, before=wire)
    await ann.sees("Ada")
    wire.holding = True
    await gm.act("damage", targets=["ada"], amount=3)
    await expect(cells(ann, "Dies")).to_have_text(["…"] * 3)
    before = await places(ann)
    wire.release()
    # She must soak 1. The Black Joker stops no soak, and only a Joker costs no card.
    await expect(ann.page.locator(".stakes [scope=col]")).to_have_text(["Soak", "1", "2", "3"])
    await expect(cells(ann, "Dies")).to_have_text(["0%"] * 3)
    await expect(cells(ann, "Cards lost").first).to_have_text(f"{20 / 21:.1f}")
    assert await places(ann) == before
    await ann.check_accessible()

    # At 1 Health all must be soaked, and the Black Joker kills if it comes before that is done.
    await gm.act("edit_character", target="ada", sheet={"health": 1})
    ways = [(red, black) for red in range(22) for black in range(22) if red != black]
    death = sum(black <= (1 if red <= 1 else 2) for red, black in ways) / len(ways)
    await expect(cells(ann, "Dies")).to_have_text([f"{death:.0%}"])
    await gm.act("set_options", options={"zero_health": "unconscious"})
    # Soaking 2 cancels all 3 if a plain card is followed by the Red Joker.
    falls = ["100%", "100%", f"{1 - 20 / 22 / 21:.0%}", f"{death:.0%}"]
    await expect(cells(ann, "Falls")).to_have_text(falls)
    await expect(cells(ann, "Dies")).to_have_text(["0%"] * 4)

    await gm.act("set_options", options={"show_odds": False})
    await expect(ann.page.locator(".stakes")).to_have_count(0)
    assert wire.errors == []


@pytest.mark.parametrize("phone", [False, True])
async def test_a_soak_opens_at_the_amounts_that_decide(tablewire_new_room, visit, phone):
    room = await tablewire_new_room("c22")
    other = await room.gm()
    await other.act("add_character", name="Ada", id="ada", sheet={"max_health": 12})
    gm = await visit(room.links.gm, phone=phone)
    await gm.sees("Ada")
    for damage, least_to_stand in ((14, 3), (22, 11)):
        await other.act("damage", targets=["ada"], amount=damage)
        falls = cells(gm, "Falls")
        await expect(falls.nth(least_to_stand)).to_have_text("0%")
        await expect(falls.nth(least_to_stand - 1)).to_contain_class("peril")
        for amount in (least_to_stand - 1, least_to_stand + 2):
            await expect(falls.nth(amount)).to_be_in_viewport(ratio=0.99)
        await other.act("undo", seq=other.seq)
        await expect(falls).to_have_count(0)


async def test_a_form_leaves_out_one_who_has_nothing_at_stake(tablewire_new_room, visit):
    room, wire = await tablewire_new_room("c22"), OddsWire()
    await (await room.gm()).act("add_character", name="Ada", sheet={"max_health": 3})
    gm = await visit(room.links.gm, before=wire)
    await gm.click("Roll initiative")
    await wire.answered.wait()
    for _ in range(3):
        await gm.page.evaluate("new Promise(requestAnimationFrame)")
    preview = gm.dialog.get_by_role("group", name="Preview")
    await expect(preview).to_have_text("What happens depends on the dice or cards.")


async def test_an_action_goes_while_its_odds_are_still_on_their_way(tablewire_new_room, visit):
    room, wire = await tablewire_new_room("c22"), OddsWire()
    other = await room.gm()
    await other.act("add_character", name="Ada", id="ada", sheet={"max_health": 3})
    wire.holding = True
    gm = await visit(room.links.gm, before=wire)
    await gm.sees("Ada")
    await other.act("damage", targets=["ada"], amount=3)
    await wire.answered.wait()
    await gm.click("Take it all")
    await gm.sees("Ada", "Unconscious")
    await gm.click("End round")
    await expect(gm.log).to_contain_text("Round 1 ends")
    await expect(gm.page.get_by_text("Sending")).to_have_count(0)


async def test_a_soak_says_that_a_later_hit_may_add_to_the_risk(tablewire_new_room, visit):
    room = await tablewire_new_room("c22")
    other = await room.gm()
    await other.act("add_character", name="Ada", id="ada", sheet={"max_health": 2})
    await other.act("damage", targets=["ada"], amount=1)
    gm = await visit(room.links.gm)
    await expect(cells(gm, "Falls")).to_have_text(["0%", "0%"])
    await other.act("damage", targets=["ada"], amount=9)
    await expect(cells(gm, "Falls")).to_have_text(["0%+", "0%+"])


async def test_a_huge_hit_has_no_more_amounts_than_the_deck_has_cards(tablewire_new_room, visit):
    room, wire = await tablewire_new_room("c22"), OddsWire()
    other = await room.gm()
    await other.act("add_character", name="Ada", id="ada", sheet={"max_health": 3})
    for _ in range(2):
        await other.act("damage", targets=["ada"], amount=1_000_000)
    gm = await visit(room.links.gm, before=wire)
    await expect(gm.page.locator(".prompt")).to_have_count(2)
    await expect(cells(gm, "Falls")).to_have_text(["100%"] * 23)
    await gm.check_accessible()
    assert (len(wire.asked), wire.errors) == (23, [])


@pytest.mark.parametrize("phone", [False, True])
async def test_a_dying_row_shows_death_in_one_and_three_rounds(room, other, visit, phone):
    await dying(other, "ada", 2)
    await dying(other, "bram", 0)
    gm = await visit(room.links.gm, phone=phone)
    await expect(risk(gm, "Ada")).to_have_text(dies("45%", f"{0.45 * 1.75:.0%}"))
    await expect(risk(gm, "Ada")).to_be_in_viewport(ratio=1)
    await expect(risk(gm, "Bram")).to_contain_text("Dies 0% in 1 round")
    await gm.check_accessible()
    await gm.reads("Ada", dies("45%", "79%"))
    await other.act("edit_character", target="bram", status="stable")
    await gm.sees("Bram", "Stable")
    await expect(risk(gm, "Bram")).to_have_count(0)


async def test_a_save_that_comes_with_a_turn_counts(tablewire_new_room, visit):
    room = await tablewire_new_room("srd5")
    other = await room.gm()
    for name, initiative in (("Ogre", 20), ("Ada", 10)):
        await other.act("add_character", name=name, id=name.lower(), sheet={"dies_at_zero": False})
        await other.act("set_initiative", target=name.lower(), value=initiative)
    await other.act("start_combat")
    await other.act("damage", targets=["ada"], amount=10)
    await other.act("edit_character", target="ada", sheet={"death_failures": 2})
    gm = await visit(room.links.gm)
    await expect(risk(gm, "Ada")).to_have_text(dies("45%", "79%"))


async def test_a_figure_goes_with_the_sheet_that_it_was_for(room, other, visit):
    await dying(other, "ada", 2)
    wire = OddsWire()
    gm = await visit(room.links.gm, before=wire)
    await expect(risk(gm, "Ada")).to_contain_text("45%")
    wire.holding = True
    for marks in (1, 0):
        await dying(other, "ada", marks)
        await gm.sees("Ada", f"{marks} of 3 marks")
        assert await risk(gm, "Ada").count() == 0
    wire.release()
    await expect(risk(gm, "Ada")).to_contain_text("Dies 0% in 1 round")
    await dying(other, "ada", 1)
    await expect(risk(gm, "Ada")).to_contain_text("Dies 5% in 1 round")


async def test_only_what_matters_is_asked_again(room, other, visit):
    await dying(other, "ada", 2)
    await dying(other, "bram", 2)
    wire = OddsWire()
    gm = await visit(room.links.gm, before=wire)
    await expect(risk(gm, "Bram")).to_contain_text("45%")
    await other.act("add_character", name="Cleo", id="cleo")
    await other.act("edit_character", target="ada", name="Adah")
    await other.act("damage", targets=["cleo"], amount=1)
    await gm.sees("Cleo", "4 / 5")
    await expect(risk(gm, "Adah")).to_contain_text("45%")
    assert len(wire.asked) == 2


async def test_forty_dying_stay_within_the_limit_on_odds(room, visit):
    other, wire = await room.gm(), OddsWire()
    for number in range(40):
        sheet = {"max_health": 5 + number, "health": 0, "closer_to_death": 2, "dies_at_zero": False}
        await other.act("add_character", name=f"Guard {number}", sheet=sheet)
    gm = await visit(room.links.gm, before=wire)
    await expect(gm.page.locator(".line .risk").first).to_be_visible()
    for _ in range(10):
        await other.act("start_combat")
        await other.act("end_combat")
    await expect(gm.page.locator(".line .risk")).to_have_text(
        [dies("45%", "79%")] * 40, timeout=90_000
    )
    assert wire.errors == []


async def test_a_question_over_the_limit_is_asked_again_later(room, other, visit):
    await dying(other, "ada", 2)
    wire = OddsWire()
    wire.refusals = 1
    gm = await visit(room.links.gm, before=wire)
    await expect(risk(gm, "Ada")).to_contain_text("45%")


async def test_a_form_that_rolls_shows_its_odds(room, other, visit):
    gm = await visit(room.links.gm)
    preview = gm.dialog.get_by_role("group", name="Preview")
    await gm.pick("Ada")
    await gm.click("Detailed hit")
    await gm.fill(amount="2d6")
    await expect(preview).to_have_text("Ada: health 50 → 38 to 48, 43.0 on average.")
    await other.act("edit_character", target="ada", sheet={"health": 12})
    await expect(preview).to_have_text("Ada: dying 3%; health 12 → 0 to 10, 5.0 on average.")
    await gm.fill(amount="3d100")
    await expect(preview).to_contain_text("Ada: dying >99%;")
    await gm.fill(amount="8d2-4")
    await expect(preview).to_contain_text("Ada: dying <1%;")
    await gm.fill(amount="20d100")
    await expect(preview).to_contain_text("Estimated from")
    await expect(preview).to_contain_text("Ada: dying ~>99%;")
    await gm.check_accessible()
    assert gm.actions == []


async def test_a_wounded_medic_sees_the_chance_that_medicine_fails(tablewire_new_room, visit):
    room = await tablewire_new_room("aal")
    gm, seat = await room.gm(), await room.player("Ann")
    await gm.act("add_character", name="Ada", id="ada", owner=seat.seat["id"])
    await gm.act("add_character", name="Bram", id="bram", visibility="full")
    await gm.act("damage", targets=["ada", "bram"], amount=6, kind="lethal")
    await gm.act("stay_conscious", actor="ada", conscious=True)
    ann = await visit(seat.link, phone=True)
    await ann.pick("Bram")
    await ann.click("Medicine")
    await ann.fill(pool=8)
    # With her penalty of 3, only the 1 and the 2 of the ten cards fall short of 8.
    await expect(ann.dialog).to_contain_text("Bram: unconscious 80%, still wounded 20%")
    await ann.page.keyboard.press("Escape")
    await gm.act("stay_conscious", actor="ada", conscious=False)
    await expect(ann.button("Medicine")).to_have_count(0)


async def test_show_odds_hides_them_from_players_alone(room, other, visit):
    await dying(other, "ada", 2)
    seat, wires = await room.player("Ann"), [OddsWire(), OddsWire()]
    await other.act("add_character", name="Cleo", id="cleo", owner=seat.seat["id"])
    await other.act("add_character", name="Ogre", id="ogre", sheet={"dies_at_zero": False})
    await dying(other, "ogre", 2)
    ann, gm = await visit(seat.link, before=wires[0]), await visit(room.links.gm)
    watcher = await visit(room.links.watch, before=wires[1])
    await expect(risk(ann, "Ada")).to_contain_text("45%")
    await expect(risk(gm, "Ogre")).to_contain_text("45%")
    await expect(risk(ann, "Ogre")).to_have_count(0)

    await other.act("set_options", options={"show_odds": False})
    await expect(risk(ann, "Ada")).to_have_count(0)
    asked = len(wires[0].asked)
    await ann.pick("Cleo")
    await ann.click("Detailed hit")
    await ann.fill(amount="2d6")
    await expect(ann.dialog).to_contain_text("What happens depends on the dice or cards.")
    await expect(risk(gm, "Ada")).to_contain_text("45%")
    await watcher.sees("Ada", "Dying")
    assert (len(wires[0].asked), wires[1].asked) == (asked, [])
