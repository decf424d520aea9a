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
