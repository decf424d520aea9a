"""What the first release stored and exported must open in every later one.

Never write the files in format-1/ again: they stand for the ones on our users' disks.
"""

import asyncio
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tablewire.server.store.format import upgrade
from tablewire.server.store.opening import open_store
from tablewire.server.store.records import FORMAT
from tablewire.server.store.sqlite.side_files import size_of
from tests.hosting.samples import holds, put_in_place
from tests.support.command import tablewire
from tests.support.recaps import recap, view_at, without_tokens
from tests.support.sockets import Host, Room
from tests.support.stores import FORMAT_1

SEEN = json.loads((FORMAT_1 / "seen.json").read_bytes())


async def check_opens_whole(host, game):
    seen = SEEN[game]
    room = Room(host, seen["made"])
    for token, then in seen["views"].items():
        client = await room.join(token)
        assert holds(client.state, then["state"])
        assert list(client.state["characters"]) == list(then["state"]["characters"])
        positions = [who["position"] for who in client.state["characters"].values()]
        assert positions == sorted(set(positions))
        assert holds(await client.history(after=0, limit=500), then["history"])
        assert await view_at(client, client.seq) == without_tokens(client.state)
        story = await recap(client, since="2000-01-01T00:00:00Z")
        assert {who["id"] for who in story["characters"]} >= client.state["characters"].keys()
    assert (await room.player("Ann", join_key="anns-join-key")).token in seen["views"]
    gm = await room.gm()
    assert await gm.ask(seen["last"]["request"]) == seen["last"]["ack"] | {"duplicate": True}
    await gm.do("undo", seq=seen["last"]["ack"]["seq"])
    assert holds(gm.state, seen["last"]["before"])
    await gm.do("end_round")
    past = await view_at(gm, seen["last"]["ack"]["seq"] - 1)
    assert holds(past, without_tokens(seen["last"]["before"]))
    for seq in range(gm.seq):
        clock = (await view_at(gm, seq))["clock"]
        assert clock["combat_round"] == clock["round"] * clock["combat"]


@pytest.fixture
def old_store(either_place):
    return put_in_place(FORMAT_1, either_place)


async def format_of(location):
    async with open_store(location, writing=False) as store:
        return store.format


async def test_the_store_opens_and_says_how_far_it_has_got(
    start_host, old_store, caplog, monkeypatch
):
    caplog.set_level("INFO")
    monkeypatch.setattr(upgrade, "REPORT_SECONDS", 0)
    host = await start_host()
    assert "100% done" in caplog.text
    assert SEEN.keys() == {"aal", "c22", "covenant", "soc"}
    for game in SEEN:
        await check_opens_whole(host, game)


async def test_a_migrated_file_gives_back_the_old_logs_room(tmp_path):
    store = Path(shutil.copy(FORMAT_1 / "rooms.sqlite3", tmp_path))
    before = size_of(store)
    async with open_store(store):
        assert size_of(store) < before


KILLED_HALF_WAY = """
import itertools, os, sys
from tablewire.server.cli import main
from tablewire.server.store.format import upgrade

real, rows, signal = upgrade.Upgrade.row, itertools.count(), int(sys.argv.pop(1))

def row(*args):
    if next(rows) == 80:
        os.kill(os.getpid(), signal)
    return real(*args)

upgrade.Upgrade.row = row
main()
"""


def signalled_half_way(number, *args):
    command = [sys.executable, "-c", KILLED_HALF_WAY, str(number), *args]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    ("args", "code", "words"),
    [
        (["serve", "--port", "0"], 0, "Stopped while starting"),
        (["import", FORMAT_1 / "soc.json", "--replace"], 1, "Aborted"),
    ],
    ids=["serve", "import"],
)
async def test_a_migration_stops_at_once_when_asked(old_store, tmp_path, number, args, code, words):
    stopped = await asyncio.to_thread(signalled_half_way, number, *args, "--store", old_store)
    assert (stopped.returncode, await format_of(old_store)) == (code, 1)
    assert words in stopped.stderr.splitlines()[-1]
    assert "Traceback" not in stopped.stderr
    assert not list(tmp_path.rglob("before-format-*"))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGKILL")
async def test_a_migration_that_is_killed_loses_nothing(start_host, old_store):
    args = ["serve", "--port", "0", "--store", old_store]
    killed = await asyncio.to_thread(signalled_half_way, signal.SIGKILL, *args)
    assert (killed.returncode, await format_of(old_store)) == (-9, 1)
    host = await start_host()
    assert host.store.format == FORMAT
    for game in SEEN:
        await check_opens_whole(host, game)


async def test_exporting_from_an_old_store_leaves_it_as_it_is(old_store):
    room = SEEN["soc"]["made"]["room"]
    result = await asyncio.to_thread(tablewire, "export", room, "--store", old_store)
    assert json.loads(result.stdout) == json.loads((FORMAT_1 / "soc.json").read_bytes())
    assert await format_of(old_store) == 1


async def test_a_damaged_entry_keeps_no_room_from_opening(start_host, tmp_path):
    shutil.copy(FORMAT_1 / "rooms.sqlite3", tmp_path)
    room = SEEN["aal"]["made"]["room"]
    old = Host(tmp_path / "rooms.sqlite3")
    old.sql("UPDATE log SET effect = x'7b' WHERE room = ? AND seq = 5", room)
    old.sql("UPDATE parts SET value = x'7b' WHERE room = ?", SEEN["c22"]["made"]["room"])
    host = await start_host()
    await check_opens_whole(host, "soc")
    gm = await Room(host, SEEN["aal"]["made"]).gm()
    await gm.do("undo", seq=gm.seq)


@pytest.mark.parametrize("game", SEEN)
async def test_an_export_opens(start_host, either_place, game):
    file = FORMAT_1 / f"{game}.json"
    result = await asyncio.to_thread(tablewire, "import", file, "--store", either_place)
    assert result.returncode == 0, result.stderr
    await check_opens_whole(await start_host(), game)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["store", "export"])
async def test_an_old_action_is_amended_across_an_added_character(
    start_host, either_place, request, source
):
    if source == "store":
        request.getfixturevalue("old_store")
    for game in SEEN if source == "export" else ():
        await asyncio.to_thread(
            tablewire, "import", FORMAT_1 / f"{game}.json", "--store", either_place
        )
    host = await start_host()
    for game, seen in SEEN.items():
        log = json.loads((FORMAT_1 / f"{game}.json").read_bytes())["log"]
        added = max(entry["seq"] for entry in log if entry["action"] == "add_character")
        hit = max(e["seq"] for e in log if e["action"] == "damage" and e["seq"] < added)
        gm = await Room(host, seen["made"]).gm()
        before = gm.state
        if game == "aal":
            # That hit filled a track, for which the rule has since been corrected.
            assert (await gm.act("amend", seq=hit))["code"] == "undo_conflict"
            hit = added + 1
        taken_back = await gm.do("amend", seq=hit)
        renamed = await gm.do("amend", seq=added, args={"name": "Renamed"})
        assert "Renamed" in str(gm.state["characters"])
        assert positions_in(gm.state) == positions_in(before)
        for amended in (renamed, taken_back):
            await gm.do("undo", seq=amended["seq"])
        assert gm.state == before
        sheet = {"max_health": 5} if game == "c22" else {}
        (newcomer,) = (await gm.do("add_character", name="New", sheet=sheet))["result"]["ids"]
        assert max(positions_in(gm.state), key=positions_in(gm.state).get) == newcomer


async def test_a_fight_that_was_going_on_can_be_put_right(start_host, tmp_path):
    """Its log is: Ada, round 1 ends, combat starts, a hit of 2, and rounds 2 and 3 end."""
    file, store = FORMAT_1 / "in-a-fight.json", tmp_path / "rooms.sqlite3"
    await asyncio.to_thread(tablewire, "import", file, "--store", store)
    room = Room(await start_host(), {"room": "8daf071c9c66"})
    gm = await room.join("SOvLlabAF4PBtsby-TWQ6-TQ")
    await gm.do("amend", seq=4, args={"amount": 1})
    assert (gm.health("68b20e8c47cb"), gm.state["clock"]["combat_round"]) == (8, 4)
    for seq, shown in ((6, 3), (5, 2), (3, 0)):
        await gm.do("undo", seq=seq)
        assert gm.state["clock"]["combat_round"] == shown


def positions_in(state):
    return {key: who["position"] for key, who in state["characters"].items()}
