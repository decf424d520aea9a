"""What one client does, or fails to do, costs the others nothing."""

import asyncio
import gc
import json
import socket
import sys
import warnings
from contextlib import suppress

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode

from tablewire.client.testing import stub_room
from tablewire.protocol import limits
from tablewire.server.cli.open_files import allow_sockets
from tablewire.server.monitoring.stats import Load
from tablewire.server.room.room import Room
from tablewire.server.transport import socket as limited
from tablewire.server.transport.peer import Peer
from tests.support.sockets import HOST_KEY, Bare, hit, until


@pytest.mark.slow
@pytest.mark.parametrize("says_hello", [True, False])
@pytest.mark.parametrize(
    "frame",
    [
        Frame(Opcode.TEXT, b'{"type":"ping"}'),
        Frame(Opcode.TEXT, b"?"),
        Frame(Opcode.PING, b""),
        Frame(Opcode.PONG, b""),
    ],
    ids=["requests", "nonsense", "websocket pings", "websocket pongs"],
)
async def test_a_flood_is_cut_off_unread(start_host, monkeypatch, frame, says_hello):
    monkeypatch.setattr(limited, "CLOSE_SECONDS", 0.1)
    host = await start_host(rate_limit=30)
    room = await host.room()
    gm = await room.gm()
    flooder = await (room.watcher() if says_hello else host.open("/lobby"))
    # More than the kernel's buffers hold, so that what the server does not read stays here.
    flood = frame.serialize(mask=True)
    flooder.socket.transport.write(flood * (32 * 2**20 // len(flood)))
    await gm.do("end_round")
    transport, unsent = flooder.socket.transport, []
    await until(lambda: transport.is_closing() or unsent.append(transport.get_write_buffer_size()))
    assert min(unsent, default=32 * 2**20) > 16 * 2**20
    assert host.server.stats.closes.keys() & {"flooding", "rate_limited"}
    await gm.do("end_round")


async def test_a_long_backlog_that_is_resent_at_once_gets_its_first_burst_answered(
    start_host, monkeypatch
):
    room = await (await start_host(rate_limit=1)).room()
    gm = await room.gm()
    # As on a slow disk, the answers take longer than a flood is given.
    monkeypatch.setattr(limited, "CLOSE_SECONDS", 0.02)
    requests = ({"type": "action", "id": str(n), "action": "end_round"} for n in range(1_200))
    frames = (Frame(Opcode.TEXT, json.dumps(request).encode()) for request in requests)
    gm.socket.transport.write(b"".join(frame.serialize(mask=True) for frame in frames))
    assert await gm.farewell() == ("rate_limited", 4429)
    assert len(gm.of_type("ack")) >= 200


@pytest.mark.slow
async def test_websocket_pings_that_are_never_read_do_not_pile_up(host, room, monkeypatch):
    monkeypatch.setattr(limits, "UNSENT_BYTES", 1000)
    deaf = await room.watcher()
    deaf.socket.transport.pause_reading()
    deaf.socket.transport.write(Frame(Opcode.PING, b"x" * 125).serialize(mask=True) * 100_000)
    await until(lambda: host.server.stats.closes["not_reading"])


async def test_reading_history_holds_up_no_action(host, room, gm, monkeypatch):
    reading, never = asyncio.Event(), asyncio.Event()

    async def slow(*_):
        reading.set()
        await never.wait()
        return []

    monkeypatch.setattr(host.store, "events", slow)
    await (await room.watcher()).send({"type": "history", "id": "h"})
    await reading.wait()
    assert (await gm.ask(hit("k")))["type"] == "ack"
    never.set()


@pytest.mark.slow
async def test_1000_silent_sockets_keep_nobody_out_and_the_oldest_makes_way(host, room):
    allow_sockets(2 * limits.UNIDENTIFIED_SOCKETS)
    silent = []

    def strangers():
        return host.server.load().unidentified

    try:
        for _ in range(1000):
            silent.append(await asyncio.open_connection("127.0.0.1", host.port))
        await until(lambda: strangers() == 1000)
        assert not host.server.stats.closes
        await (await room.gm()).do("end_round")
        assert await silent[0][0].read() == b""
        assert (strangers(), host.server.stats.closes) == (999, {"crowded_out": 1})
    finally:
        for _, writer in silent:
            writer.close()
        await until(lambda: not strangers())


async def test_a_socket_that_never_finishes_its_http_request_is_closed(start_host):
    host = await start_host(hello_seconds=0.05)
    reader, writer = await asyncio.open_connection("127.0.0.1", host.port)
    writer.write(b"GET / HT")
    assert await asyncio.wait_for(reader.read(), 20) == b""
    writer.close()


@pytest.mark.slow
async def test_1000_visits_leave_nothing_behind(start_host):
    host = await start_host(rate_limit=10_000, sweep_seconds=0.05)
    room = await host.room()
    server, tokens = host.server, [room.made["gm_token"], room.made["watch_token"], "wrong", None]

    async def visit(number):
        """Each kind of visitor, leaving politely or not."""
        client = Bare(await connect(f"ws://127.0.0.1:{host.port}/rooms/{room.id}", proxy=None))
        if token := tokens[number % 4]:
            await client.send({"type": "hello", "protocol": 1, "token": token, "lease": "x"})
            await client.receive()
            with suppress(ConnectionClosed):
                await client.act("end_round")
        if number % 3:
            await client.close()
        client.socket.transport.abort()
        await client.socket.wait_closed()

    async def visits(count):
        for start in range(0, count, 10):
            await asyncio.gather(*map(visit, range(start, start + 10)))
        await until(lambda: server.load() == Load(0, 0, 0, 0))

    def living():
        gc.collect()
        return [o for o in gc.get_objects() if type(o) in (Peer, Room) and id(o) not in others]

    others = set()
    await visits(100)
    kept = living()
    others, tasks = set(map(id, kept)), len(asyncio.all_tasks())
    blocks = sys.getallocatedblocks()
    await visits(1000)
    # asyncio lets go of cancelled timers only now and then.
    assert len(living()) < 50
    await until(lambda: len(asyncio.all_tasks()) <= tasks)
    # The rate limits forget a visitor at the next sweep.
    await until(lambda: sys.getallocatedblocks() - blocks < 1000)


@pytest.mark.slow
@pytest.mark.parametrize("turns", range(5))
async def test_a_socket_that_arrives_just_as_we_stop_listening_is_closed(host, turns):
    async def knock(address):
        socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2]))).close()
        for _ in range(turns):
            await asyncio.sleep(0)

    with warnings.catch_warnings(record=True) as leaks:
        warnings.simplefilter("always", ResourceWarning)
        async with stub_room(host.address, HOST_KEY, "soc") as stubs:
            await knock((await stubs.gm()).wire.address)
        await knock(host.address)
        await host.stop()
        await until(lambda: len(asyncio.all_tasks()) == 1)
        gc.collect()
    assert leaks == []
