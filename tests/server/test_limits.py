import json
import socket

import pytest

from tablewire.protocol import RateLimited, limits
from tablewire.server import rate
from tests.sockets import hit, until


async def test_a_frame_holds_64_kib(gm):
    assert (await gm.ask(json.dumps(hit("a")).ljust(65_536)))["type"] == "ack"
    await gm.send(json.dumps(hit("b")).ljust(65_537))
    assert (await gm.farewell())[1] == 1009


@pytest.mark.parametrize(
    ("depth", "code"), [(16, "bad_args"), (17, "bad_message"), (2000, "bad_message")]
)
async def test_a_message_nests_16_deep(gm, depth, code):
    lists = "[" * (depth - 2) + "]" * (depth - 2)
    assert (await gm.ask(json.dumps(hit("a", "X")).replace('"X"', lists)))["code"] == code


async def test_ids_and_amounts_have_their_limits(gm):
    assert (await gm.ask(hit("a" * 129)))["code"] == "bad_message"
    assert (await gm.ask(hit("a", 1_000_001)))["code"] == "bad_args"
    assert (await gm.ask(hit("a" * 128, 1_000_000)))["type"] == "ack"


async def test_a_room_has_100_seats(room, gm):
    for number in range(99):
        await gm.do("add_seat", name=f"Player {number}", role="player")
    assert (await gm.act("add_seat", name="More", role="player"))["code"] == "limit"
    late = await room.hello(room.made["invite_token"], name="More")
    assert await late.farewell() == ("unavailable", 1013)


async def test_watchers_cannot_take_the_seats_share_of_connections(room, gm, monkeypatch):
    assert (limits.CONNECTIONS, limits.WATCHERS) == (1000, 900)
    monkeypatch.setattr(limits, "CONNECTIONS", 5)
    monkeypatch.setattr(limits, "WATCHERS", 3)
    for _ in range(3):
        await room.watcher()
    assert await (await room.hello(room.made["watch_token"])).farewell() == ("unavailable", 1013)
    await room.player("Ann")
    assert await (await room.hello(room.made["invite_token"], name="B")).farewell() == (
        "unavailable",
        1013,
    )
    assert len((await gm.catch_up())["seats"]) == 2


def test_the_rate_is_30_a_second_in_bursts_of_200(monkeypatch):
    def allowed():
        for count in range(1000):
            try:
                limit.spend("ann")
            except RateLimited:
                return count
        return None

    now, limit = 0, rate.RateLimit(30)
    monkeypatch.setattr(rate.time, "monotonic_ns", lambda: now)
    assert allowed() == 200
    now += 10**9
    limit.forget_the_full()
    assert allowed() == 30
    now += 3600 * 10**9
    assert allowed() == 200


async def test_past_the_rate_nothing_later_on_that_connection_is_applied(start_host):
    host = await start_host(rate_limit=1)
    room = await host.room()
    gm = await room.gm()
    for number in range(400):
        await gm.send({"type": "action", "id": str(number), "action": "end_round"})
    assert await gm.farewell() == ("rate_limited", 4429)
    acked = len(gm.of_type("ack"))
    assert 200 <= acked < 400
    again = await room.gm()
    assert again.state["clock"]["round"] == 1 + acked

    # The limit is the seat's, so reconnecting does not refill it.
    for _ in range(100):
        await again.send({"type": "history", "id": "h"})
    assert await again.farewell() == ("rate_limited", 4429)


@pytest.mark.parametrize("route", ["/lobby", "/rooms/any"])
async def test_a_socket_that_says_nothing_is_closed(start_host, route):
    silent = await (await start_host(hello_seconds=0.05)).open(route)
    assert await silent.farewell() == ("bad_message", 1008)


async def test_a_client_that_stops_reading_is_dropped_and_stalls_nobody(host, room, gm):
    frozen = await room.gm()
    frozen.socket.transport.get_extra_info("socket").setsockopt(
        socket.SOL_SOCKET, socket.SO_RCVBUF, 4096
    )
    frozen.socket.transport.pause_reading()
    members = host.server.rooms.live[room.id]._members
    skills = {f"{number:080}": 1 for number in range(50)}
    ack = await gm.do("add_character", name="Rat", count=200, sheet={"skills": skills})
    for _ in range(60):
        if len(list(members)) == 1:
            break
        ack = await gm.do("undo", seq=ack["seq"])
    await until(lambda: len(list(members)) == 1)


async def test_a_welcome_may_be_larger_than_the_limit_on_unsent_output(room, gm, monkeypatch):
    skills = {f"{number:080}": 1 for number in range(50)}
    gear = dict.fromkeys(skills, "intact")
    for _ in range(3):
        await gm.do("add_character", name="Rat", count=166, sheet={"skills": skills, "gear": gear})
    monkeypatch.setattr(limits, "UNSENT_BYTES", 1000)
    late = await room.gm()
    assert len((await late.catch_up())["characters"]) == 499
