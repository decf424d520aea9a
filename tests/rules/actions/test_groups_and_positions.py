import random

import pytest

from tests.support.tabletop import ANN, BEN, GM, Tabletop


def order(table, viewer=GM):
    characters = table.view(viewer)["characters"]
    assert len({who["position"] for who in characters.values()}) == len(characters)
    return sorted(characters, key=lambda key: characters[key]["position"])


@pytest.mark.parametrize("seed", range(4))
def test_moves_give_the_order_asked_and_players_the_same_numbers_as_with_nobody_hidden(seed):
    chance, table, plain = random.Random(seed), Tabletop("soc"), Tabletop("soc")
    wanted = []
    for step in range(80):
        if step < 4 or chance.random() < 0.2:
            visibility = chance.choice(["hidden", "summary"])
            wanted.append(table.add(f"N{step}", owner=None, visibility=visibility))
            if visibility != "hidden":
                plain.add(f"N{step}", owner=None)
        else:
            target, before = chance.sample([*wanted, None], 2)
            target, before = (target, before) if target else (before, None)
            table.do("move_character", target=target, before=before)
            wanted.remove(target)
            wanted.insert(wanted.index(before) if before else len(wanted), target)
            if target in plain.table.characters:
                seen = (key for key in wanted[wanted.index(target) + 1 :] if key in order(plain))
                plain.do("move_character", target=target, before=next(seen, None))
        plain.seq = table.seq
        assert order(table) == wanted
        assert table.view(ANN)["characters"] == plain.view(ANN)["characters"]


def test_one_gap_can_be_split_any_number_of_times(table):
    ids = [table.add(name) for name in ("Ada", "Bram", "Cleo")]
    for _ in range(120):
        table.do("move_character", target=ids[2], before=ids[1])
        ids[1:] = ids[2], ids[1]
        assert order(table) == ids


def test_several_are_revealed_grouped_and_removed_at_once(table):
    ids = table.do("add_character", name="Wolf", count=3, visibility="hidden")["ids"]
    table.do("update_characters", targets=ids[:2], visibility="summary", group="Pack")
    assert table.said(ANN) == ["Wolf 1 appears.", "Wolf 2 appears."]
    table.do("update_characters", targets=ids[2:], group="pack", owner="ann")
    assert (table[ids[2]].group, table[ids[2]].visibility) == ("Pack", "hidden")
    table.do("remove_characters", targets=ids)
    assert table.view()["characters"] == {}


def test_a_benched_group_is_out_of_sight_and_order_while_its_time_passes(table):
    ids = [table.add("Orc", owner=None), table.add("Spy", owner=None, visibility="hidden")]
    table.do("update_characters", targets=ids, group="Camp")
    table.do("roll_initiative", targets=ids)
    table.do("add_condition", targets=["orc"], name="Drunk", until={"minutes": 5})
    table.do("bench_group", group="camp")
    assert (order(table, ANN), table.view()["turns"]["order"]) == ([], [])
    table.do("advance_time", minutes=5)
    assert (table["orc"].conditions, table.said(ANN)) == ([], ["5 minutes pass."])
    table.do("bench_group", group="Camp", benched=False)
    assert (order(table, ANN), table.view()["turns"]["order"]) == (["orc"], ids)
    assert table.fault("bench_group", group="Cmap") == "group"


def test_a_character_takes_on_the_bench_of_the_group_that_it_joins(table):
    table.do("add_character", name="Orc", id="orc", group="Camp")
    table.do("bench_group", group="Camp")
    table.do("add_character", name="Imp", id="imp", group="Camp")
    assert table.said(ANN) == []
    table.do("update_characters", targets=["orc"], group=None)
    assert (order(table, ANN), table["imp"].benched) == (["orc"], True)


def test_a_waiting_hero_goes_to_the_first_who_asks(table):
    table.do("add_character", name="Ada", id="ada", claimable=True)
    assert (table["ada"].visibility, table["ada"].rations) == ("full", 7)
    table.do("claim_character", by=ANN, target="ada")
    assert (table["ada"].owner, table["ada"].claimable) == ("ann", False)
    assert table.refusal("claim_character", by=BEN, target="ada").code == "stale"
    orc = table.add("Orc", owner=None)
    assert table.reason("claim_character", by=BEN, target=orc) == "not_claimable"
    assert table.refusal("add_character", by=BEN, name="Bram", claimable=True).code == "forbidden"


async def test_a_removal_is_one_undo_and_each_comes_back_to_its_place(gm):
    ids = (await gm.do("add_character", name="Wolf", count=3))["result"]["ids"]
    before = gm.state["characters"]
    removed = await gm.do("remove_characters", targets=["ada", ids[1]])
    await gm.do("undo", seq=removed["seq"])
    assert gm.state["characters"] == before
