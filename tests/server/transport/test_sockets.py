"""Opening, framing, keeping alive and closing, checked with the library's own client."""

import asyncio
import json
import socket
import ssl

import pytest
from websockets.exceptions import ConnectionClosed

from tablewire.protocol import limits
from tablewire.server.http import routes
from tablewire.server.http.site import File, Site
from tablewire.server.transport import listener
from tablewire.server.transport import socket as sockets
from tests.support.programs import Certificate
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


@pytest.mark.slow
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


# More than the kernel's buffers hold.
LARGE_BODY = b"x" * 16 * 2**20


@pytest.fixture(params=["plain", "tls"])
async def start_download(request, start_host, tmp_path, monkeypatch):
    """Asks for a large file, and gives the host and a socket that has read only one byte."""
    monkeypatch.setattr(Site, "find", lambda *_: (File(LARGE_BODY, "text/plain"), False))
    for module in (sockets, listener):
        monkeypatch.setattr(module, "CLOSE_SECONDS", 0.05)
    tls, client = None, socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    client.settimeout(PATIENCE)
    if request.param == "tls":
        certificate = Certificate(tmp_path)
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate.both)
        trusting = ssl.create_default_context(cafile=certificate.authority)
        client = trusting.wrap_socket(client, server_hostname="localhost")

    def ask(port):
        client.connect(("127.0.0.1", port))
        client.sendall(b"GET /large HTTP/1.1\r\nHost: x\r\n\r\n")
        assert client.recv(1) == b"H"

    async def start():
        host = await start_host(tls=tls, hello_seconds=1.0, stall_seconds=0.05, sweep_seconds=0.05)
        await asyncio.to_thread(ask, host.port)
        return host, client

    with client:
        yield start


@pytest.mark.slow
async def test_a_download_over_a_slow_line_outlasts_the_other_deadlines(start_download):
    _, client = await start_download()
    await asyncio.sleep(1.2)
    with client.makefile("rb") as response:
        _, _, body = (await asyncio.to_thread(response.read)).partition(b"\r\n\r\n")
    assert len(body) == len(LARGE_BODY)


@pytest.mark.slow
async def test_a_download_that_is_never_read_is_ended(start_download, monkeypatch):
    monkeypatch.setattr(limits, "SLOWEST_DOWNLOAD_BYTES_A_SECOND", 10 * len(LARGE_BODY))
    host, _ = await start_download()
    await until(lambda: not host.server.limiter.unidentified)
