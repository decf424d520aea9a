"""The log gives back the table at any seq."""

import asyncio
import json

import pytest

from tablewire.rules.access.views import table_view
from tablewire.rules.engine.registry import installed_games
from tablewire.rules.state.sight import GM
from tablewire.server.journal.rewind import table_at
from tablewire.server.store.format import snapshots, ticks
from tests.support.command import tablewire
from tests.support.improviser import Improviser
from tests.support.sockets import hit
from tests.support.stores import whole_log
from tests.support.tabletop import seeded

CLOSES_CONNECTIONS = ("reset_seat", "remove_seat", "reset_links")


async def check_every_seq(store, room, game, seen):
    for seq, state in seen.items():
        about = {key: value for key, value in state["room"].items() if key != "options"}
        view = table_view(game, await table_at(store, room.id, game, seq), GM, about)
        assert (view, list(view["characters"])) == (state, list(state["characters"])), seq


@pytest.mark.slow
@pytest.mark.parametrize("system", installed_games())
async def test_each_seq_of_random_play_comes_back(start_host, either_place, system, monkeypatch):
    monkeypatch.setattr(snapshots, "LEAST_EFFECT_BYTES", 1000)
    host = await start_host(chance=seeded(3), minute_seconds=10**9)
    room, game = await host.room(system), installed_games()[system]
    gm = await room.gm()
    improviser = Improviser(game, 3, leave_out=CLOSES_CONNECTIONS)
    seen = {0: gm.state}
    for _ in range(120):
        action, args = improviser.next_action(gm.state, None, gm.seq)
        await gm.act(action, **args)
        seen[gm.seq] = gm.state
    assert await host.store.snapshot(room.id, 0)
    await check_every_seq(host.store, room, game, seen)


async def test_quiet_ticks_share_a_row_and_each_still_comes_back(
    start_host, either_place, tmp_path, monkeypatch
):
    monkeypatch.setattr(ticks, "MOST_PAIRS", 1000)
    host = await start_host(minute_seconds=0.6)
    room, game = await host.room(), installed_games()["soc"]
    gm = await room.gm()
    await gm.do("add_character", name="Ada", id="ada")
    await gm.do("run_clock", running=True, rate=90)
    seen = {}
    for number in range(2):
        for _ in range(12):
            await gm.next("patch")
            seen[gm.seq] = gm.state
        await gm.ask(hit(f"k{number}", 1))
    await gm.do("run_clock", running=False)
    log = await whole_log(host.store, room.id)
    assert len(log) <= 8 < 24 < gm.seq
    assert (await gm.act("undo", seq=5))["code"] == "forbidden"
    await check_every_seq(host.store, room, game, seen)

    file = tmp_path / "room.json"
    for command in (["export", room.id, "-o", file], ["import", file, "--replace"]):
        result = await asyncio.to_thread(tablewire, *command, "--store", either_place)
        assert result.returncode == 0, result.stderr
    assert len(json.loads(file.read_bytes())["log"]) == len(log)
    assert await whole_log(host.store, room.id) == log
