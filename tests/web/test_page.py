import json
import re

import pytest
from attrs import evolve
from playwright.async_api import expect

from tablewire.rules.engine.registry import installed_games
from tests.support.sockets import until
from tests.web.browser import stop_timers, under_prefix


def health(table, key="ada"):
    return table.state["characters"][key]["bar"]["value"]


async def test_hosting_under_a_path_prefix_with_no_token_in_any_request(
    tablewire_server, room, visit
):
    async with under_prefix(tablewire_server.address, "/games/tw") as address:
        host = await visit(f"{address}/", permissions=["clipboard-read", "clipboard-write"])
        await host.page.get_by_label("Room name").fill("Friday")
        await host.page.get_by_label("Host key").fill("wrong")
        await host.click("Make the room")
        await expect(host.page.get_by_role("alert")).to_contain_text("host key is wrong")
        await host.check_accessible()
        await host.page.get_by_label("Host key").fill(tablewire_server.host_key)
        await host.click("Make the room")
        await expect(host.page.get_by_role("img", name="QR code")).to_be_visible()
        await host.check_accessible()

        links = []
        for kind in ("GM", "Invite", "Watch"):
            # The second is copied as on a plain-http page, which has no clipboard object.
            blind = "navigator.clipboard.writeText = undefined"
            await host.page.evaluate(
                blind if kind == "Invite" else "delete navigator.clipboard.writeText"
            )
            await host.click(f"Copy {kind} link")
            await expect(host.page.get_by_text("Copied.")).to_have_count(len(links) + 1)
            links.append(await host.page.evaluate("navigator.clipboard.readText()"))
        assert len(set(links)) == 3
        ann = await visit.player(links[1], "Ann")
        await ann.form("Add character", name="Ada")
        await ann.sees("Ada", "Energy 3 / 3")

    secrets = [tablewire_server.host_key, *(link.partition("token=")[2] for link in links)]
    for url in (url.partition("#")[0] for url in host.urls + ann.urls):
        assert url[url.index("://") :].startswith(address.removeprefix("http"))
        assert not any(secret in url for secret in secrets)


async def test_coming_back_needs_no_second_invite(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    assert "token" not in ann.page.url
    await other.act("reset_links")
    for address in (ann.page.url, str(room.links.invite), room.links.gm.server):
        await ann.page.goto("about:blank")
        await ann.page.goto(address)
        if "#" not in address:
            await ann.page.get_by_role("link", name="as Ann").click()
        await expect(ann.page.get_by_text("you are Ann")).to_be_visible()
    await other.history()
    assert len(other.state["seats"]) == 2
    stranger = await visit(room.links.invite)
    await expect(stranger.page.get_by_role("alert")).to_contain_text("ask the GM for a new one")


async def test_a_diff_never_wipes_what_is_typed_or_moves_the_focus(room, other, visit):
    async def much_happens(marker):
        await other.act("damage", targets=["ada", "bram"], amount=1)
        await other.act("short_rest", actor=marker, rolls=[1, 2, 3])
        (extra,) = (await other.act("add_character", name=f"After {marker}")).result["ids"]
        await expect(gm.card(f"After {marker}")).to_be_attached()
        await other.act("remove_character", target=extra)
        await expect(gm.card(f"After {marker}")).to_have_count(0)

    gm = await visit(room.links.gm)
    await gm.pick("Bram")
    await gm.page.keyboard.type("1")
    await much_happens("ada")
    await gm.page.keyboard.type("2\n")
    await gm.sees("Bram", "Health 37 / 50")

    await gm.edit("Ada")
    await gm.dialog.get_by_label("Max health").fill("6")
    await much_happens("bram")
    await gm.page.keyboard.type("0\n")
    await gm.sees("Ada", "Health 48 / 60")


async def test_it_works_by_keyboard_and_a_screen_reader_hears_only_new_events(room, other, visit):
    gm = await visit(room.links.gm)
    await expect(gm.log).to_contain_text("Ada joins the table.")
    box = gm.card("Ada").get_by_role("checkbox")
    for _ in range(30):
        await gm.page.keyboard.press("Tab")
        if await box.evaluate("box => box.matches(':focus')"):
            break
    await gm.page.keyboard.type(" 4\n\n")
    await expect(gm.page.get_by_role("log")).to_have_text("Ada takes 4: Health 50 → 46.")
    await gm.button("Menu").press("Enter")
    await gm.page.keyboard.press("Escape")
    await expect(gm.button("Menu")).to_be_focused()


async def test_a_refusal_is_shown_and_what_was_typed_comes_back(room, other, visit):
    ann = await visit.player(room.links.invite, "Ann")
    await ann.damage(["Ada"], 3)
    await expect(ann.page.get_by_role("alert")).to_contain_text("Ada is not yours")
    await expect(ann.amount).to_have_value("3")
    await ann.click("Add character")
    await ann.fill(name="Cleo", max_health="1.5")
    await ann.page.keyboard.press("Enter")
    await expect(ann.dialog).to_contain_text("Max health must be a whole number")
    await ann.submit(max_health=2)
    await expect(ann.log.locator("button")).to_have_count(1)


async def test_the_log_scrolls_back_and_offers_undo_and_redo(room, other, visit):
    for _ in range(120):
        await other.act("end_round")
    gm = await visit(room.links.gm)
    await gm.click("Undo: Round 120 ends.")
    await gm.page.get_by_role("button", name="Redo").click()
    await expect(gm.button("Undo: Round 120 ends.")).to_be_visible()
    await gm.log.get_by_text("Round 71 ends.").scroll_into_view_if_needed()
    await gm.log.get_by_text("Round 21 ends.").scroll_into_view_if_needed()
    await expect(gm.log.get_by_role("listitem")).to_have_count(124)


async def test_the_gm_manages_options_visibility_sheets_and_seats(room, other, visit):
    gm, ann = await visit(room.links.gm), await visit.player(room.links.invite, "Ann")
    watcher = await visit(room.links.watch)
    await gm.click("Options")
    await gm.dialog.get_by_label("May players type in").select_option(label="No, the server rolls")
    await gm.submit()
    await gm.details("Bram")
    await gm.page.get_by_label("Visibility of Bram").select_option(label="Hidden")
    await gm.edit("Ada")
    await gm.fill(owner="Ann", rations=3)
    skills = gm.dialog.get_by_role("group", name="Skills")
    await skills.get_by_label("Name 2").fill("Will")
    await skills.get_by_label("Value 2").fill("-1")
    await gm.check_accessible()
    await gm.submit()
    await watcher.sees("Ada", "Played by Ann", "Rations 3")
    assert other.state["characters"]["ada"]["sheet"]["skills"] == {"Lore": 1, "Will": -1}
    await expect(watcher.card("Bram")).to_have_count(0)
    await expect(watcher.page.locator("button, input, select")).to_have_count(0)
    await watcher.check_accessible()
    await ann.click("Skill check")
    await expect(ann.dialog.get_by_label("DC")).to_be_visible()
    await expect(ann.dialog.get_by_text("Physical dice")).to_have_count(0)

    await gm.click("Seats and links")
    await expect(gm.page.get_by_role("img", name="QR code")).to_be_visible()
    await gm.check_accessible()
    await gm.click("New link: Ann")
    await gm.click("Make a new link")
    again = await visit(await gm.dialog.get_by_label("Seat link", exact=True).input_value())
    await expect(again.page.get_by_text("you are Ann")).to_be_visible()
    await expect(ann.banner).to_contain_text("Disconnected. This link has been reset")


@pytest.mark.parametrize("game", installed_games())
async def test_every_action_has_a_form_that_asks_for_no_id_or_json(tablewire_new_room, visit, game):
    gm = await visit((await tablewire_new_room(game)).links.gm)
    for name in installed_games()[game].all_actions.keys() - {"undo", "amend"}:
        title = re.compile(f"^{name.replace('_', ' ')}$", re.I)
        await gm.button("All actions").dispatch_event("click")
        await gm.button(title, gm.dialog).dispatch_event("click")
        await expect(gm.dialog.get_by_role("heading", level=2)).to_have_text(title)
        assert not re.search(
            r"\b(ids?|JSON|null)\b|undefined|`", await gm.dialog.inner_text(), re.I
        )


async def test_a_game_with_no_drawing_has_the_common_bar(room, other, visit):
    async def forget_the_drawing(page):
        async def without(route):
            body = await (await route.fetch()).json()
            body["games"]["soc"]["drawing"] = None
            await route.fulfill(json=body)

        await page.route("**/games.json", without)

    gm = await visit(room.links.gm, before=forget_the_drawing)
    await gm.damage(["Ada"], 3)
    await gm.sees("Ada", "Health 47 / 50")
    await expect(await gm.details("Ada")).not_to_contain_text("Energy")


@pytest.mark.parametrize(
    ("target", "event"), [("document", "visibilitychange"), ("window", "online")]
)
async def test_a_phone_that_slept_before_its_ack_reconnects_at_once_and_hits_once(
    room, other, wire, visit, target, event
):
    """The page's timers are stopped, so only the event can make it reconnect."""
    phone = await visit(evolve(room.links.gm, server=wire.address), phone=True, before=stop_timers)
    await expect(phone.log).to_contain_text("Ada joins")
    wire.swallow(requests=False)
    await phone.damage(["Ada"], 3)
    await other.wait_for(lambda _: health(other) == 47)
    wire.mend()
    await expect(phone.banner).to_contain_text("Damage 3 (Ada)")
    await phone.page.evaluate(f"{target}.dispatchEvent(new Event('{event}'))")
    await phone.sees("Ada", "Health 47 / 50")
    await expect(phone.log.get_by_text("Ada takes 3")).to_have_count(1)
    await until(lambda: '"duplicate":true' in str(phone.frames))
    assert health(other) == 47


async def test_a_proxy_swallows_traffic_and_the_page_says_offline_within_15_seconds(
    room, other, wire, visit
):
    gm = await visit(evolve(room.links.gm, server=wire.address), before=stop_timers)
    await expect(gm.log).to_contain_text("Ada joins")
    wire.swallow()
    await expect(gm.banner).to_be_hidden()
    await gm.page.clock.run_for(15_000)
    await expect(gm.banner).to_contain_text("Offline")


async def test_a_quiet_table_is_never_idle_for_long_enough_for_a_proxy_to_close_it(room, visit):
    gm = await visit(room.links.gm, before=stop_timers)
    await expect(gm.page.get_by_text("Nothing has happened yet")).to_be_visible()
    await gm.page.evaluate(
        """() => {
          const { parse } = JSON;
          window.pongs = 0;
          JSON.parse = (text) => ((window.pongs += text.includes('"pong"')), parse(text));
        }"""
    )
    for beat in range(1, 15):
        await gm.page.clock.run_for(5_000)
        while await gm.page.evaluate("pongs") < beat:
            assert len(gm.sockets) == 1
    assert [json.loads(frame)["type"] for frame in gm.frames].count("welcome") == 1
