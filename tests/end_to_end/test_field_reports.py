"""Faults that users of similar tools have met, each as a scene with its right result."""

import asyncio
import json

import pytest
from attrs import evolve

from tablewire.protocol import Stale, UnknownCharacter


@pytest.fixture
async def room(tablewire_new_room):
    return await tablewire_new_room("soc")


@pytest.fixture
async def gm(room):
    gm = await room.gm()
    await gm.act("add_character", name="Ada", id="ada", visibility="full", sheet={"max_health": 10})
    return gm


def health(client, key="ada"):
    return client.state["characters"][key]["bar"]["value"]


async def kinds(client):
    events, _ = await client.history(limit=500)
    return [event["kind"] for event in events]


async def test_two_gms_end_round_three_and_it_ticks_once(room, gm):
    token = (await gm.act("add_seat", name="Dee", role="gm")).result["token"]
    deputy = await room.join(evolve(gm.link, token=token))
    await gm.act("end_round")
    await gm.act("end_round")
    await gm.act("damage", targets=["ada"], amount=10)
    both = (client.act("end_round", round=3) for client in (gm, deputy))
    answers = await asyncio.gather(*both, return_exceptions=True)
    assert sum(isinstance(answer, Stale) for answer in answers) == 1
    assert gm.state["clock"]["round"] == 4
    assert (await kinds(gm)).count("death_save") == 1


async def test_two_tabs_send_one_action_id_and_both_are_answered_for_one_effect(room, gm):
    tabs = [gm, await room.gm()]
    acks = await asyncio.gather(
        *(tab.act("damage", action_id="k", targets=["ada"], amount=3) for tab in tabs)
    )
    assert acks[0].seq == acks[1].seq
    assert sorted(ack.duplicate for ack in acks) == [False, True]
    assert [health(tab) for tab in tabs] == [7, 7]


async def test_six_clients_see_one_hook_and_only_the_lease_holder_acts(room, gm):
    tabs = [await room.gm(lease="writer") for _ in range(6)]
    await tabs[0].wait_for(lambda _: tabs[0].holds_lease)
    tabs[0].wire.cut()
    await tabs[1].wait_for(lambda _: tabs[1].holds_lease)
    await tabs[0].wait_for(lambda _: not tabs[0].online)
    tabs[0].wire.mend()
    await tabs[0].wait_for(lambda _: tabs[0].online)
    for tab in tabs:
        await tab.history()
        if tab.holds_lease:
            await tab.act("damage", targets=["ada"], amount=3)
    await room.settle()
    assert health(gm) == 7


async def test_hits_of_three_and_four_at_once_leave_three_on_every_client(room, gm):
    await gm.act("set_options", options={"players_may_target": "visible"})
    ann, _ = await room.player("Ann"), await room.watcher()
    await asyncio.gather(
        gm.act("damage", targets=["ada"], amount=3), ann.act("damage", targets=["ada"], amount=4)
    )
    await room.settle()
    assert [health(client) for client in room.clients] == [3, 3, 3]


@pytest.mark.slow
async def test_act_on_one_device_restart_the_server_and_undo_on_another(tablewire_server, room, gm):
    blow = await gm.act("damage", targets=["ada"], amount=3)
    await tablewire_server.restart()
    await (await room.gm()).act("undo", seq=blow.seq)
    await room.settle()
    assert health(gm) == 10


async def test_temporary_health_expires_after_some_was_used_and_real_health_is_untouched(gm):
    await gm.act("grant_temporary", targets=["ada"], health=5, minutes=10)
    await gm.act("damage", targets=["ada"], amount=3)
    await gm.act("advance_time", minutes=10)
    assert gm.state["characters"]["ada"]["bar"] == {"value": 10, "max": 10, "temp": 0}


async def test_a_tracker_that_goes_2_3_2_3_bleeds_once(gm):
    await gm.act("end_round")
    await gm.act("add_condition", targets=["ada"], name="Bleeding")
    await gm.act("end_round", round=2, bleed_rolls={"ada": 4})
    with pytest.raises(Stale):
        await gm.act("end_round", round=2, bleed_rolls={"ada": 4})
    assert health(gm) == 6


async def test_a_hidden_npc_is_hurt_killed_and_restored_without_a_trace(room, gm):
    ann = await room.player("Ann")
    since = ann.seq
    npc = {
        "name": "Lurker",
        "id": "lurker",
        "visibility": "hidden",
        "sheet": {"dies_at_zero": True},
    }
    await gm.act("add_character", **npc)
    await gm.act("damage", targets=["lurker"], amount=2)
    kill = await gm.act("damage", targets=["lurker"], amount=3)
    await gm.act("undo", seq=kill.seq)
    assert await ann.history(after=since) == ([], False)
    patches = [frame for frame in ann.frames if frame["type"] == "patch"]
    assert [(patch["ops"], patch["events"]) for patch in patches] == [([], [])] * 4
    assert "lurker" not in json.dumps(ann.frames).lower()
    with pytest.raises(UnknownCharacter):
        await ann.act("damage", targets=["lurker"], amount=1)


async def test_a_device_sleeps_between_an_action_and_its_ack_and_the_hit_counts_once(room, gm):
    phone = await room.gm()
    phone.wire.swallow(requests=False)
    blow = asyncio.create_task(phone.act("damage", targets=["ada"], amount=3))
    await gm.wait_for(lambda _: health(gm) == 7)
    phone.wire.mend()
    assert (await blow).duplicate
    assert (health(phone), (await kinds(gm)).count("damage")) == (7, 1)


async def test_a_proxy_swallows_traffic_and_the_client_finds_out_by_itself(room, gm):
    client = await room.gm(heartbeat=0.2)
    client.wire.swallow()
    await client.wait_for(lambda _: not client.online)
    await gm.act("damage", targets=["ada"], amount=3)
    client.wire.mend()
    await client.wait_for(lambda _: health(client) == 7)


@pytest.mark.slow
async def test_a_proxy_closes_idle_sockets_and_a_quiet_table_stays_connected(room):
    def count(client, kind):
        return sum(frame["type"] == kind for frame in client.frames)

    lively, silent = await room.gm(heartbeat=0.5), await room.gm(heartbeat=60)
    for client in (lively, silent):
        client.wire.idle_seconds = 1.5
        await client.history()
    await silent.wait_for(lambda _: count(silent, "welcome") > 1)
    await lively.wait_for(lambda _: count(lively, "pong") >= 4)
    assert count(lively, "welcome") == 1


async def test_three_copies_of_one_creature_and_only_the_one_hit_changes(gm):
    keys = (await gm.act("add_character", name="Goblin", count=3)).result["ids"]
    await gm.act("damage", targets=[keys[1]], amount=2)
    assert [health(gm, key) for key in keys] == [5, 3, 5]


async def test_a_blast_hits_three_who_soak_in_reverse_one_after_reconnecting(tablewire_new_room):
    room = await tablewire_new_room("c22")
    gm, players = await room.gm(), [await room.player(name) for name in ("Ann", "Ben", "Cy")]
    hero = {"name": "Hero", "sheet": {"max_health": 10}}
    keys = [(await player.act("add_character", **hero)).result["ids"][0] for player in players]
    players[0].wire.cut()
    await gm.act("damage", targets=keys, amount=3)
    answers = zip(players, keys, (["2H", "4H"], ["2H"], []), strict=True)
    for player, key, cards in reversed(list(answers)):
        player.wire.mend()
        (prompt,) = await player.wait_for(
            lambda state, key=key: state["characters"][key]["prompts"]
        )
        await player.act(prompt["action"], **prompt["args"], amount=len(cards), cards=cards)
    await room.settle()
    assert [health(gm, key) for key in keys] == [9, 8, 7]


async def test_undoing_a_fatal_soak_returns_cards_piles_status_and_prompt(tablewire_new_room):
    gm = await (await tablewire_new_room("c22")).gm()
    await gm.act("add_character", name="Ada", id="ada", sheet={"max_health": 10, "health": 0})
    await gm.act("draw", actor="ada", cards=["8S"])
    await gm.act("damage", targets=["ada"], amount=2)
    before = json.dumps(gm.state, sort_keys=True)
    fatal = await gm.act("soak", actor="ada", amount=2, cards=["2H", "BJ"])
    ada = gm.state["characters"]["ada"]
    assert (ada["status"], ada["sheet"]["removed"], ada["sheet"]["discards"]) == (
        "dead",
        ["2H"],
        [],
    )
    await gm.act("undo", seq=fatal.seq)
    assert json.dumps(gm.state, sort_keys=True) == before
