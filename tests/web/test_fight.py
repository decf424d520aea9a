"""Running a fight."""

import pytest
from playwright.async_api import expect

from tests.web.tables import fight_of_sixteen


async def test_a_whole_turn_by_keyboard(room, visit):
    await fight_of_sixteen(room)
    gm = await visit(room.links.gm)
    keys, turn = gm.page.keyboard, gm.page.get_by_role("group", name="Turn")
    await expect(turn).to_contain_text("Round 1Goblin 6 then Ada")
    await keys.type("n")
    await expect(turn).to_contain_text("Ada then Dire wolf 3")

    await keys.press("ArrowDown")
    await keys.type("x")
    await keys.press("Shift+ArrowDown")
    await keys.type("4h\n")
    await gm.sees("Dire wolf 3", "1 / 9")
    await gm.sees("Dov", "10 / 10 +1")
    await keys.type("u")
    await gm.sees("Dire wolf 3", "9 / 9")

    await keys.type("/ogre\nc")
    await keys.type("Dazed\n")
    await gm.sees("Ogre chieftain", "Dazed")
    await expect(gm.dialog).to_be_hidden()
    await keys.type("/elsp\nt")
    await expect(gm.card("Elspeth")).to_have_attribute("aria-current", "true")
    await keys.type("?")
    await expect(gm.dialog).to_contain_text("Next turn")
    await gm.check_accessible()


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
async def test_a_name_picks_alone_and_a_box_or_a_modifier_adds(room, other, visit, phone):
    await other.act("add_character", name="Cleo")
    gm = await visit(room.links.gm, phone=phone)
    chosen = gm.page.locator(".chosen b")
    for name, modifiers, picked in (
        ("Ada", [], "Ada"),
        ("Cleo", [], "Cleo"),
        ("Ada", ["ControlOrMeta"], "Cleo, Ada"),
        ("Ada", [], "Ada"),
        ("Cleo", ["Shift"], "Ada, Bram, Cleo"),
        ("Bram", [], "Bram"),
    ):
        await gm.card(name).locator(".name").click(modifiers=modifiers)
        await expect(chosen).to_have_text(picked)
    await gm.pick("Ada")
    await gm.click("½ Halve: Ada")
    await gm.page.keyboard.type("9\n")
    await gm.sees("Ada", "46 / 50")
    await gm.sees("Bram", "41 / 50")


async def test_initiative_is_rolled_or_typed_and_next_goes_round(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.form("Roll initiative")
    await gm.form("Type initiative", bram=12.5)
    await expect(gm.page.locator(".name b")).to_have_text(["Bram", "Ada"])
    await gm.click("Start combat")
    turn = gm.page.get_by_role("group", name="Turn")
    for now in ("Round 1Bram", "Round 1Ada", "Round 2Bram"):
        await expect(turn).to_contain_text(now)
        await gm.click("Next")


async def test_a_condition_lasts_to_a_turn_and_burns(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.pick("Ada")
    await gm.click("Condition")
    await gm.dialog.get_by_text("Until a turn").click()
    await gm.dialog.get_by_text("Damage each round").click()
    await gm.check_accessible()
    await gm.submit(name="Burning", whose_next_turn="Bram", amount="1d6")
    await gm.reads("Ada", "Burning · 1d6 a round · to the end of Bram's turn")


async def test_a_form_remembers_its_actors_figures_and_enter_sends_it(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.pick("Ada", "Bram")
    await gm.form("Attack", dice="1d4+1", modifier=3, roll=2, defence_roll=19)
    await gm.pick("Bram", "Ada")
    await gm.click("Attack")
    await expect(gm.dialog.get_by_label("Dice", exact=True)).to_have_value("")
    await gm.fill(actor="Ada", target="Bram")
    for label, value in (("Dice", "1d4+1"), ("Modifier", "3"), ("Roll", "")):
        await expect(gm.dialog.get_by_label(label, exact=True)).to_have_value(value)
    await gm.dialog.get_by_label("Target", exact=True).press("Enter")
    await expect(gm.dialog).to_be_hidden()
    assert gm.actions == ["attack", "attack"]


async def test_a_waiting_choice_can_sound_and_vibrate(room, other, visit):
    async def listen(page):
        await page.add_init_script(
            """window.heard = [];
            navigator.vibrate = () => heard.push("buzz");
            OscillatorNode.prototype.start = () => heard.push("tone");
            OscillatorNode.prototype.stop = () => {};"""
        )

    gm = await visit(room.links.gm, phone=True, before=listen)
    await gm.click("Menu")
    await other.act("short_rest", actor="ada")
    await expect(gm.page).to_have_title("(1) Stub table · Tablewire")
    assert await gm.page.evaluate("heard") == []
    await gm.fill(play_a_sound=True, vibrate=True)
    await gm.page.evaluate("heard = []")
    await other.act("short_rest", actor="bram")
    await expect(gm.page).to_have_title("(2) Stub table · Tablewire")
    assert await gm.page.evaluate("heard") == ["tone", "tone", "buzz"]
