"""Preparing a campaign in the terminal: the library, groups, the order and notes."""

import pytest

from tablewire.client.terminal import roster
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import Forbidden
from tests.support.terminal import completions, healths, named, type_in


@pytest.fixture
async def gm(tablewire_room, sit):
    gm = sit(await tablewire_room.gm())
    await type_in(
        gm,
        "save template Goblin max_health=7",
        "save template Hidden Blade max_health=9",
        'save template "Giant, Fire" max_health=60',
        "add character Mira claimable max_health=12",
        "save encounter Night raid with 2 goblins and hidden blade hidden",
    )
    return gm


@pytest.fixture
async def ann(tablewire_room, sit, gm):
    return sit(await tablewire_room.player("Ann"))


def names(terminal):
    state = terminal.table.state
    return [state["characters"][key]["name"] for key in roster.in_order(state)]


def lines(printed):
    return [" ".join(line.split()) for line in printed.splitlines()]


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        ("with 3 goblin", [("Goblin", 3, "summary")]),
        ("with goblin x3 full, goblin", [("Goblin", 3, "full"), ("Goblin", 1, "summary")]),
        ("members=2 hidden goblins", [("Goblin", 2, "hidden")]),
        ("with hidden blade 2", [("Hidden Blade", 2, "summary")]),
        ("with 2 hidden blades", [("Hidden Blade", 2, "summary")]),
        ("with 2 giant, fire, goblin", [("Giant, Fire", 2, "summary"), ("Goblin", 1, "summary")]),
    ],
)
async def test_members_are_listed_as_people_list_them(gm, typed, members):
    await gm.run(f"save encounter Old camp {typed}")
    saved = gm.table.state["library"]["encounters"]["Old camp"]["members"]
    assert [(m["template"], m["count"], m["visibility"]) for m in saved] == members


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("save encounter Camp 3 goblin", "after the word with"),
        ("save encounter Camp with 3 gobiln", "did you mean Goblin"),
        ("save encounter Camp with goblin hiden", "no template “goblin hiden”"),
        ("save encounter Camp with 2 goblin 3", "no template"),
        ("save template Boss from nobody", "no character “nobody”"),
        ("damage all of nobody 3", "no group “nobody”"),
        ("set note mira secret is a spy", "in quotes"),
        ("set note mira is a spy secert", "in quotes"),
        ('set note mira "is a spy" gm', "in quotes"),
        ("set note mira knows the secret", "in quotes"),
        ("set note mira text=is a spy secret", "in quotes"),
    ],
)
async def test_a_slip_is_refused(gm, line, words):
    with pytest.raises(ParseError, match=words):
        await gm.run(line)


async def test_the_library_is_listed_and_searched_by_the_gm_alone(gm, ann):
    assert lines(await type_in(gm, "library")) == [
        "Encounters (1)",
        "Night raid 2 Goblin, Hidden Blade hidden",
        "Templates (3)",
        "Giant, Fire max_health 60",
        "Goblin max_health 7",
        "Hidden Blade max_health 9",
    ]
    assert lines(await type_in(gm, "library GOB")) == ["Templates (1)", "Goblin max_health 7"]
    assert "library" not in ann.offered()
    with pytest.raises(Forbidden):
        await ann.run("library")


async def test_a_template_is_added_and_copied(gm):
    await type_in(
        gm,
        "add character template goblin hidden count=2",
        "save template Squire from mira",
        "add character Tom template squire",
    )
    assert named(gm, "Goblin 2")["visibility"] == "hidden"
    assert healths(gm, "Goblin 2", "Tom") == [7, 12]


async def test_a_group_is_revealed_hit_and_benched_in_a_line_each(tablewire_room, gm, ann):
    await type_in(gm, "start encounter night raid", "update characters all of night raid summary")
    await type_in(gm, "damage goblin 2, all of night raid and mira 4 halved mira")
    assert healths(gm, "Goblin 1", "Goblin 2", "Hidden Blade", "Mira") == [3, 3, 5, 10]
    printed = await type_in(gm, "bench group night raid", "table")
    assert "Goblin 1 is benched." in printed
    assert "(in Night raid, benched)" in printed
    await tablewire_room.settle()
    assert names(ann) == ["Mira"]
    await type_in(gm, "bench group night raid no", "move character hidden blade before mira")
    await tablewire_room.settle()
    assert names(ann) == names(gm) == ["Hidden Blade", "Mira", "Goblin 1", "Goblin 2"]


async def test_a_hero_is_claimed_and_each_reads_their_own_notes(tablewire_room, gm, ann):
    assert "(waits for a player)" in await type_in(ann, "table")
    await type_in(gm, "set note mira Owes the guild", 'set note mira "Is a spy, too" secret')
    await tablewire_room.settle()
    assert "guild" not in await type_in(ann, "show mira")
    printed = await type_in(ann, "claim mira", "show mira", "log")
    assert "Note: Owes the guild" in printed
    assert "spy" not in printed
    assert "Secret note: Is a spy, too" in await type_in(gm, "show mira")


async def test_an_import_is_amended_into_a_group(gm):
    seq = (await gm.table.import_roster(b"name\nRat"))["seq"]
    await gm.run(f"amend {seq} group=Cellar visibility=hidden")
    assert (named(gm, "Rat")["group"], named(gm, "Rat")["visibility"]) == ("Cellar", "hidden")


async def test_completion_knows_the_library_and_the_groups(gm):
    await gm.run("start encounter night raid")
    assert await completions(gm, "start encounter ni") == ["Night raid"]
    assert await completions(gm, "add character template go") == ["Goblin"]
    assert await completions(gm, "save encounter Camp with 3 hid") == ["Hidden Blade"]
    assert await completions(gm, "damage all") == ["all of Night raid"]
    assert await completions(gm, "bench group n") == ["Night raid"]


async def test_a_hero_from_a_template_can_be_claimable(tablewire_new_room, sit):
    gm = sit(await (await tablewire_new_room("soc")).gm())
    await type_in(gm, "save template Squire", "add character template squire claimable summary")
    assert [named(gm, "Squire")[key] for key in ("claimable", "visibility")] == [True, "summary"]
