"""A fight in the terminal: turns, dice and lasting conditions."""

import asyncio

import pytest

from tablewire.client.terminal import roster
from tablewire.client.terminal.words import ParseError
from tablewire.protocol import Stale
from tests.support.terminal import completions, healths, named, type_in


@pytest.fixture
async def table(tablewire_room, sit):
    """The GM's terminal and Ann's. The order is Lurker, Ada, Goblin 1 and Goblin 2."""
    gm, ann = sit(await tablewire_room.gm()), sit(await tablewire_room.player("Ann"))
    await type_in(
        gm,
        "add character Bystander",
        "add character Goblin count=2 max_health=20",
        "add character Ada owner=ann max_health=20",
        "add character Lurker hidden",
        "end round",
        "set initiative lurker 20",
        "set initiative ada 12.5",
        "set initiative goblin 1 3",
        "set initiative goblin 2 -1",
        "start combat",
    )
    await tablewire_room.settle()
    return gm, ann


def rows(printed):
    return [" ".join(line.split("█")[0].split()) for line in printed.splitlines()]


async def test_the_table_shows_the_order_the_turn_and_the_fights_own_round(tablewire_room, table):
    gm, ann = table
    assert "Yet to act: Ada, Goblin 1, Goblin 2." in rows(await type_in(ann, "table"))
    await gm.run("next")
    assert rows(await type_in(gm, "table")) == [
        "Stub table · combat · round 1 · day 1 · 0:00",
        "✓ 20 Lurker",
        "▶ 12.5 Ada",
        "3 Goblin 1",
        "-1 Goblin 2",
        "Bystander",
        "Ada's turn. Yet to act: Goblin 1, Goblin 2.",
    ]
    await tablewire_room.settle()
    assert "Goblin 1 has the turn" in await type_in(ann, "next")
    assert "Lurker" not in await type_in(ann, "table", "log 100")


async def test_two_who_press_next_at_once_pass_one_turn(tablewire_room, table):
    gm, ann = table
    await gm.run("next")
    await tablewire_room.settle()
    answers = await asyncio.gather(gm.run("next"), ann.run("next turn"), return_exceptions=True)
    assert [isinstance(answer, Stale) for answer in answers].count(True) == 1
    await tablewire_room.settle()
    assert roster.turn_line(gm.table.state).plain.startswith("Goblin 1's turn")


async def test_a_short_screen_keeps_the_current_ones_own_and_the_next(tablewire_room, table):
    gm, ann = table
    await type_in(gm, "next", "next")
    await tablewire_room.settle()
    state = ann.table.state
    shown = roster.most_wanted(state, ann.table.seat["id"], 3)
    assert [state["characters"][key]["name"] for key in shown] == ["Ada", "Goblin 1", "Goblin 2"]


async def test_a_fireball_is_one_line(table):
    gm, _ = table
    printed = await type_in(gm, "damage goblin 1 goblin 2 2d6+3 halved=goblin 2 rolls=3,5")
    assert "Goblin 2 takes 5 (2d6+3 = 11, halved)" in printed
    assert healths(gm, "Goblin 1", "Goblin 2") == [9, 15]


async def test_a_conditions_terms_are_shown_and_kept(table):
    gm, _ = table
    await gm.run("add condition ada Burning ongoing 2 until the end of Goblin 1's turn")
    await gm.run("add condition goblin 2 Blessed for 10 minutes")
    printed = await type_in(gm, "table")
    assert "Burning (2 a round, until the end of Goblin 1's turn)" in printed
    assert "Blessed (10 min left)" in printed
    await type_in(gm, "next", "next", "next")
    assert (healths(gm, "Ada"), named(gm, "Ada")["conditions"]) == ([18], [])


async def test_completion_knows_the_phrases(table):
    gm, _ = table
    assert await completions(gm, "add condition ada Slow un") == ["until="]
    assert await completions(gm, "add condition ada Slow until=end of ad") == ["Ada"]


async def test_the_heading_leaves_out_counters_that_only_guard(tablewire_new_room, sit):
    gm = sit(await (await tablewire_new_room("aal")).gm())
    assert roster.heading(gm.table.state).plain == "Stub table · round 1 · period game · 0:00"


async def test_undo_takes_back_a_players_next_though_a_hidden_one_got_the_turn(
    tablewire_room, table
):
    gm, ann = table
    await type_in(gm, "next", "edit goblin 1 visibility=hidden")
    await tablewire_room.settle()
    printed = await type_in(ann, "damage 2", "next")
    assert "Ada ends the turn" in printed
    assert "Goblin" not in await type_in(ann, "undo") + printed
    assert healths(ann, "Ada") == [18]
    assert roster.turn_line(ann.table.state).plain.startswith("Ada's turn")


async def test_only_a_changed_amount_shows_its_sum(table):
    gm, _ = table
    printed = await type_in(gm, "damage goblin 1, goblin 2 6 halved=goblin 2")
    assert "Goblin 1 takes 6: " in printed
    assert "Goblin 2 takes 3 (6, halved): " in printed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("damage ada, goblin 1 2d6", "kind is missing"),
        ("damage goblin 1 2", "kind is missing"),
        ("damage ada, goblin 1", "amount is missing"),
        ("damage ada, gobiln 1 2 lethal", "no character “gobiln"),
    ],
)
async def test_a_forgotten_arg_is_named_after_any_targets(tablewire_new_room, sit, line, message):
    gm = sit(await (await tablewire_new_room("aal")).gm())
    await type_in(gm, "add character Ada", "add character Goblin count=2")
    with pytest.raises(ParseError, match=message):
        await gm.run(line)
