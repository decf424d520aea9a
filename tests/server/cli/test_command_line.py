"""The `tablewire` command, run as a process."""

import asyncio
import json
import os
import re
import signal
import subprocess

import pytest
from websockets.asyncio.client import connect

from tablewire.protocol import Link
from tablewire.rules.engine.registry import installed_games
from tablewire.server import VERSION
from tests.support.command import COMMAND, failure, serving, tablewire
from tests.support.sockets import PATIENCE, Bare


@pytest.fixture
def links(tablewire_server, monkeypatch):
    monkeypatch.setenv("TABLEWIRE_URL", tablewire_server.address)
    monkeypatch.setenv("TABLEWIRE_HOST_KEY", tablewire_server.host_key)
    return json.loads(tablewire("rooms", "create", "--json").stdout)


def test_help_and_version():
    assert tablewire("--version").stdout == f"tablewire {VERSION}\n"
    assert re.findall(r"^  (\w[\w-]*)  ", tablewire("--help").stdout, re.M) == [
        "backup",
        "bench",
        "demo",
        "export",
        "foundry-module",
        "import",
        "play",
        "recap",
        "restore",
        "rooms",
        "roster",
        "serve",
    ]


def test_a_local_server_and_its_rooms_need_no_flags(home, monkeypatch):
    with serving() as server:
        key = (home / "host-key").read_text().strip()
        for shown in (home / "rooms.sqlite3", home / "host-key", f"/#host_key={key}"):
            assert str(shown) in server.banner
        monkeypatch.setenv("TABLEWIRE_PORT", server.port)

        made = tablewire("rooms", "create", "Friday", "--option", "death_saves=ask").stdout
        assert "▀" in made
        gm, invite, watch = re.findall(r"http\S+", made)
        assert len({gm, invite, watch}) == 3
        assert re.search(r"death_saves +ask", tablewire("play", gm, stdin="options").stdout)
        assert re.search(
            rf"{Link.parse(gm).room} +soc .* Friday", tablewire("rooms", "list").stdout
        )

        new_gm = json.loads(tablewire("rooms", "reset-gm", "friday", "--json").stdout)["gm"]
        assert "The link is wrong" in failure("play", gm)
        assert tablewire("rooms", "delete", "Friday", stdin="n\n").returncode == 1
        assert tablewire("play", new_gm).returncode == 0
        assert tablewire("rooms", "delete", "Friday", "--yes").returncode == 0
        assert "no room 'Friday'" in failure("rooms", "delete", "Friday")


@pytest.mark.slow
def test_flags_have_variables_and_a_given_key_is_not_printed(tmp_path):
    store = tmp_path / "new" / "table.db"
    variables = {"TABLEWIRE_STORE": str(store), "TABLEWIRE_HOST_KEY": "hush"}
    with serving(TABLEWIRE_PUBLIC_URL="https://example.org/tw/", **variables) as server:
        link = f"http://127.0.0.1:{server.port}/#host_key=hush"
        made = json.loads(tablewire("rooms", "create", "--json", "--url", link).stdout)
    assert made["invite"].startswith("https://example.org/tw/#room=")
    assert store.exists()
    assert "hush" not in server.banner


@pytest.mark.slow
def test_a_port_in_use_or_an_unusable_store_gets_one_clear_line(tablewire_server, tmp_path):
    assert "port is in use" in failure("serve", "--port", tablewire_server.address.split(":")[2])
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a database, but long enough to be mistaken for one. " * 9)
    for store in (notes, notes / "inside-a-file", tmp_path):
        assert f"Cannot use the store {store}" in failure("serve", "--port", "0", "--store", store)
    assert "Cannot" in failure("serve", "--port", "0", TABLEWIRE_HOME=str(notes / "home"))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send these signals to a child")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_closes_with_1012_and_exits_cleanly(number):
    with serving() as server:
        made = tablewire("rooms", "create", "--json", TABLEWIRE_PORT=server.port)
        link = Link.parse(json.loads(made.stdout)["gm"])
        gm = Bare(await connect(link.socket, proxy=None))
        await gm.send({"type": "hello", "protocol": 1, "token": link.token})
        await gm.receive()
        server.send_signal(number)
        assert await gm.farewell() == ("restarting", 1012)
        assert await asyncio.to_thread(server.wait, PATIENCE) == 0
        assert [line.split()[2] for line in server.stderr] == ["INFO", "INFO"]


@pytest.mark.slow
def test_rooms_says_what_is_wrong(links):
    assert "did you mean soc?" in failure("rooms", "create", "--game", "sock")
    assert "auto or ask" in failure("rooms", "create", "--option", "death_saves=never")
    assert "host key is wrong" in failure("rooms", "list", "--host-key", "wrong")
    assert "no host key" in failure("rooms", "list", TABLEWIRE_HOST_KEY="")


@pytest.mark.slow
def test_a_script_from_notepad_runs_until_the_line_that_fails(links, tmp_path):
    lines = ["# The ambush", "Add Character “Zoë”", "", "DAMAGE zoe 3", "damage zoe lots", "undo"]
    script = tmp_path / "scene.txt"
    script.write_bytes("\r\n".join(lines).encode("utf-16"))
    result = tablewire("play", links["gm"], "--script", script)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: line 5: amount must be a whole number, not “lots”.")
    assert result.stdout.splitlines()[-1] == "   2  Zoë takes 3: Health 5 → 2."
    assert "line 1: Zoë needs no food." in failure("play", links["gm"], stdin="eat zoe")


def test_json_prints_frames_and_nothing_else(links):
    result = tablewire("play", links["gm"], "--json", stdin="end round")
    kinds = [json.loads(line)["type"] for line in result.stdout.splitlines()]
    assert [kind for kind in kinds if kind != "presence"] == ["welcome", "patch", "ack"]


@pytest.mark.slow
def test_a_program_can_converse_through_pipes(links):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*COMMAND, "play", links["gm"], "--json"], **pipes) as play:
        frames = map(json.loads, play.stdout)
        assert next(frames)["type"] == "welcome"
        for seq in (1, 2):
            os.write(play.stdin.fileno(), b"end round\n")
            assert next(frame for frame in frames if frame["type"] == "ack")["seq"] == seq
        os.write(play.stdin.fileno(), b"quit\n")
        assert play.wait(PATIENCE) == 0


@pytest.mark.slow
def test_piped_utf_16_may_begin_with_a_blank_line(links):
    script = "\nend round\n".encode("utf-16")
    output = subprocess.check_output([*COMMAND, "play", links["gm"]], input=script, timeout=60)
    assert b"Round 1 ends." in output


@pytest.mark.slow
def test_play_ends_when_its_room_does_though_its_input_stays_open(links):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "play", links["watch"], "--json"], **pipes) as play:
        play.stdout.readline()
        tablewire("rooms", "delete", links["room"], "--yes")
        assert play.wait(PATIENCE) == 1
        assert play.stderr.read().strip() == b"Error: The host has deleted this room."


def test_the_same_invite_and_name_reopen_the_same_seat(links):
    assert "add --name" in failure("play", links["invite"])
    for _ in range(2):
        result = tablewire("play", links["invite"], "--name", "Ann", stdin="seats")
    assert result.stdout.count("Ann (player") == 1


def test_a_link_that_the_shell_cut_short_is_explained(links):
    assert "quotes" in failure("play", links["gm"].partition("&")[0])


@pytest.mark.slow
@pytest.mark.parametrize("game", installed_games())
def test_the_demo_plays_shows_each_clients_diffs_and_agrees(game):
    result = tablewire("demo", game)
    assert (result.returncode, result.stderr) == (0, "")
    assert "replace /characters/" in result.stdout
    assert "All 3 clients agree" in result.stdout.splitlines()[-1]


@pytest.mark.slow
def test_the_demo_survives_an_output_that_is_not_utf_8():
    assert tablewire("demo", PYTHONIOENCODING="ascii").returncode == 0
