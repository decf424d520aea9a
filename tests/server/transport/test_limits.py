import asyncio
import json
import time
from contextlib import suppress

import pytest

from tablewire.protocol import RateLimited, limits
from tablewire.server.cli.open_files import allow_sockets
from tablewire.server.transport import rate
from tests.support.sockets import hit, until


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


FIFTY = {f"Skill {number}": 1 for number in range(50)}


@pytest.mark.parametrize(
    ("action", "most", "too_much", "code"),
    [
        ("add_character", {"name": "é" * 80}, {"name": "é" * 81}, "bad_args"),
        ("add_character", {"id": "a" * 128}, {"id": "a" * 129}, "bad_args"),
        ("add_character", {"external_id": "a" * 256}, {"external_id": "a" * 257}, "bad_args"),
        ("add_character", {"count": 499}, {"count": 500}, "limit"),
        (
            "add_character",
            {"sheet": {"skills": FIFTY}},
            {"sheet": {"skills": FIFTY | {"More": 1}}},
            "limit",
        ),
        ("advance_time", {"minutes": 525_600}, {"minutes": 525_601}, "bad_args"),
        ("run_clock", {"rate": 600}, {"rate": 601}, "bad_args"),
        ("attack", {"dice": "100d6"}, {"dice": "101d6"}, "bad_args"),
    ],
)
async def test_an_arg_is_taken_at_its_limit_and_refused_past_it(gm, action, most, too_much, code):
    rest = {
        "add_character": {"name": "Rat"},
        "run_clock": {"running": False},
        "attack": {"actor": "ada", "target": "ada"},
    }.get(action, {})
    assert (await gm.act(action, **rest | too_much))["code"] == code
    await gm.do(action, **rest | most)


async def test_a_room_has_100_seats(room, gm):
    for number in range(99):
        await gm.do("add_seat", name=f"Player {number}", role="player")
    assert (await gm.act("add_seat", name="More", role="player"))["code"] == "limit"
    late = await room.hello(room.made["invite_token"], name="More")
    assert await late.farewell() == ("unavailable", 1013)


@pytest.mark.slow
async def test_a_room_has_1000_connections_and_watchers_cannot_take_the_seats_share(start_host):
    allow_sockets(2 * limits.CONNECTIONS)
    room = await (await start_host(max_seat_connections=0)).room()
    gm = await room.gm()

    async def is_turned_away(token, **fields):
        return await (await room.hello(token, **fields)).farewell() == ("unavailable", 1013)

    for _ in range(9):
        await asyncio.gather(*(room.watcher() for _ in range(100)))
    assert await is_turned_away(room.made["watch_token"])
    await asyncio.gather(*(room.gm() for _ in range(99)))
    assert await is_turned_away(room.made["gm_token"])
    assert await is_turned_away(room.made["invite_token"], name="Ann")
    assert len((await gm.catch_up())["seats"]) == 1


async def test_a_full_server_turns_players_away_but_never_the_host(start_host):
    host = await start_host(max_connections=2)
    first, second = await host.room(), await host.room()
    await until(lambda: host.server.load().connections == 0)
    leaving, _ = await first.gm(), await first.watcher()
    late = await second.hello(second.made["invite_token"], name="Ann")
    assert await late.farewell() == ("unavailable", 1013)
    assert "server is full" in late.frames[0]["message"]
    assert len((await host.lobby("list_rooms"))["result"]["rooms"]) == 2
    await leaving.close()
    await until(lambda: host.server.load().connections == 1)
    assert len((await second.gm()).state["seats"]) == 1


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
    limit.prune()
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


@pytest.mark.slow
async def test_a_hello_has_10_seconds(host, room):
    began = time.monotonic()
    timely, late = [await host.open(f"/rooms/{room.id}") for _ in range(2)]
    await timely.send({"type": "hello", "protocol": 1, "token": room.made["gm_token"]})
    assert await late.farewell() == ("bad_message", 1008)
    assert time.monotonic() - began >= 10
    assert "within 10 seconds" in late.frames[0]["message"]
    await timely.do("end_round")


async def test_a_seats_33rd_connection_replaces_the_one_silent_for_longest(room):
    oldest, dead, *others = [await room.gm(lease="bridge") for _ in range(32)]
    ann, watchers = await room.player("Ann"), [await room.watcher() for _ in range(33)]
    await oldest.catch_up()
    newest = await room.gm()
    assert await dead.farewell() == ("unavailable", 1013)
    assert "32 connections" in dead.frames[-1]["message"]
    await newest.do("end_round")
    for client in (oldest, *others, ann, *watchers):
        assert (await client.catch_up())["clock"]["round"] == 2


@pytest.mark.parametrize(("size", "is_answered"), [(32 * 1024, True), (35 * 1024, False)])
async def test_an_http_request_has_32_kib(host, size, is_answered):
    head = b"GET / HTTP/1.1\r\n" + b"X: %b\r\n" % (b"x" * 1000) * (size // 1024)
    reader, writer = await asyncio.open_connection("127.0.0.1", host.port)
    writer.write((head + b"Y: ").ljust(size - 4, b"y") + b"\r\n\r\n")
    answer = b""
    with suppress(ConnectionError):
        answer = await reader.read()
    writer.close()
    assert answer.startswith(b"HTTP/1.1 200") is is_answered
