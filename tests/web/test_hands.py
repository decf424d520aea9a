"""Clicks, taps, picks and keys do what the person meant, however the page changes under them."""

from playwright.async_api import expect

from tests.web.browser import stop_timers

# As on a phone that counts every tap as a first one.
UNCOUNTED_TAPS = """{
  const { get } = Object.getOwnPropertyDescriptor(UIEvent.prototype, "detail");
  Object.defineProperty(UIEvent.prototype, "detail", {
    get() { return Math.min(get.call(this), 1); },
  });
}"""


async def centre(element):
    box = await element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def double_click(visitor, button, between):
    """The server's answer is drawn between the two clicks, as it is on a fast network."""
    await button.click()
    await expect(between).to_be_visible()
    await visitor.page.mouse.down(click_count=2)
    await visitor.page.mouse.up(click_count=2)


async def test_a_double_click_or_a_held_enter_acts_once(room, other, visit):
    gm = await visit(room.links.gm)
    await double_click(gm, gm.button("End round"), gm.button("Undo: Round 1 ends."))
    await double_click(gm, gm.button("Start combat"), gm.button("End combat"))
    await double_click(gm, gm.log.get_by_role("button").first, gm.button("Start combat"))
    await double_click(gm, gm.button("Add character"), gm.dialog)
    await gm.page.keyboard.type("Cleo\n")
    await expect(gm.card("Cleo")).to_be_visible()
    await expect(gm.dialog).to_be_hidden()
    await gm.button("End round").focus()
    for _ in range(3):
        await gm.page.keyboard.down("Enter")
    await expect(gm.log).to_contain_text("Round 2 ends.")
    assert gm.actions == ["end_round", "start_combat", "undo", "add_character", "end_round"]


async def test_a_double_tap_answers_one_prompt(two_prompts, visit):
    async def before(page):
        await stop_timers(page)
        await page.add_init_script(UNCOUNTED_TAPS)

    room, _ = two_prompts
    gm = await visit(room.links.gm, has_touch=True, before=before)
    last = gm.button("Go under", gm.prompt("Bram"))
    await last.tap(trial=True)
    spot = await centre(last)
    await gm.page.touchscreen.tap(*spot)
    await expect(gm.prompt("Bram")).to_have_count(0)
    await gm.page.touchscreen.tap(*spot)
    await gm.page.clock.run_for(500)
    assert len(gm.actions) == 1
    await gm.page.touchscreen.tap(*spot)
    await expect(gm.prompt("Ada")).to_have_count(0)


async def test_a_pick_that_has_gone_never_falls_back_to_ones_own(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await ann.form("Add character", name="Cleo", max_health=9)
    await ann.pick("Ada")
    await other.act("edit_character", target="ada", visibility="hidden")
    await expect(ann.card("Ada")).to_have_count(0)
    await ann.amount.fill("2")
    for button in ("Damage", "Short rest"):
        await ann.click(button)
        await expect(ann.page.get_by_role("alert")).to_contain_text("no longer here")
        await ann.click("Dismiss")
    await ann.click("Clear")
    await ann.click("Damage")
    await ann.sees("Cleo", "Health 7 / 9")
    assert ann.actions == ["add_character", "damage"]


async def test_picks_clear_after_any_action_that_takes_them(room, other, visit):
    await other.act("damage", targets=["ada", "bram"], amount=9)
    gm = await visit(room.links.gm)
    picked = gm.page.locator(".line.picked")
    await gm.pick("Bram")
    await gm.click("End round")
    await gm.form("Edit: Bram", rations=2)
    await gm.click("Condition")
    await gm.click("Condition", gm.dialog)
    await expect(gm.dialog).to_contain_text("Name is needed")
    await expect(picked).to_have_count(1)
    await gm.submit(name="Prone")
    await gm.sees("Bram", "Prone")
    await expect(picked).to_have_count(0)

    await gm.pick("Ada")
    await gm.click("Short rest")
    await expect(gm.prompt("Ada")).to_be_visible()
    await expect(picked).to_have_count(0)


async def test_digits_reach_the_amount_whatever_had_the_focus(two_prompts, visit):
    async def a_digit_arrives():
        await gm.page.keyboard.type("7")
        await expect(gm.amount).to_have_value("7")
        await gm.page.keyboard.press("Backspace")

    room, other = two_prompts
    gm = await visit(room.links.gm)
    await expect(gm.card("Ada")).to_be_visible()
    await a_digit_arrives()

    for button in (
        gm.button("Go under", gm.prompt("Ada")),
        gm.page.get_by_role("button", name="Undo: Ada").first,
        gm.button("Clear"),
    ):
        await gm.pick("Ada")
        pressed = await button.element_handle()
        await pressed.press("Enter")
        await pressed.wait_for_element_state("hidden")
        await a_digit_arrives()

    await gm.page.get_by_role("combobox", name="Kind").focus()
    await a_digit_arrives()

    await gm.click("Sheet: Bram", await gm.details("Bram"))
    await other.act("remove_character", target="bram")
    await expect(gm.card("Bram")).to_have_count(0)
    await gm.page.keyboard.press("Escape")
    await expect(gm.page.locator("#dialog-title")).to_have_count(0)
    await a_digit_arrives()


async def test_a_row_that_changes_place_keeps_the_focus(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await ann.pick("Bram")
    for value, order in ((3, ["Bram", "Ada"]), (None, ["Ada", "Bram"])):
        await other.act("set_initiative", target="bram", value=value)
        await expect(ann.page.locator(".name b")).to_have_text(order)
        await expect(ann.card("Bram").get_by_role("checkbox")).to_be_focused()


async def test_next_works_once_the_turn_has_moved_though_its_ack_is_late(room, other, visit):
    def lose_acks(page):
        server = page.connect_to_server()
        server.on_message(lambda text: text.startswith('{"type":"ack"') or page.send(text))

    for value, target in enumerate(("bram", "ada")):
        await other.act("set_initiative", target=target, value=value)
    await other.act("start_combat")
    gm = await visit(room.links.gm, before=lambda page: page.route_web_socket("**/*", lose_acks))
    for name in ("Bram", "Ada"):
        await gm.button("Next").press("Enter")
        await expect(gm.card(name)).to_have_attribute("aria-current", "true")


async def test_enter_sends_a_hit_when_a_click_has_focused_the_row(room, other, visit):
    gm = await visit(room.links.gm)
    await gm.pick("Ada")
    await gm.page.keyboard.type("20")
    await gm.click("½ Halve: Ada")
    # As Safari does in place of focusing the button.
    await gm.card("Ada").focus()
    await gm.page.keyboard.press("Enter")
    await gm.sees("Ada", "40 / 50")
