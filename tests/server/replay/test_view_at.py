"""`view_at` gives each reader the view that they had."""

import asyncio
import json
import threading

import pytest

from tablewire.protocol import limits
from tablewire.server import workers
from tablewire.server.replay import service
from tests.support.recaps import fights, harm, recap, view_at
from tests.support.sockets import until


async def test_revealing_a_character_does_not_reveal_its_past(party):
    _, gm, ann = party
    hit = await harm(gm, "lurker", 7)
    shown = (await gm.do("edit_character", target="lurker", visibility="full"))["seq"]
    await gm.do("edit_character", target="lurker", visibility="hidden")
    assert "urker" not in json.dumps(await view_at(ann, hit))
    assert (await view_at(ann, shown))["characters"]["lurker"]["bar"]["value"] == 13
    assert (await view_at(gm, hit - 1))["characters"]["lurker"]["bar"]["value"] == 20


async def test_a_seat_that_came_later_sees_the_past_as_a_watcher_did(party):
    room, gm, _ = party
    await gm.do("edit_character", target="ada", visibility="summary")
    seq = await harm(gm, "ada", 3)
    ben = await room.player("Ben")
    await gm.do("edit_character", target="ada", owner=ben.seat)
    past = await view_at(ben, seq)
    assert past == await view_at(await room.watcher(), seq)
    assert "bar" not in past["characters"]["ada"]
    assert ben.seat not in past["seats"]


async def test_no_view_has_a_token_and_a_wrong_seq_is_named(party):
    _, gm, _ = party
    for seq in (0, 1, gm.seq):
        assert "token" not in json.dumps(await view_at(gm, seq))
    for seq, code in [(gm.seq + 1, "bad_args"), (-1, "bad_message"), ("3", "bad_message")]:
        answer = await gm.ask({"type": "view_at", "seq": seq})
        assert (answer["code"], answer["field"]) == (code, "seq")


async def test_hits_land_and_the_asker_hears_from_us_while_the_past_is_read(party, monkeypatch):
    room, gm, ann = party
    monkeypatch.setattr(service, "PONG_SECONDS", 0.01)
    await gm.do("start_combat")
    release, watcher = threading.Event(), await room.watcher()
    blocker = asyncio.create_task(workers.Background()(release.wait))
    try:
        await ann.send({"type": "view_at", "id": "v", "seq": 2})
        await watcher.send({"type": "recap", "id": "r"})
        await until(lambda: workers._Running.in_background == 3)
        assert workers.has_idle_thread()
        await harm(gm, "ada", 3)
        await ann.next("pong")
        assert not ann.of_type("ack")
    finally:
        release.set()
        await blocker
    assert list((await ann.next("ack"))["result"]["state"]["characters"]) == ["ada"]
    assert (await watcher.next("ack"))["result"]["recap"]["rounds"] == 1


async def test_a_reader_who_has_used_their_time_is_refused_and_can_still_play(
    start_host, monkeypatch
):
    monkeypatch.setattr(limits, "REPLAY_BURST_MS", 1)
    monkeypatch.setattr(limits, "REPLAY_MS_A_SECOND", 0.001)
    room = await (await start_host(rate_limit=30)).room()
    gm, watchers = await room.gm(), [await room.watcher(), await room.watcher()]
    await gm.do("start_combat")
    await view_at(watchers[0], 0)
    assert (await watchers[1].ask({"type": "recap"}))["code"] == "limit"
    await recap(gm)
    assert (await gm.ask({"type": "view_at", "seq": 0}))["reason"] == "replay_rate"
    await gm.do("end_round")
    assert len(await fights(await room.player("Ann"))) == 1


@pytest.mark.parametrize("kind", ["view_at", "recap"])
async def test_a_damaged_log_is_said_to_be(party, host, kind):
    _, gm, _ = party
    start = (await gm.do("start_combat"))["seq"]
    seq = await harm(gm, "ada", 3)
    host.sql("UPDATE log SET effect = ? WHERE seq = ?", b'{"lost":true}', seq)
    answer = await gm.ask({"type": kind, "seq" if kind == "view_at" else "fight": start})
    assert answer["code"] == "stale"
    assert f"damaged at seq {seq}" in answer["message"]
