"""`amend 12 amount=3` and `take back 12`, typed at a real room."""

import pytest

from tablewire.client.terminal.words import ParseError
from tablewire.protocol import Forbidden, UndoConflict
from tests.support.terminal import completions, healths, named, type_in


@pytest.fixture
async def gm(tablewire_room, sit):
    """Entry 3 is a hit of 6 on Ada, and entry 4 a hit of 1."""
    gm = sit(await tablewire_room.gm())
    cast = ("add character Ada max_health=20 skills.Lore=1", "add character Old Tom max_health=20")
    await type_in(gm, *cast, "damage ada 6 attack=no", "damage ada 1")
    return gm


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("amend 3 amount=3", [16, 20]),
        ("amend 3 targets=old tom", [19, 14]),
        ("amend 3 targets=ada and old tom amount=2", [17, 18]),
        ("amend 3 old tom 5", [19, 15]),
        ("Amend 3 damage old tom 5", [19, 15]),
        ("amend 3 amount=1d1+1", [17, 20]),
        ("take back 3", [19, 20]),
    ],
)
async def test_a_hit_is_put_right_as_it_was_typed_and_that_can_be_reversed(gm, line, left):
    await gm.run(line)
    assert healths(gm, "Ada", "Old Tom") == left
    await gm.run("undo")
    assert healths(gm, "Ada", "Old Tom") == [13, 20]
    await gm.run("redo")
    assert healths(gm, "Ada", "Old Tom") == left


async def test_one_field_of_a_sheet_is_changed_or_removed_and_the_others_stay(gm):
    await type_in(gm, "amend 1 skills.Will=2", "amend 1 max_health=30")
    assert named(gm, "Ada")["sheet"]["skills"] == {"Lore": 1, "Will": 2}
    await type_in(gm, "amend 1 without=skills.lore", "amend 3 without=attack")
    assert (await gm.table.past_action(1))["args"]["sheet"] == {
        "max_health": 30,
        "skills": {"Will": 2},
    }
    assert (await gm.table.past_action(3))["args"].keys() == {"targets", "amount"}


async def test_an_amount_replaces_dice_and_a_former_target_is_no_longer_halved(gm):
    await gm.run("damage ada, old tom 2d6 rolls=4,4 halved=old tom")
    await gm.run("amend 5 targets=ada amount=3")
    assert healths(gm, "Ada", "Old Tom") == [10, 20]


async def test_amending_a_round_does_not_send_todays_round_as_its_guard(gm):
    await type_in(gm, "damage old tom 20", "end round saves.old=2", "end round saves.old=12")
    await gm.run("amend 6 saves.old=15")
    assert named(gm, "Old Tom")["sheet"]["closer_to_death"] == 0
    assert (await gm.table.past_action(6))["args"]["round"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("amend 3", "type take back 3. 3 is: damage amount=6 attack=no targets=Ada"),
        ("amend 3 amuont=2", "did you mean amount?"),
        ("amend 3 targets=tim", "no character “tim”"),
        ("amend 3 2", "Say what 2 is for: amount=2. 3 is"),
        ("amend 3 2d6 + 1", "is for: amount=2d6 + 1. 3 is"),
        ("amend 3 damage 2 attack=yes", "is for: amount=2. 3 is"),
        ("amend 3 ada", "is for: targets=ada. 3 is"),
        ("amend 3 tim 2", "no character “tim”"),
        ("amend 3 ada 1 2", "“2” is left over"),
        ("amend 4 without=attack", "was given no attack"),
        ("amend amount=3", "seq must be a whole number"),
        ("take back 3 4", "“4” is left over"),
        ("take back 3 amount=2", "no “amount” to give"),
    ],
)
async def test_a_slip_changes_nothing(gm, line, message):
    with pytest.raises(ParseError) as caught:
        await gm.run(line)
    assert message in str(caught.value)
    assert gm.table.seq == 4


@pytest.mark.parametrize(
    ("words", "changed"),
    [
        ("hidden", {"visibility": "hidden"}),
        ("add character Hidden", {"visibility": "hidden"}),
        ("hidden claimable", {"visibility": "hidden", "claimable": True}),
        ("hidden group=Spies", {"visibility": "hidden", "group": "Spies"}),
        ('"hidden"', {"name": "hidden"}),
        ('"Tom" hidden', {"name": "Tom", "visibility": "hidden"}),
        ("add character Tom hidden", {"name": "Tom", "visibility": "hidden"}),
    ],
)
async def test_a_choice_by_itself_corrects_only_its_own_arg(gm, words, changed):
    before = (await gm.table.past_action(2))["args"]
    await gm.run(f"amend 2 {words}")
    assert (await gm.table.past_action(2))["args"] == before | changed


@pytest.mark.parametrize(
    ("line", "words", "message"),
    [
        ("add character Imp", "hiden", "did you mean hidden?"),
        ("add character Imp", "3", "If “3” is the new name, put it in quotes"),
        ("add character Imp", "hidden full", "visibility is given twice"),
        ("add character Imp", "hidden visibility=full", "put it in quotes"),
        ("add condition ada Slow", "old tom", "targets=old tom"),
        ("add condition ada Slow", "3", "is for: rounds=3."),
        ("add condition ada Slow", "Prone", "is for: name=Prone."),
        ("damage ada 2", "ada 2", "targets=ada 2"),
        ("update characters ada full", "hidden", "visibility=hidden or targets=hidden"),
    ],
)
async def test_words_that_could_correct_another_arg_are_refused(gm, line, words, message):
    await type_in(gm, "add character Ada 2", 'add character "Hidden Blade"')
    done = await gm.run(line)
    with pytest.raises(ParseError) as caught:
        await gm.run(f"amend {done.seq} {words}")
    assert message in str(caught.value)


async def test_a_refused_undo_leads_to_take_back_which_can_be_previewed(gm):
    with pytest.raises(UndoConflict, match="type take back 3"):
        await gm.run("undo 3")
    for line, shown in [
        ("preview take back 3", "health 13 → 19"),
        ("preview amend 3 amount=5", "health 13 → 14"),
        ("preview undo", "health 13 → 14"),
    ]:
        assert shown in await type_in(gm, line)
    assert gm.table.seq == 4


async def test_the_log_says_what_is_gone_and_undo_walks_back_through_corrections(gm):
    await type_in(gm, "take back 4", "amend 3 amount=2")
    log = await type_in(gm, "log")
    assert "3  Ada takes 6: Health 20 → 14. [amended]" in log
    assert "4  Ada takes 1: Health 14 → 13. [undone]" in log
    for health in (14, 13, 14, 20):
        await gm.run("undo")
        assert healths(gm, "Ada") == [health]


async def test_completion_offers_the_seqs_that_stand_and_then_that_actions_args(gm):
    await type_in(gm, "undo")
    assert await completions(gm, "undo ") == ["5", "3", "2", "1"]
    assert await completions(gm, "take b") == ["take back"]
    assert await completions(gm, "amend 3 am") == ["amount="]
    assert await completions(gm, "amend 3 targets=o") == ["Old Tom"]
    assert await completions(gm, "amend 3 without=at") == ["attack"]
    assert await completions(gm, "amend 99 ") == []


async def test_a_player_is_neither_offered_it_nor_allowed(tablewire_room, gm, sit):
    ann = sit(await tablewire_room.player("Ann"))
    assert "take back" in await type_in(gm, "help")
    assert "take back" not in await type_in(ann, "help")
    for line in ("amend 3 amount=1", "take back 3"):
        with pytest.raises(Forbidden):
            await ann.run(line)
