"""Large frames reach whoever reads them, and those who do not read cost bounded memory."""

import asyncio
import select
import socket
import ssl

import pytest
from websockets.asyncio.client import connect

from tablewire.server.transport import listener
from tablewire.server.transport.outbox import Outbox, Tally
from tests.support.programs import Certificate
from tests.support.sockets import Bare, until

MIB = 2**20


async def add_crowd(gm, count):
    """Each character adds 20 kB to a frame. A fragment may end inside one of the letters."""
    skills = {f"{number:02}{'李' * 62}": 1 for number in range(50)}
    sheet = {"skills": skills, "gear": dict.fromkeys(skills, "intact")}
    return await gm.do("add_character", name="Rat", count=count, visibility="full", sheet=sheet)


def stop_reading(client):
    transport = client.socket.transport
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    transport.pause_reading()
    return client


async def join_deaf(room, token):
    """Ask for a welcome, and read none of it."""
    client = stop_reading(await room.host.open(f"/rooms/{room.id}"))
    await client.send({"type": "hello", "protocol": 1, "token": token})
    await until(
        lambda: select.select([client.socket.transport.get_extra_info("socket")], [], [], 0)[0]
    )
    return client


async def trickle(client):
    """Let the client read one bufferful now and then, as over a slow line."""
    while True:
        client.socket.transport.resume_reading()
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        client.socket.transport.pause_reading()
        await asyncio.sleep(0.2)


@pytest.mark.slow
async def test_several_10_mb_patches_reach_the_gm_and_a_late_reader_in_order(
    start_host, monkeypatch
):
    # However long this machine takes over the patches, the late reader is not given up on.
    monkeypatch.setattr(listener, "KEEPALIVE_SECONDS", 600.0)
    host = await start_host(stall_seconds=600.0)
    room = await host.room()
    gm, late = await room.gm(), stop_reading(await room.watcher())
    ack = await add_crowd(gm, 500)
    for _ in range(4):
        await gm.do("end_round")
        ack = await gm.do("undo", seq=ack["seq"])
    assert host.server.load().unsent_bytes > 30_000_000
    late.socket.transport.resume_reading()
    assert (await late.catch_up())["characters"] == gm.state["characters"]
    assert (len(gm.state["characters"]), late.seq) == (500, 9)
    assert (host.server.load().unsent_bytes, host.server.stats.closes) == (0, {})


@pytest.mark.slow
async def test_a_slow_reader_outlasts_the_keepalive_and_the_limit_on_stalls(
    start_host, monkeypatch
):
    monkeypatch.setattr(listener, "KEEPALIVE_SECONDS", 4.0)
    host = await start_host(stall_seconds=4.0, sweep_seconds=0.05)
    room = await host.room()
    gm, slow = await room.gm(), stop_reading(await room.watcher())
    reading = asyncio.create_task(trickle(slow))
    await add_crowd(gm, 300)
    await slow.next("patch")
    reading.cancel()
    assert (len(slow.state["characters"]), host.server.stats.closes) == (300, {})


async def test_a_patch_is_held_once_for_all_who_wait_for_it(host, room):
    gm, watchers = await room.gm(), [stop_reading(await room.watcher()) for _ in range(20)]
    await add_crowd(gm, 50)
    assert 1_000_000 < host.server.load().unsent_bytes < 1_100_000
    for watcher in watchers:
        watcher.socket.transport.abort()
    await until(lambda: host.server.load().unsent_bytes == 0)


async def test_a_client_that_stops_reading_is_dropped_and_stalls_nobody(start_host):
    host = await start_host(stall_seconds=0.5, sweep_seconds=0.05)
    room = await host.room()
    gm, _ = await room.gm(), stop_reading(await room.gm())
    await add_crowd(gm, 50)
    await until(lambda: host.server.stats.closes == {"not_reading": 1})
    await gm.do("end_round")
    assert host.server.load().unsent_bytes == 0


@pytest.mark.parametrize("token", ["gm_token", "watch_token"])
async def test_a_seat_or_the_watchers_may_fill_only_half_of_the_budget(start_host, token):
    host = await start_host(max_unsent_mib=8)
    room = await host.room()
    gm = await room.gm()
    await add_crowd(gm, 50)
    for _ in range(8):
        await join_deaf(room, room.made[token])
        # No two welcomes are then the same.
        await gm.do("end_round")
        assert host.server.load().unsent_bytes <= 4 * MIB
    assert host.server.stats.closes == {"not_reading": 4}


@pytest.mark.slow
async def test_past_the_servers_budget_the_stalled_go_and_readers_stay(start_host):
    host = await start_host(max_unsent_mib=4)
    gms = []
    for _ in range(6):
        room = await host.room()
        gms.append(await room.gm())
        stop_reading(await room.watcher())
        await add_crowd(gms[-1], 50)
        assert host.server.load().unsent_bytes <= 4 * MIB
    assert host.server.stats.closes == {"not_reading": 2}
    for gm in gms:
        await gm.do("end_round")


async def test_a_farewell_follows_the_frames_that_were_waiting(room):
    gm, watcher = await room.gm(), stop_reading(await room.watcher())
    await add_crowd(gm, 50)
    await gm.do("reset_links")
    watcher.socket.transport.resume_reading()
    assert await watcher.farewell() == ("revoked", 4503)
    assert len(watcher.state["characters"]) == 50


async def test_a_large_frame_arrives_over_tls(start_host, tmp_path):
    certificate = Certificate(tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate.both)
    room, secure = await (await start_host()).room(), await start_host(tls=tls)
    trusting = ssl.create_default_context(cafile=certificate.authority)
    address = f"wss://127.0.0.1:{secure.port}/rooms/{room.id}"
    async with connect(address, ssl=trusting, max_size=None, proxy=None) as websocket:
        gm = Bare(websocket)
        await gm.send({"type": "hello", "protocol": 1, "token": room.made["gm_token"]})
        await add_crowd(gm, 100)
    assert len(gm.state["characters"]) == 100


def test_a_frame_in_pieces_is_one_frame_and_its_shared_piece_counts_once():
    tally, body = Tally(), bytes(range(256)) * 400
    first, second = Outbox([tally]), Outbox([tally])
    for outbox in (first, second):
        outbox.add([b"head", body, b""])
    assert len(body) < tally.size < 2 * len(body)
    fragments = []
    while first:
        fragments.append(first.take_fragment())
    assert b"".join(data for data, _ in fragments) == b"head" + body
    assert [ends for _, ends in fragments] == [False] * 5 + [True]
    second.count_in([])
    assert tally.size == 0
