"""Hits with types, in the terminal."""

import pytest

from tablewire.client.terminal.words import ParseError
from tablewire.protocol import BadArgs
from tests.support.terminal import completions, healths, named, type_in


@pytest.fixture
async def gm(tablewire_new_room, sit):
    gm = sit(await (await tablewire_new_room("srd5")).gm())
    await type_in(gm, "add character Goblin count=2 max_hp=50 resistances=poison")
    return gm


@pytest.mark.parametrize(
    "hit",
    [
        "7 piercing and 6 poison",
        "7 Piercing, 6 poison critical",
        "3 piercing + 4 fire plus 6 poison",
        "1d8+4 piercing and 2d6 + 1 poison rolls=3,2,3",
        "parts=7 piercing, 6 poison",
    ],
)
async def test_one_hit_of_several_types(gm, hit):
    await type_in(gm, f"damage goblin 1, goblin 2 {hit}")
    assert healths(gm, "Goblin 1", "Goblin 2") == [40, 40]


@pytest.mark.parametrize(
    ("hit", "why"),
    [
        ("7 fier", "did you mean fire"),
        ("7 2", "“2” is left over"),
        ("1d4 fire 2", "“2” is left over"),
        ("7 fire and 6", "left over"),
        ("7 and 6 poison", "left over|no character"),
        ("7 fire and 6 posion", "left over"),
        ("7 fire and 6 cold parts=1 acid", "left over|Give each part"),
    ],
)
async def test_a_slip_is_refused_and_not_guessed_at(gm, hit, why):
    with pytest.raises(ParseError, match=why):
        await gm.run(f"damage goblin 1 {hit}")


async def test_defences_are_for_the_whole_hit(gm):
    await type_in(gm, "damage goblin 1 4 piercing and 6 poison defences=vulnerability")
    assert healths(gm, "Goblin 1") == [30]


async def test_a_flag_of_two_words(gm):
    await type_in(gm, "damage goblin 1 60 slashing knock out")
    assert named(gm, "Goblin 1")["conditions"][0]["name"] == "Unconscious"


async def test_the_games_conditions_are_completed(gm):
    assert await completions(gm, "add condition goblin 1 para") == ["Paralyzed"]


@pytest.mark.parametrize(
    ("wrong", "right", "health"),
    [
        ("7 piercing and 6 poison", "4 fire", 46),
        ("7 piercing and 6 poison", "4 fire and 2 poison", 45),
        ("2d6 fire", "4 fire and 2 poison", 45),
    ],
)
async def test_a_hit_is_amended_by_typing_it_again(gm, wrong, right, health):
    hit = await gm.run(f"damage goblin 1 {wrong}")
    await gm.run(f"amend {hit.seq} damage goblin 2 {right}")
    assert healths(gm, "Goblin 1", "Goblin 2") == [50, health]


async def test_an_amend_does_not_guess_which_part_an_amount_is_for(gm):
    hit = await gm.run("damage goblin 1 7 piercing and 6 poison")
    with pytest.raises(BadArgs, match="With parts"):
        await gm.run(f"amend {hit.seq} amount=3")


async def test_a_name_that_ends_in_a_choice_is_still_a_name(gm):
    await type_in(gm, 'add character "Goblin 1 Fire" max_hp=50')
    await gm.run("damage goblin 1, goblin 1 fire 10 halved=goblin 1 fire")
    assert healths(gm, "Goblin 1", "Goblin 1 Fire") == [40, 45]


async def test_a_flag_may_follow_a_corrected_value(gm):
    hit = await gm.run("damage goblin 1 7 fire")
    await gm.run(f"amend {hit.seq} amount=3 critical")
    args = (await gm.table.past_action(hit.seq))["args"]
    assert (args["amount"], args["type"], args["critical"]) == (3, "fire", True)


async def test_a_type_or_a_flag_by_itself_corrects_a_hit(gm):
    hit = await gm.run("damage goblin 1 8 fire")
    await gm.run(f"amend {hit.seq} poison")
    assert healths(gm, "Goblin 1") == [46]
    hit = await gm.run("damage goblin 2 1d1 fire and 1d1 cold")
    await gm.run(f"amend {hit.seq} critical")
    assert healths(gm, "Goblin 2") == [46]


@pytest.mark.parametrize(
    ("hit", "words", "ways"),
    [
        ("25", "7", "amount=7"),
        ("2d6 fire", "7 cold", "amount=7"),
        ("25 reduction=2", "7", "amount=7 or reduction=7"),
    ],
)
async def test_an_amend_says_how_to_give_a_number(gm, hit, words, ways):
    done = await gm.run(f"damage goblin 1 {hit}")
    with pytest.raises(ParseError, match=rf"Say what 7 is for: {ways}\."):
        await gm.run(f"amend {done.seq} {words}")
