"""What the first release stored and exported must open in every later one.

Never write the files in format-1/ again: they stand for the ones on our users' disks.
`seen.json` holds what each token was shown when they were made.
"""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from tests.support.command import tablewire
from tests.support.sockets import Room

FOLDER = Path(__file__).parent / "format-1"
SEEN = json.loads((FOLDER / "seen.json").read_bytes())


def holds(now, then):
    """A later release may show more fields, but none may go or change."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


async def check_opens_whole(host, game):
    seen = SEEN[game]
    room = Room(host, seen["made"])
    for token, then in seen["views"].items():
        client = await room.join(token)
        assert holds(client.state, then["state"])
        assert list(client.state["characters"]) == list(then["state"]["characters"])
        assert holds(await client.history(after=0, limit=500), then["history"])
    assert (await room.player("Ann", join_key="anns-join-key")).token in seen["views"]
    gm = await room.gm()
    assert await gm.ask(seen["last"]["request"]) == seen["last"]["ack"] | {"duplicate": True}
    await gm.do("undo", seq=seen["last"]["ack"]["seq"])
    assert holds(gm.state, seen["last"]["before"])
    await gm.do("end_round")


async def test_the_store_opens(start_host, tmp_path):
    shutil.copy(FOLDER / "rooms.sqlite3", tmp_path)
    host = await start_host()
    assert SEEN.keys() == {"aal", "c22", "covenant", "soc"}
    for game in SEEN:
        await check_opens_whole(host, game)


@pytest.mark.parametrize("game", SEEN)
async def test_an_export_opens(start_host, either_place, game):
    file = FOLDER / f"{game}.json"
    result = await asyncio.to_thread(tablewire, "import", file, "--store", either_place)
    assert result.returncode == 0, result.stderr
    await check_opens_whole(await start_host(), game)
