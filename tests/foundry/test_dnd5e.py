"""The dnd5e system in a room of srd5, with no setting touched."""

from playwright.async_api import expect

from tests.foundry.actors import hero, in_dnd5e, monster

pytestmark = in_dnd5e


async def ada_at_the_table(world, *figures, **traits):
    hero(world, "Ada", *figures, **traits)
    gm = await world.gm()
    ada = await world.seated("ada")
    await gm.link("ada")
    await world.until(lambda _: world.who("ada")["owner"])
    await ada.flush()
    return gm, ada


def attributes(world, token):
    return world.actor(token)["system"]["attributes"]


def dice_spent(world):
    return world.hub.documents["Actor.ada.Item.class"]["system"]["hd"]["spent"]


async def test_linking_brings_the_sheet_and_a_changed_defence_follows(world):
    hero(world, "Ada", 14, temp=3, dr=["fire", "homebrew"], di=["poison"], dv=["cold"])
    monster(world, "Wight", 45, dr={"value": ["slashing", "necrotic"], "bypasses": ["mgc"]})
    gm = await world.gm()
    await gm.link("ada", "wight")
    expected = {
        **{"max_hp": 20, "hp": 14, "temp_hp": 3, "armor_class": 15, "initiative_bonus": 1},
        **{"constitution": 2, "constitution_save": 4, "hit_dice": {"d10": 3}},
        **{"resistances": ["fire"], "immunities": ["poison"], "vulnerabilities": ["cold"]},
        "dies_at_zero": False,
    }
    assert {field: world.who("ada")["sheet"][field] for field in expected} == expected
    wight = world.who("wight")["sheet"]
    assert (wight["resistances"], wight["dies_at_zero"]) == (["necrotic"], True)
    assert await world.happened("character_edited") == []

    await gm.edit_actor("ada", {"system.traits.dr.value": ["acid"]})
    await world.room_shows(lambda: world.who("ada")["sheet"]["resistances"], ["acid"])
    assert await gm.warnings.count() == 0


async def test_a_card_arrives_with_its_amounts_and_types_and_is_resisted_once(world):
    physical = {"value": ["fire", "slashing"], "bypasses": ["mgc"]}
    monster(world, "Golem", 200, dr=physical, di=["poison"], dm={"amount": {"acid": -3}})
    gm = await world.gm()
    await gm.link("golem")
    cards = {
        "[[21, 'fire']]": "10 fire (21, resisted)",
        "[[21, 'fire']], {multiplier: 0.5}": "5 fire (21, halved, resisted)",
        "[[8, 'fire']], {ignore: {resistance: true}}": "8 fire:",
        "[[9, 'slashing']]": "4 slashing (9, resisted)",
        "[[9, 'slashing', 'mgc'], [6, 'poison']]": "9 slashing and 0 poison (6, immune)",
        "[[10, 'acid']], {critical: true}": "7 acid from a critical hit",
        "[[5, 'cold'], [5, 'thunder']], {multiplier: 0.5}": "5 in all",
    }
    for card in cards:
        await gm.actor("golem", f"applyCard({card})")
    await gm.actor("golem", "applyCard([[6, 'healing']], {healing: true})")
    await world.room_has("golem", 200 - 48 + 6)
    for text, words in zip(await world.happened("damage"), cards.values(), strict=True):
        assert words in text
    assert world.health("golem") == {"value": 200, "max": 200, "temp": 0, "tempmax": 0}


async def test_temporary_points_and_a_changed_maximum_go_both_ways(world):
    _, ada = await ada_at_the_table(world)

    async def shows(value, temp, tempmax=0):
        figures = {"value": value, "max": None, "temp": temp, "tempmax": tempmax}
        await world.hub.until(lambda: world.health("ada"), figures)
        await ada.flush()
        assert world.who("ada")["bar"] == {"value": value, "max": 20 + tempmax, "temp": temp}

    await ada.actor("ada", "applyCard([[5, 'temphp']], {healing: true})")
    await shows(20, 5)
    await ada.actor("ada", "applyCard([[7, 'fire']])")
    await shows(18, 0)
    await world.table.act("grant_temporary", targets=[world.linked("ada")[0]], amount=6)
    await shows(18, 6)
    await ada.type_in_sheet("ada", "temp", "2")
    await shows(18, 2)
    await ada.actor("ada", "applyCard([[5, 'maximum']], {healing: true})")
    await shows(23, 2, 5)
    await ada.actor("ada", "rest('long')")
    await shows(20, 0)
    assert world.actor("ada")["system"]["spells"] == {"spell1": {"value": 4}}
    assert len(await world.happened("long_rest")) == 1


async def test_a_death_save_is_asked_for_once_rolled_by_dnd5e_and_counted_by_the_room(world):
    gm, ada = await ada_at_the_table(world, 5)
    await gm.actor("ada", "applyCard([[9, 'fire']])")
    await world.icons_show("ada", "unconscious")
    await world.bar_shows("ada", 0)
    await ada.actor("ada", "rollDeathSave()")
    await ada.is_warned("owes no death save")

    await world.table.act("end_round")
    ask = ada.page.get_by_role("button", name="Ada: Death save")
    await ada.run("void standin.dice.push({die: 8, bonus: 3})")
    await ask.click()
    await world.hub.until(lambda: attributes(world, "ada")["death"], {"success": 1, "failure": 0})
    await expect(ask).to_have_count(0)

    # The sheet's own button answers the same question.
    await world.table.act("end_round")
    await expect(ask).to_have_count(1)
    await ada.actor("ada", "rollDeathSave()", 1)
    await world.hub.until(lambda: attributes(world, "ada")["death"], {"success": 1, "failure": 2})
    await expect(ask).to_have_count(0)

    await ada.edit_actor("ada", {"system.attributes.death.failure": 0})
    await ada.is_warned("Only the GM")
    await gm.actor("ada", "applyCard([[4, 'healing']], {healing: true})")
    await world.icons_show("ada")
    await world.hub.until(lambda: attributes(world, "ada")["death"], {"success": 0, "failure": 0})
    assert len(await world.happened("death_save")) == 2


async def test_a_concentration_save_is_asked_for_once_and_its_failure_ends_the_spell(world):
    gm, ada = await ada_at_the_table(world, 60, 60)
    for spell in ("Bane", "Bless"):
        await ada.actor("ada", f"cast('{spell}')")
    await world.room_shows(lambda: world.who("ada")["sheet"]["concentrating"], "Bless")
    ask = ada.page.get_by_role("button", name="Ada: Concentration save")
    for die, effects in ((8, ["Concentrating: Bless"]), (7, [])):
        await gm.actor("ada", "applyCard([[24, 'fire']])")
        await ada.run(f"void standin.dice.push({{die: {die}}})")
        await ask.click()
        await expect(ask).to_have_count(0)
        await world.settle()
        assert [effect["name"] for effect in world.icons("ada").values()] == effects
    assert world.cards("dnd5e asks") == []
    assert world.cards("dnd5e rolls") == ["dnd5e rolls 12 for Ada", "dnd5e rolls 11 for Ada"]

    await ada.actor("ada", "cast('Haste')")
    await ada.actor("ada", "endConcentration()")
    await world.settle()
    assert (world.who("ada")["sheet"]["concentrating"], world.icons("ada")) == (None, {})
    assert [await tab.warnings.count() for tab in world.tabs] == [0, 0]


async def test_hit_dice_are_spent_once_and_a_long_rest_gives_them_back(world):
    _, ada = await ada_at_the_table(world, 3)
    await ada.actor("ada", "rest('short', {autoHD: true})", 6, 5, 9)
    await world.settle()
    assert (world.bar("ada"), dice_spent(world)) == (18, 2)
    sheet = world.who("ada")["sheet"]
    assert (sheet["hp"], sheet["hit_dice_spent"]) == (18, {"d10": 2})

    await ada.edit_actor("ada", {"system.attributes.exhaustion": 2})
    await world.hub.until(lambda: attributes(world, "ada")["exhaustion"], 2)
    await ada.actor("ada", "rest('long')")
    await world.settle()
    assert (world.bar("ada"), dice_spent(world)) == (20, 0)
    assert attributes(world, "ada")["exhaustion"] == 1


async def test_a_hit_die_counts_as_one_though_the_writer_changes_its_class_meanwhile(world):
    _, ada = await ada_at_the_table(world, 3)
    await ada.actor("ada", "rollHitDie()", 1)
    await world.settle()
    await ada.run("""void Hooks.on('dnd5e.rollHitDie', (_, { subject }) => {
        subject.itemTypes.class[0].source.system.hd.spent = 0 })""")
    await ada.actor("ada", "rollHitDie()", 1)
    await world.settle()
    assert (world.who("ada")["sheet"]["hit_dice_spent"], dice_spent(world)) == ({"d10": 2}, 2)


async def test_spending_hit_dice_automatically_stops_by_the_rooms_points(world):
    _, ada = await ada_at_the_table(world, 3)
    # A writer who is a step behind puts back an earlier figure after each die.
    await ada.run("""void Hooks.on('dnd5e.postRollHitDie', (_, { subject }) => {
        subject.source.system.attributes.hp.value = 3 })""")
    await ada.actor("ada", "rest('short', {autoHD: true})", 6, 5, 9)
    await world.settle()
    sheet = world.who("ada")["sheet"]
    assert (sheet["hp"], sheet["hit_dice_spent"]) == (18, {"d10": 2})
