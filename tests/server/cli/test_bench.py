"""`tablewire bench`, run as a process."""

import asyncio
import json
import os
import signal
import socket
import subprocess
from functools import partial

import pytest

from tablewire.client import Lobby
from tablewire.client.testing import ThrowawayServer
from tests.support import command
from tests.support.command import COMMAND, tablewire

bench = partial(tablewire, "bench")
failure = partial(command.failure, "bench")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A host's own server, with its rate limit, and with a room that must be left alone."""
    with ThrowawayServer(tmp_path_factory.mktemp("own")) as server:
        server.link = f"{server.address}/#host_key={server.host_key}"
        server.lobby = Lobby(server.address, server.host_key)
        asyncio.run(server.lobby.create_room("Friday"))
        yield server


def rooms_of(server):
    return {room["name"]: room["seq"] for room in asyncio.run(server.lobby.list_rooms())}


@pytest.mark.slow
def test_by_default_it_loads_a_throwaway_server_with_no_rate_limit(home, monkeypatch):
    monkeypatch.setenv("TABLEWIRE_URL", "not to be used")
    figures = json.loads(bench("--rooms", "1", "--actions", "300", "--json").stdout)
    assert (figures["actions"], figures["rate"]) == (300, 0)
    assert 0 < figures["p50_ms"] <= figures["p99_ms"]
    assert 0 < figures["bytes_sent"] < figures["bytes_received"]
    assert not home.exists()


@pytest.mark.slow
def test_on_a_hosts_server_it_keeps_under_the_limit_and_leaves_no_room(server):
    result = bench("--url", server.link, "--rooms", "2", "--seconds", "0.5")
    assert "40 were asked for" in result.stdout
    assert rooms_of(server) == {"Friday": 0}


@pytest.mark.slow
def test_it_says_when_the_rate_limit_or_the_game_ends_a_run(server):
    small = ["--url", server.link, "--rooms", "1"]
    assert "the limit is 30 a second" in failure(*small, "--rate", "0")
    # There a hit waits in a prompt, which leaves nothing to heal.
    assert "heal does not work in the game c22" in failure(*small, "--game", "c22")
    assert rooms_of(server) == {"Friday": 0}


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals to a child")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupted_run_deletes_its_rooms(server, number):
    line = [*COMMAND, "bench", "--url", server.link, "--rooms", "20", "--seconds", "30"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while len(rooms_of(server)) == 1:
            assert process.poll() is None
        process.send_signal(number)
        assert process.communicate(timeout=60)[1].strip() == "Aborted!"
    assert rooms_of(server) == {"Friday": 0}


@pytest.mark.slow
def test_bad_input_gets_one_clear_line(server):
    assert "--seconds" in bench("--seconds", "nan").stderr
    assert "1<=x<=1000" in bench("--rooms", "1001").stderr
    assert "the most is 10,000" in failure("--rooms", "1000", "--clients", "11")
    assert "needs --url" in failure("--host-key", "key")
    assert "no host key" in failure("--url", server.address)
    assert "host key is wrong" in failure("--url", server.address, "--host-key", "wrong")
    assert "did you mean soc?" in failure("--url", server.link, "--game", "sock")


@pytest.mark.slow
def test_a_server_that_is_not_there_gets_one_clear_line():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "Cannot reach" in failure("--url", address, "--host-key", "key")
