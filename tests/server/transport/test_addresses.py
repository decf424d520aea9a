"""Limits for one address. The tests stand on loopback as a proxy, and name their clients."""

import asyncio
import time
from contextlib import suppress
from ipaddress import ip_address, ip_network
from types import SimpleNamespace

import pytest
from websockets.exceptions import ConnectionClosed

from tablewire.server.endpoints import host_key
from tablewire.server.transport import socket as limited
from tests.support.command import serving, tablewire
from tests.support.sockets import HOST_KEY, Host, until

LOOPBACK = (ip_network("127.0.0.1"),)


async def lobby_from(host, forwarded):
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    return await host.open("/lobby", additional_headers=headers)


async def is_let_in(host, forwarded):
    client = await lobby_from(host, forwarded)
    with suppress(ConnectionClosed):
        await client.send({"type": "ping"})
    if (await client.receive())["type"] == "pong":
        return client
    assert await client.farewell() == ("unavailable", 1013)
    assert "from this address" in client.frames[0]["message"]
    return None


async def answer_to(lobby, key):
    answer = await lobby.ask({"type": "list_rooms", "host_key": key})
    return answer.get("code", "ack")


@pytest.mark.parametrize(
    ("first", "second", "is_the_same"),
    [
        ("192.0.2.1", "192.0.2.1", True),
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("2001:db8::1", "2001:db8::ffff:0:0:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("192.0.2.1", "198.51.100.7, 192.0.2.1", True),
        ("192.0.2.1", "127.0.0.1, 192.0.2.1", True),
        ("192.0.2.1", "192.0.2.1, 203.0.113.9", True),
    ],
)
async def test_what_counts_as_one_address(start_host, first, second, is_the_same):
    proxies = (*LOOPBACK, ip_network("203.0.113.0/24"))
    host = await start_host(max_address_connections=1, trusted_proxies=proxies)
    assert await is_let_in(host, first)
    assert (await is_let_in(host, second) is None) is is_the_same


@pytest.mark.parametrize(
    ("most", "proxies", "forwarded"),
    [
        (0, LOOPBACK, "192.0.2.1"),
        (1, (), "192.0.2.1"),
        (1, LOOPBACK, None),
        (1, LOOPBACK, "::1"),
        (1, LOOPBACK, "unknown"),
    ],
    ids=["unset", "from an unnamed proxy", "loopback", "forwarded loopback", "no address"],
)
async def test_where_an_address_has_no_limit(start_host, most, proxies, forwarded):
    host = await start_host(max_address_connections=most, trusted_proxies=proxies)
    for _ in range(3):
        assert await is_let_in(host, forwarded)


async def test_a_closed_connection_frees_its_place(start_host):
    host = await start_host(max_address_connections=2, trusted_proxies=LOOPBACK)
    first, second, third = [await is_let_in(host, "192.0.2.1") for _ in range(3)]
    assert (bool(second), third) == (True, None)
    await first.close()
    await until(lambda: host.server.load().unidentified == 1)
    assert await is_let_in(host, "192.0.2.1")
    assert not await is_let_in(host, "192.0.2.1")


async def test_silent_sockets_count_where_there_is_no_proxy(start_host, monkeypatch):
    monkeypatch.setattr(limited, "parse_address", lambda _: ip_address("192.0.2.1"))
    host = await start_host(max_address_connections=1)
    sockets = [await asyncio.open_connection("127.0.0.1", host.port) for _ in range(34)]
    await until(lambda: host.server.stats.closes == {"address_full": 1})
    assert host.server.load().unidentified == 33
    for _, writer in sockets:
        writer.close()


async def test_20_wrong_keys_make_that_address_alone_wait_out_the_minute(start_host, monkeypatch):
    host = await start_host(trusted_proxies=LOOPBACK)
    connected = await lobby_from(host, "192.0.2.1")
    assert await answer_to(connected, HOST_KEY) == "ack"
    for _ in range(20):
        assert await answer_to(await lobby_from(host, "192.0.2.1"), "guess") == "unauthorized"
    for key in ("guess", HOST_KEY):
        guesser = await lobby_from(host, "192.0.2.1")
        await answer_to(guesser, key)
        assert await guesser.farewell() == ("rate_limited", 4429)
    for lobby in (connected, await lobby_from(host, "192.0.2.2"), await lobby_from(host, None)):
        assert await answer_to(lobby, HOST_KEY) == "ack"
    monkeypatch.setattr(host_key, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 60))
    assert await answer_to(await lobby_from(host, "192.0.2.1"), HOST_KEY) == "ack"


@pytest.mark.slow
async def test_the_host_sets_the_limits_and_a_long_key_always_gets_in():
    variables = {
        "TABLEWIRE_HOST_KEY": "k" * 32,
        "TABLEWIRE_TRUSTED_PROXY": "203.0.113.0/24,127.0.0.1",
        "TABLEWIRE_MAX_ADDRESS_CONNECTIONS": "1",
        "TABLEWIRE_MAX_WRONG_KEYS": "1",
    }
    with serving(**variables) as server:
        host = Host(None)
        host.port = int(server.port)
        assert [bool(await is_let_in(host, "192.0.2.1")) for _ in range(2)] == [True, False]
        answers = [await answer_to(await host.open("/lobby"), key) for key in ("a", "b", "k" * 32)]
        await host.close()
    assert answers == ["unauthorized", "rate_limited", "ack"]


def test_a_proxy_is_named_by_its_address():
    result = tablewire("serve", "--port", "0", "--trusted-proxy", "proxy.example.org")
    assert (result.returncode, "write it as 10.0.0.5" in result.stderr) == (2, True)
