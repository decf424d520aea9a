import asyncio
import time

from tablewire.rules.state.table import Clock
from tablewire.server.room.clock_timer import ClockTimer
from tests.support.sockets import hit, until

MINUTE = 0.005


async def reach(client, minutes):
    while client.state["clock"]["minutes"] < minutes:
        await client.receive()


async def test_a_running_clock_brings_things_due_as_the_server(start_host):
    gm = await (await (await start_host(minute_seconds=MINUTE)).room()).gm()
    await gm.do("add_character", name="Ada", id="ada")
    await gm.do("grant_temporary", targets=["ada"], health=2, minutes=5)
    await gm.do("run_clock", running=True)
    await reach(gm, 5)
    (event,) = gm.of_type("patch")[-1]["events"]
    assert (event["kind"], event["by"]) == ("temporary_ended", None)
    assert (await gm.act("undo", seq=event["seq"]))["code"] == "forbidden"


async def test_ticks_do_not_push_an_action_out_of_undos_reach(start_host):
    gm = await (await (await start_host(minute_seconds=0.001)).room()).gm()
    await gm.do("add_character", name="Ada", id="ada")
    blow = await gm.ask(hit("k"))
    await gm.do("run_clock", running=True)
    while gm.seq < blow["seq"] + 210:
        await gm.receive()
    assert (await gm.act("undo", seq=blow["seq"]))["type"] == "ack"


async def test_the_clock_stops_an_hour_after_the_last_seat_left_though_a_watcher_stays(start_host):
    host = await start_host(minute_seconds=MINUTE)
    room = await host.room()
    gm, watcher = await room.gm(), await room.watcher()
    await gm.do("run_clock", running=True)
    await reach(gm, 70)
    await gm.close()
    await reach(watcher, 70)
    while watcher.state["clock"]["running"]:
        await watcher.receive()
    assert watcher.state["clock"]["minutes"] >= 130
    await watcher.close()
    await until(lambda: not host.server.rooms.live)


async def test_no_time_is_counted_while_the_server_is_off(start_host):
    host = await start_host(minute_seconds=MINUTE)
    room = await host.room()
    gm = await room.gm()
    await gm.do("run_clock", running=True, rate=600)
    await reach(gm, 1)
    await host.stop()
    await gm.farewell()
    await host.start()
    again = await room.gm()
    assert again.state["clock"] == gm.state["clock"]
    await reach(again, gm.state["clock"]["minutes"] + 1)


async def test_a_room_with_nobody_and_no_running_clock_leaves_memory(host, room, gm):
    await gm.do("run_clock", running=True)
    idle = await (await host.room()).gm()
    await gm.close()
    await idle.close()
    await until(lambda: list(host.server.rooms.live) == [room.id])


async def test_the_ticker_keeps_its_fractions_and_gives_up_after_exactly_an_hour(monkeypatch):
    now = 0.0
    monkeypatch.setattr(asyncio.get_running_loop(), "time", lambda: now)
    ticker, clock = ClockTimer(60, lambda: None), Clock(running=True, rate=2)
    ticker.schedule(clock, attended=True)
    now = 45
    assert ticker.take_minutes() == (1, False)
    now = 60
    assert ticker.take_minutes() == (1, False)
    ticker.schedule(clock, attended=False)
    now = 10_000
    assert ticker.take_minutes() == (120, True)
    ticker.stop()
    monkeypatch.undo()


async def test_a_running_clock_moves_with_its_room_and_never_ticks_twice(start_host, either_place):
    # Neither sweeps, so the old holder's clock goes on until a commit of its own is refused.
    nodes = [await start_host(minute_seconds=0.02, sweep_seconds=3600) for _ in range(2)]
    room = await nodes[0].room()
    began = time.monotonic()
    gm = await room.gm()
    await gm.do("run_clock", running=True)
    for node in (nodes[1], nodes[0], nodes[1]):
        old, gm = gm, await room.through(node).gm()
        assert await old.farewell() == ("unavailable", 1013)
        reached = gm.state["clock"]["minutes"]
        assert old.state["clock"]["minutes"] <= reached
        while gm.state["clock"]["minutes"] < reached + 15:
            await gm.receive()
    assert gm.state["clock"]["minutes"] <= (time.monotonic() - began) / 0.02
