"""Opening, framing, keeping alive and closing, checked with the library's own client."""

import asyncio
import json

import pytest
from websockets.exceptions import ConnectionClosed

from tablewire.server.http import routes
from tablewire.server.transport import listener
from tests.support.sockets import PATIENCE, hit, until


async def test_frames_of_each_length_arrive_whole(room):
    gm = await room.gm()
    for length in range(30, 110):
        answer = await gm.ask({"type": "history", "id": "x" * length, "limit": 1, "before": 0})
        assert answer["id"] == "x" * length
    lengths = {len(json.dumps(frame, separators=(",", ":"))) for frame in gm.frames}
    assert {125, 126, 127} <= lengths


async def test_a_message_may_come_in_fragments_that_split_a_letter(gm):
    text = json.dumps(hit("h1") | {"action": "\u00e9"}, ensure_ascii=False).encode()
    cut = text.index(b"\xc3") + 1
    await gm.socket.send([text[:cut], b"", text[cut:]], text=True)
    assert "\u00e9" in (await gm.next("error"))["message"]


async def test_text_that_is_not_utf_8_closes_with_1007(gm):
    await gm.socket.send(b'"\xff"', text=True)
    assert (await gm.farewell())[1] == 1007


async def test_a_pong_never_overtakes_an_earlier_requests_answer(gm):
    for number in range(20):
        await gm.send(hit(f"h{number}", amount=0))
        await gm.send({"type": "ping"})
    kinds = [(await gm.next("ack", "pong"))["type"] for _ in range(40)]
    assert kinds == ["ack", "pong"] * 20


async def test_only_a_silent_socket_is_pinged_and_only_a_dead_one_is_closed(
    start_host, monkeypatch
):
    monkeypatch.setattr(listener, "KEEPALIVE_SECONDS", 0.5)
    host = await start_host()
    room = await host.room()
    quiet, dead = await room.gm(), await room.gm()
    dead.socket.transport.pause_reading()
    await until(lambda: host.server.load().connections == 1)
    dead.socket.transport.resume_reading()
    with pytest.raises(ConnectionClosed):
        await asyncio.wait_for(dead.next("never"), PATIENCE)
    await quiet.catch_up()


async def test_a_request_that_is_no_upgrade_is_answered_and_closed(host):
    assert (await host.http("/lobby"))[0] == 426
    await until(lambda: not host.server.limiter.unidentified)


async def test_a_bug_in_a_route_answers_500(host, monkeypatch):
    monkeypatch.setattr(routes, "_liveness", None)
    assert (await host.http("/livez"))[0] == 500
