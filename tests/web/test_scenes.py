"""A scene of each game: a GM at a desktop and two players on phones, by clicks and keys alone."""

import re

import pytest
from playwright.async_api import expect

XSS = "<img src=x onerror=alert(1)>"


@pytest.fixture
def seat_everyone(tablewire_server, visit):
    async def seat(game, *answers):
        await tablewire_server.start()
        gm = await visit(f"{tablewire_server.address}/#host_key={tablewire_server.host_key}")
        await gm.page.get_by_label("Room name").fill("Friday")
        await gm.page.get_by_role("radio", name=game).check()
        for answer in ("No, the GM does that", *answers):
            await gm.page.get_by_role("radio", name=answer).last.check()
        await gm.click("Make the room")
        invite = await gm.page.get_by_role("textbox", name="Invite link").input_value()
        await gm.page.get_by_role("link", name="Open the table").click()
        await expect(gm.page.get_by_text("you are GM")).to_be_visible()
        return gm, await visit.player(invite, "Ann"), await visit.player(invite, "Ben")

    return seat


async def check_accessible(*visitors):
    for visitor in visitors:
        await visitor.check_accessible()


async def test_standard_of_combat(seat_everyone, tablewire_server):
    gm, ann, ben = await seat_everyone("Standard of Combat", "The player is asked")
    await ann.form("Add your character", name="Ada", max_health=7)
    await ben.form("Add character", name=XSS)
    await gm.form("Add character", name="Ogre", max_health=12)
    await gm.form("Add character", name="Lurker", visibility="Hidden", dies_at_zero=True)

    await gm.damage(["Ada", "Ogre", "Lurker"], 5)
    await ben.sees("Ada", "Health 2 / 7")
    await gm.sees("Lurker", "Dead")
    await expect(ben.card("Ogre")).to_have_text("OgreHurt›")
    await gm.page.get_by_role("button", name="Undo: Ada takes 5").click()
    await gm.sees("Lurker", "Unhurt")
    await ann.sees("Ada", "Health 7 / 7")

    await tablewire_server.stop()
    await gm.damage(["Ada"], 9)
    await expect(gm.banner).to_contain_text(re.compile(r"Offline.*unsent.*Damage 9 \(Ada\)"))
    await tablewire_server.start()
    await ann.sees("Ada", "Dying", "Closer to Death 0 / 3")
    await expect(gm.banner).to_be_hidden()
    await expect(ann.log.get_by_text("Ada takes 9: Health 7 → 0.")).to_have_count(1)

    await gm.click("End round")
    await expect(ann.prompt("Ada: Roll the death save")).to_be_visible()
    await expect(ben.prompt("Ada: Roll the death save")).to_have_count(0)
    await gm.click("End round")
    await expect(gm.dialog).to_contain_text("Some choices are still open")
    await check_accessible(gm, ann)
    await gm.click("Wait for them")
    await ann.form("More…", roll=4)
    await gm.reads("Ada", "Closer to Death 1 / 3")

    await ben.pick("Ada")
    await ben.click("Stabilize")
    await ben.fill(roll=17)
    await expect(ben.dialog).to_contain_text(f"{XSS} stabilises Ada.")
    await ben.check_accessible()
    await ben.submit()
    await ann.sees("Ada", "Stable")

    for visitor in (gm, ann, ben):
        await expect((await visitor.find(XSS)).locator(".name b")).to_have_text(XSS)
        await expect(visitor.page.locator("img")).to_have_count(0)
    assert "Lurker" in str(gm.frames)
    assert "Lurker" not in str([ann.frames, ben.frames])


async def test_c22(seat_everyone):
    gm, ann, ben = await seat_everyone("C22")
    await ann.form("Add character", name="Ada", max_health=10)
    await ben.form("Add character", name="Bram", max_health=8)
    await ann.other_action("Draw", count=2, cards="2♥ 8s")
    await ben.reads("Ada", "Deck 20 to draw", "Discards 22♥8♠")

    await gm.click("Start combat")
    await gm.damage(["Ada", "Bram"], 3)
    await ben.form("Adrenaline rush", amount=2)
    await ben.click("Take it all")
    await gm.reads("Bram", "Health 7 / 8", "Recovery points 1 / 2")
    await check_accessible(gm, ann)
    await ann.page.get_by_label("Amount to soak").fill("3")
    await ann.form("More…", cards="4♥, Red Joker")
    await ben.reads("Ada", "Health 10 / 10", "Removed 14♥")

    await gm.click("End combat")
    await gm.pick("Ada")
    await gm.form("Rest", hours=7)
    await ann.sees("Ada", "Removed 0")


async def test_ask_again_later(seat_everyone):
    gm, ann, ben = await seat_everyone("Ask Again Later")
    await ann.form("Add character", name="Ada", stamina=2)
    await ben.form("Add character", name="Bram")
    await gm.damage(["Ada"], 3, "Bruising")
    await gm.form("Advance time", minutes=4)
    await ben.reads("Ada", "///", "Heals 1 Bruising in 11 min (clock stopped)")
    await gm.damage(["Ada"], 4, "Lethal")
    await ann.sees("Ada", "Wounded", "XXXX///", "Penalty −3", "Bleeds as the round ends")
    await check_accessible(gm, ann)

    await ann.click("Go under", ann.prompt("Stay conscious"))
    await gm.click("Run clock")
    await expect(gm.dialog).to_contain_text("Ada (Wounded): Dies in 60 min")
    await gm.submit()
    await ben.reads("Ada", "Bleeds in 15 min", "Unconscious")
    await ben.pick("Ada")
    await ben.form("Medicine", pool=5, cards="10 1", injury="4 Lethal")
    await gm.reads("Ada", "1 Lethal, 6 Bruising")
    await gm.form("End game")
    await ann.sees("Ada", "1 Lethal, 0 Bruising", "Hurt")


async def test_covenant(seat_everyone):
    gm, ann, ben = await seat_everyone("Covenant", "Yes")
    await ann.form("Add character", name="Ada")
    await ben.form("Add character", name="Bram")
    await ann.form("Bid", amount=40, against=40, advantages=1)
    await expect(ben.log).to_contain_text("Ada wins the bid: 40 meets 40.")
    await gm.damage(["Ada"], 280, "Chapter")
    await ben.reads("Ada", "Devastated", "Free 0", "Scene 20", "Chapter 280", "Long-term 0")

    await ben.pick("Ada")
    await ben.form("Treat", kind="Chapter", spend=30)
    await ann.form("Condition", name="Demoralized")
    await check_accessible(gm, ben)
    await ben.pick("Ada")
    await ben.form("Cure", condition="demoralized", spend=10)
    await expect(gm.card("Ada")).not_to_contain_text("Demoralized")
    await gm.form("End scene")
    await ann.sees("Ada", "Discipline 50 / 300")
    await gm.form("End chapter")
    await gm.form("Start scene")
    await expect(ann.page.get_by_role("list", name="Clock")).to_contain_text("Scene 2Chapter 2")


async def test_fifth_edition(seat_everyone):
    gm, ann, ben = await seat_everyone("Fifth Edition", "2024")
    await ann.form("Add your character", name="Ada", max_hp=20)
    await ben.form("Add character", name="Bram", max_hp=14)
    await gm.click("Add character")
    await gm.fill(name="Ogre", max_hp=60, armor_class=11)
    await gm.dialog.get_by_text("More of the sheet").click()
    await gm.dialog.get_by_role("group", name="Resistances").get_by_label("Fire").check()
    await gm.submit()
    await gm.pick("Ogre")
    await gm.page.get_by_role("combobox", name="Type").select_option(label="Fire")
    await gm.amount.fill("9")
    await gm.amount.press("Enter")
    await expect(gm.log).to_contain_text("Ogre takes 4 fire (9, resisted): HP 60 → 56.")

    await ben.form("Concentrate", spell="Bless")
    await gm.damage(["Ada", "Bram"], 7)
    await expect(ben.prompt("against DC 10 to keep Bless")).to_be_visible()
    assert "Ogre is hit." in str(ben.frames)
    assert "fire" not in str(ben.frames)
    await ben.form("More…", roll=3)
    await expect(gm.log).to_contain_text("Bram stops concentrating on Bless.")

    await gm.damage(["Ada"], 15)
    await gm.click("End round")
    await ann.form("More…", roll=1)
    await ann.sees("Ada", "Dying", "Saves failed 2 / 3")
    await check_accessible(gm, ann)
    await ben.pick("Ada")
    await ben.form("Stabilize", roll=12)
    await ann.sees("Ada", "Stable")

    await gm.pick("Ogre")
    await gm.click("Condition")
    await expect(gm.dialog.locator("datalist option[value=Paralyzed]")).to_have_count(1)


async def test_a_fifth_edition_fight_in_turns(seat_everyone):
    gm, ann, ben = await seat_everyone("Fifth Edition", "2014")
    await ann.form("Add your character", name="Ada", max_hp=20, armor_class=16)
    await ben.form("Add character", name="Bram", max_hp=12)
    await gm.form("Add character", name="Goblin", count=2, max_hp=7)
    await gm.sees("Ada", "AC 16")
    await gm.form("Type initiative", ada=18, bram=12, goblin_1=9, goblin_2=9)
    await gm.click("Start combat")
    await ann.form("Concentrate", spell="Bless")
    await ann.click("End my turn")

    await gm.damage(["Ada", "Bram", "Goblin 1"], "12 fire")
    await gm.sees("Goblin 1", "Dead")
    await ann.click("Roll for me")
    await expect(ann.prompt("Constitution save")).to_have_count(0)
    await gm.sees("Bram", "Dying", "0 passed, 0 failed")
    for turn in ("Goblin 2", "Ada", "Bram"):
        await gm.page.keyboard.type("n")
        await expect(gm.card(turn)).to_have_attribute("aria-current", "true")
    await ben.page.get_by_label("Your die").fill("1")
    await check_accessible(gm, ben)
    await ben.click("Use")
    await gm.sees("Bram", "0 passed, 2 failed")

    await ann.pick("Bram")
    await ann.form("Stabilize", roll=15)
    await ben.sees("Bram", "Stable")
    await gm.damage(["Bram"], "+3")
    await gm.click("End combat")
    await gm.pick("Ada", "Bram")
    await gm.form("Long rest")
    await ben.sees("Bram", "12 / 12")
