"""What a release of format 2 stored and exported must open in every later one.

Never write the files in format-2/ again: they stand for the ones on our users' disks. Each game's
room is in mid-fight, with a library, notes, a benched group, an import, a run of ticks, snapshots,
lasting conditions, and entries that were amended, taken back and undone.
"""

import asyncio
import json
from pathlib import Path

import pytest

from tests.hosting.samples import holds, put_in_place
from tests.support.command import tablewire
from tests.support.recaps import fights, view_at
from tests.support.sockets import Room

SAMPLE = Path(__file__).with_name("format-2")
SEEN = json.loads((SAMPLE / "seen.json").read_bytes())


async def check_opens_whole(host, seen):
    room = Room(host, seen["made"])
    for token, then in seen["views"].items():
        client = await room.join(token)
        assert holds(client.state, then["state"])
        assert client.state["characters"].keys() == then["state"]["characters"].keys()
        assert holds(await client.history(after=0, limit=500), then["history"])
        for seq, view in then["past"].items():
            assert holds(await view_at(client, int(seq)), view)
        assert len(await fights(client)) == 1
    assert (await room.player("Ann", join_key="anns-join-key")).token in seen["views"]
    gm, last = await room.gm(), seen["last"]
    assert await gm.ask(last["request"]) == last["ack"] | {"duplicate": True}
    amended = await gm.do("amend", **seen["amend"]["args"])
    assert holds(gm.state, seen["amend"]["after"])
    for ack in (amended, last["ack"]):
        await gm.do("undo", seq=ack["seq"])
    assert holds(gm.state, last["before"])
    await gm.do("next_turn")
    await gm.do("start_encounter", name="Ambush")


async def test_the_store_opens(start_host, either_place):
    put_in_place(SAMPLE, either_place)
    host = await start_host()
    assert SEEN.keys() == {"aal", "c22", "covenant", "soc", "srd5"}
    for seen in SEEN.values():
        await check_opens_whole(host, seen)


@pytest.mark.slow
async def test_the_exports_open(start_host, either_place):
    for game in SEEN:
        file = SAMPLE / f"{game}.json"
        result = await asyncio.to_thread(tablewire, "import", file, "--store", either_place)
        assert result.returncode == 0, result.stderr
    host = await start_host()
    for seen in SEEN.values():
        await check_opens_whole(host, seen)


async def test_prompts_and_a_corrected_death_carry_on(start_host, tmp_path):
    """At 12 a goblin's death was amended away, after the turn had passed it by."""
    file, store = SAMPLE / "in-a-fight.json", tmp_path / "rooms.sqlite3"
    await asyncio.to_thread(tablewire, "import", file, "--store", store)
    room = Room(await start_host(), {"room": "98a38b58a266"})
    gm = await room.join("1azSUhXpp_XJeNuIn9FKZvo5")
    assert gm.state["characters"]["ada"]["sheet"]["concentrating"] == "Bless"
    await gm.do("concentration_save", actor="ada", roll=1)
    await gm.do("death_save", actor="cleo", roll=20)
    assert not gm.state["characters"]["ada"]["sheet"]["concentrating"]
    await gm.do("undo", seq=12)
    assert (gm.health("goblin"), gm.health("cleo"), gm.state["turns"]["current"]) == (0, 1, "cleo")
