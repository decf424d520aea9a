"""Replay and recap in the Python client, the terminal and `tablewire recap`."""

import asyncio
import json
from datetime import datetime, timedelta

import pytest

from tablewire.client.terminal.words import ParseError
from tests.support.command import failure, tablewire
from tests.support.terminal import type_in


@pytest.fixture
async def gm(tablewire_room, sit):
    """The GM's terminal, after a fight and in a second one."""
    gm = sit(await tablewire_room.gm())
    await type_in(
        gm,
        "add character Zoë full max_health=20",
        "add character Lurker hidden max_health=20",
        "start combat",
        "damage zoe, lurker 3",
        "end combat",
        "start combat",
        "damage zoe, lurker 8",
    )
    return gm


async def printed(*args):
    result = await asyncio.to_thread(tablewire, "recap", *map(str, args))
    assert result.returncode == 0, result.stderr
    return result.stdout


async def test_the_client_asks_for_each(gm):
    table = gm.table
    first, second = await table.fights()
    assert (first["start"], first["end"], second["end"]) == (3, 5, None)
    past = await table.view_at(first["end"])
    assert [who["bar"]["value"] for who in past["characters"].values()] == [17, 17]
    assert (await table.recap(first["start"]))["biggest_hit"]["amount"] == 3
    whole = await table.recap(since=datetime.now() - timedelta(hours=1), players=True)
    assert [(who["name"], who["taken"]) for who in whole["characters"]] == [("Zoë", 11)]


async def test_the_terminal_lists_tells_and_shows(gm):
    assert "1 round, from 3 to 5" in await type_in(gm, "fights")
    assert "Zoë lost 8" in await type_in(gm, "recap")
    assert "Zoë lost 3" in await type_in(gm, "recap 1")
    assert "17/20" in await type_in(gm, "replay 4")
    with pytest.raises(ParseError, match="no fight 3; this room has had 2"):
        await gm.run("recap 3")


async def test_the_command_prints_the_latest_fight_or_what_is_asked(gm):
    link = gm.table.link
    latest = await printed(link)
    assert ": fight 2\n" in latest
    assert "| Lurker | 8 | 0 | 9/20, badly hurt |" in latest
    assert "Lurker" not in await printed(link, "--players")
    assert '"Zoë",3,0,3,0,"no",20,17,20,"up"' in await printed(link, "--fight=1", "--format=csv")
    days = ("--since", "yesterday", "--until", "today")
    assert json.loads(await printed(link, *days, "--format=json"))["characters"][0]["taken"] == 11


async def test_the_command_names_a_slip(tablewire_room):
    link = str((await tablewire_room.gm()).link)
    assert "give --since" in await asyncio.to_thread(failure, "recap", link)
    invite = str(tablewire_room.links.invite)
    assert "is an invite" in await asyncio.to_thread(failure, "recap", invite)
    for date in ("31/12/2026", "2026-02-30", "0001-01-01", ""):
        result = await asyncio.to_thread(tablewire, "recap", link, "--since", date)
        assert (result.returncode, "or as today" in result.stderr) == (2, True)
