"""Undo and Correct… in the log."""

from playwright.async_api import expect


async def press(visitor, name):
    await visitor.page.get_by_role("button", name=name).click()


async def test_a_wrong_hit_is_corrected_in_its_own_form_under_later_ones(room, other, visit):
    await other.act("damage", targets=["ada"], amount=30)
    await other.act("damage", targets=["ada", "bram"], amount=4)
    gm = await visit(room.links.gm)
    await press(gm, "Correct…: Ada takes 30")
    await expect(gm.dialog.get_by_label("Amount")).to_have_value("30")
    await expect(gm.dialog.get_by_role("checkbox", name="Ada").first).to_be_checked()
    await gm.click("Correct it")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Change what was wrong")
    await gm.fill(amount=3)
    await expect(gm.dialog).to_contain_text("Ada takes 3: Health 50 → 47")
    await gm.check_accessible()
    await gm.submit()
    await gm.sees("Ada", "43 / 50")
    await expect(gm.log.locator(".amended")).to_contain_text("Ada takes 30")


async def test_an_undo_that_later_actions_depend_on_shows_what_follows_first(room, other, visit):
    await other.act("damage", targets=["ada"], amount=50)
    await other.act("stabilize", actor="bram", target="ada", roll=20)
    gm = await visit(room.links.gm)
    await press(gm, "Undo: Ada takes 50")
    await expect(gm.dialog).to_contain_text("is dropped")
    await gm.check_accessible()
    await gm.click("Leave it")
    assert gm.actions == ["undo"]
    await press(gm, "Undo: Ada takes 50")
    await gm.click("Take it back")
    await gm.sees("Ada", "50 / 50")
    await expect(gm.log.locator(".dropped")).to_contain_text("stabilises")
    await expect(gm.page.get_by_role("button", name="Undo: Ada takes 50")).to_have_count(0)


async def test_correcting_one_field_of_a_sheet_keeps_the_others(room, other, visit):
    seat = (await other.act("add_seat", name="Cy", role="player")).result["seat"]
    sheet = {"max_health": 90, "rations": None, "skills": {"Lore": 2}}
    await other.act("add_character", name="Cleo", id="cleo", owner=seat, sheet=sheet)
    gm = await visit(room.links.gm)
    await press(gm, "Correct…: Cleo joins")
    await gm.submit(max_health=9)
    await other.wait_for(lambda state: state["characters"]["cleo"]["bar"]["max"] == 9)
    cleo = other.state["characters"]["cleo"]["sheet"]
    assert (cleo["rations"], cleo["skills"]) == (None, {"Lore": 2})


async def test_an_action_with_nothing_to_correct_opens_no_form(room, other, visit):
    await other.act("set_initiative", target="ada", value=2)
    await other.act("set_initiative", target="bram", value=1)
    await other.act("start_combat")
    await other.act("next_turn", current="ada")
    await other.act("end_combat")
    await other.act("end_day")
    gm = await visit(room.links.gm)
    for words in ("Combat starts", "Bram has the turn", "Combat ends"):
        entry = gm.log.get_by_role("listitem").filter(has_text=words)
        await expect(entry.get_by_role("button")).to_have_text(["Undo"])
    await press(gm, "Correct…: Day")
    await expect(gm.page.get_by_text("nothing to correct. Undo takes it back")).to_be_visible()
    await expect(gm.dialog).to_be_hidden()


async def test_the_dialogs_open_with_no_panel(room, other, visit):
    hit = await other.act("damage", targets=["ada"], amount=30)
    guest = await visit(room.links.gm.server)
    await guest.page.evaluate(
        """async ([link, seq]) => {
          const table = await (await import("./client.js")).connect(link);
          const { events } = await table.history({ after: seq - 1 });
          const { openCorrection } = await import("./panel/corrections.js");
          globalThis.done = openCorrection(table, "correct", events[0]);
        }""",
        [str(room.links.gm), hit.seq],
    )
    await guest.submit(amount=3)
    await guest.page.evaluate("done")
    await other.wait_for(lambda state: state["characters"]["ada"]["bar"]["value"] == 47)
