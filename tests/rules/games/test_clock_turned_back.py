"""An undo of a day, round or scene leaves what came after it as if it had come before."""

import pytest

ADA = {"actor": "ada"}
SHORT_REST = ADA | {"rolls": [1, 2, 3], "energy_die": "lowest"}
BID = ADA | {"amount": 1}


def characters(state):
    """Rooms in which a character came at another seq give it another position."""
    return {key: who | {"position": None} for key, who in state["characters"].items()}


async def open_table(host, game, first, options):
    gm = await (await host.room(game, **options)).gm()
    for action in first:
        await gm.do(action)
    return gm


async def add_ada(gm, **sheet):
    await gm.do("add_character", name="Ada", id="ada", sheet=sheet)


@pytest.mark.parametrize(
    ("game", "options", "first", "mistake", "sheet", "action", "args"),
    [
        ("soc", {}, [], "end_day", {}, "night_rest", {"targets": ["ada"]}),
        ("soc", {}, [], "end_day", {}, "night_rest", {"targets": ["ada"], "sleep_only": False}),
        ("soc", {}, [], "end_day", {}, "short_rest", SHORT_REST),
        ("soc", {}, [], "end_day", {"rations": 2}, "eat", ADA),
        ("soc", {}, [], "end_day", {}, "skill_check", ADA | {"skill": "Will", "dc": 5, "roll": 1}),
        ("c22", {}, [], "end_round", {"max_health": 5}, "adrenaline_rush", ADA | {"amount": 2}),
        ("covenant", {"downtime_bids": 1}, [], "end_scene", {}, "bid", BID),
        ("covenant", {"downtime_bids": 1}, ["end_scene"], "start_scene", {}, "bid", BID),
    ],
)
async def test_undo_matches_a_room_without_the_mistake_and_redo_restores(
    host, game, options, first, mistake, sheet, action, args
):
    gm, twin = [await open_table(host, game, first, options) for _ in range(2)]
    wrong = await gm.do(mistake)
    for client in (gm, twin):
        await add_ada(client, **sheet)
        await client.do(action, **args)
    before = gm.state
    undone = await gm.do("undo", seq=wrong["seq"])
    assert characters(gm.state) == characters(twin.state) != characters(before)
    await gm.do("undo", seq=undone["seq"])
    assert gm.state == before


async def test_undoing_end_day_allows_no_second_night_until_the_day_ends(host):
    gm = await (await host.room("soc")).gm()
    await add_ada(gm)
    wrong = await gm.do("end_day")
    await gm.do("night_rest", targets=["ada"])
    await gm.do("undo", seq=wrong["seq"])
    assert (await gm.act("night_rest", targets=["ada"]))["reason"] == "already_rested"
    await gm.do("end_day")
    await gm.do("night_rest", targets=["ada"])


async def test_a_track_filled_after_an_undone_round_has_just_one_whole_round(host):
    gm = await (await host.room("aal")).gm()
    await add_ada(gm)
    wrong = await gm.do("end_round")
    await gm.do("damage", targets=["ada"], amount=6, kind="lethal")
    await gm.do("undo", seq=wrong["seq"])
    for status in ("wounded", "dead"):
        await gm.do("end_round")
        assert gm.state["characters"]["ada"]["status"] == status


@pytest.mark.parametrize("game", ["soc", "c22", "aal", "covenant"])
async def test_a_condition_given_after_an_undone_round_lasts_as_long_as_was_said(host, game):
    gm = await (await host.room(game)).gm()
    await add_ada(gm, **{"c22": {"max_health": 5}}.get(game, {}))
    wrong = await gm.do("end_round")
    await gm.do("add_condition", targets=["ada"], name="Prone", rounds=2)
    before = gm.state
    undone = await gm.do("undo", seq=wrong["seq"])
    redone = await gm.do("undo", seq=undone["seq"])
    assert gm.state == before
    await gm.do("undo", seq=redone["seq"])
    for left in (1, 0):
        await gm.do("end_round")
        assert len(gm.state["characters"]["ada"]["conditions"]) == left
