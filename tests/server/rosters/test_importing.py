"""Importing over real sockets: one action, exactly once, and undone without its seats."""

import asyncio
import json
import re
from base64 import b64encode

import pytest
from attrs import evolve

from tablewire.protocol import (
    AlreadyExists,
    BadArgs,
    Forbidden,
    IdReused,
    LimitReached,
    UnknownAction,
    limits,
)
from tablewire.server.rosters import service
from tests.support.command import failure, tablewire
from tests.support.rosters import PARTY


def names(client, part="characters"):
    return sorted(one["name"] for one in client.state[part].values())


def chunk(data, offset=0, size=None, upload="file"):
    fields = {"upload": upload, "size": size or len(data), "offset": offset}
    return {"type": "upload", "data": b64encode(data).decode(), **fields}


async def test_an_import_is_one_action_and_its_new_players_can_sit_down(stubs, gm):
    before = gm.seq
    result = await gm.import_roster(PARTY)
    assert (result["seq"], gm.seq, names(gm)) == (before + 1, before + 1, ["Mira", "Søren"])
    alice = await stubs.join(evolve(stubs.links.gm, token=result["seats"][0]["token"]))
    assert (alice.seat["name"], alice.seat["role"]) == ("Alice", "player")
    assert alice.state["characters"][result["ids"][0]]["owner"] == alice.seat["id"]


async def test_a_dry_run_shows_the_rows_and_the_problems_and_changes_nothing(gm):
    before = gm.seq
    preview = await gm.import_roster(PARTY + b"Cleo,,lots", dry_run=True)
    assert [(row["name"], row["player"], row["bar"]["value"]) for row in preview["rows"]] == [
        ("Mira", "Alice", 9),
        ("Søren", "Bob", 8),
    ]
    assert [(p["row"], p["column"], p["value"]) for p in preview["problems"]] == [
        (4, "Max Health", "lots")
    ]
    assert (preview["refusal"]["code"], gm.seq) == ("bad_args", before)


async def test_one_bad_row_adds_nothing_and_makes_no_seat(gm):
    with pytest.raises(BadArgs, match='Row 4, column "Max Health", value "lots"'):
        await gm.import_roster(PARTY + b"Cleo,Cat,lots")
    assert (names(gm), len(gm.state["seats"])) == ([], 1)


async def test_the_same_file_again_doubles_nothing_even_from_two_tabs_at_once(stubs, gm):
    tabs = [gm, await stubs.gm()]
    answers = await asyncio.gather(*(t.import_roster(PARTY) for t in tabs), return_exceptions=True)
    (refusal,) = (answer for answer in answers if isinstance(answer, AlreadyExists))
    assert "Mira and Søren are there already" in refusal.message
    with pytest.raises(AlreadyExists):
        await gm.import_roster(PARTY + b"Cleo,,3")
    result = await gm.import_roster(PARTY + b"Cleo,,3", skip_existing=True)
    assert (result["existing"], names(gm)) == (["Mira", "Søren"], ["Cleo", "Mira", "Søren"])


async def test_a_resend_after_a_restart_gives_the_links_again_though_none_is_stored(host, gm):
    first = await gm.import_roster(PARTY, action_id="once")
    await host.restart()
    assert await gm.import_roster(PARTY, action_id="once") == first
    assert names(gm) == ["Mira", "Søren"]
    stored = repr([host.sql(f"SELECT * FROM {table}") for table in ("log", "keys", "parts")])
    assert "Owes the guild" in stored
    assert not any(seat["token"] in stored for seat in first["seats"])
    with pytest.raises(IdReused):
        await gm.import_roster(b"name\nOther", action_id="once")


@pytest.mark.parametrize("way", ["undo", "amend"])
async def test_taking_it_back_leaves_the_seats_and_can_be_undone(
    either_place, host, stubs, gm, way
):
    result = await gm.import_roster(PARTY)
    await stubs.player("Cat")
    taken_back = await gm.act(way, seq=result["seq"])
    await host.restart()
    alice = await stubs.join(evolve(stubs.links.gm, token=result["seats"][0]["token"]))
    assert (names(alice), names(alice, "seats")) == ([], ["Alice", "Bob", "Cat", "GM"])
    await gm.act("undo", seq=taken_back.seq)
    assert gm.state["characters"][result["ids"][0]]["owner"] == alice.seat["id"]


async def test_an_amend_plays_it_again_without_the_file(host, gm):
    added = await gm.act("add_character", name="Ogre")
    result = await gm.import_roster(PARTY)
    mira = result["ids"][0]
    await gm.act("damage", targets=[mira], amount=2)
    await gm.act("remove_seat", seat=result["seats"][1]["seat"])
    await host.restart()
    await gm.act("amend", seq=added.seq, args={"name": "Troll"})
    await gm.act("amend", seq=result["seq"], args={"group": "Party"})
    who = gm.state["characters"][mira]
    assert (who["bar"]["value"], who["group"]) == (7, "Party")
    assert (names(gm), names(gm, "seats")) == (["Mira", "Søren", "Troll"], ["Alice", "GM"])
    roster = {"seats": {"new": "Eve"}, "characters": [{"name": "Eve", "owner": "new"}]}
    with pytest.raises(BadArgs):
        await gm.act("amend", seq=result["seq"], args={"roster": roster})


async def test_nobody_else_learns_of_the_hidden_the_notes_or_the_library(stubs, gm):
    others = [await stubs.player("Cat"), await stubs.watcher()]
    data = b"name,visibility,notes,gm notes\nZqlurker,hidden,,\nOgre,full,Zqnote,Zqsecret"
    for result in [await gm.import_roster(data), await gm.import_roster(data, templates=True)]:
        await gm.act("undo", seq=(await gm.act("undo", seq=result["seq"])).seq)
    await stubs.settle()
    assert list(gm.state["library"]["templates"]) == ["Zqlurker", "Ogre"]
    for other in others:
        await other.history()
        assert names(other) == ["Ogre"]
        assert not re.search("Zq(lurker|note|secret)", json.dumps(other.frames), re.I)
        for asking in (other.import_roster(data), other.export_roster()):
            with pytest.raises(Forbidden):
                await asking


async def test_it_cannot_be_sent_as_an_action(gm):
    with pytest.raises(UnknownAction):
        await gm.act("import_roster", roster={"seats": {"new": "Eve"}})


async def test_chunks_outlive_their_connection_and_may_be_sent_twice(room):
    first, rest = chunk(PARTY[:20], size=len(PARTY)), chunk(PARTY[20:], 20, len(PARTY))
    ask = {"type": "import_roster", "upload": "file"}
    gm = await room.gm()
    assert (await gm.ask(rest))["code"] == "stale"
    await gm.ask(first)
    assert (await gm.ask(ask))["code"] == "stale"
    await gm.close()
    gm = await room.gm()
    for again in (rest, first):
        assert (await gm.ask(again))["result"] == {"received": len(PARTY)}
    assert (await gm.ask(ask))["result"]["names"] == ["Mira", "Søren"]


async def test_an_upload_is_bounded(room):
    gm = await room.gm()
    assert (await gm.ask(chunk(b"x", size=limits.ROSTER_BYTES + 1)))["code"] == "limit"
    assert (await gm.ask(chunk(b"too long", size=2)))["code"] == "bad_message"
    assert (await gm.ask(chunk(b"x") | {"data": "é"}))["code"] == "bad_message"
    for name in "abc":
        await gm.ask(chunk(PARTY, upload=name))
    answers = [await gm.ask({"type": "import_roster", "upload": n, "dry_run": True}) for n in "abc"]
    assert [answer["type"] for answer in answers] == ["error", "ack", "ack"]


async def test_play_goes_on_while_a_file_is_read(stubs, gm, monkeypatch):
    loop, read, other_tab = asyncio.get_running_loop(), service.read_roster, await stubs.gm()

    def read_after_an_action(*args):
        adding = other_tab.act("add_character", name="Ogre")
        asyncio.run_coroutine_threadsafe(adding, loop).result(20)
        return read(*args)

    monkeypatch.setattr(service, "read_roster", read_after_an_action)
    await gm.import_roster(PARTY)
    assert names(gm) == ["Mira", "Ogre", "Søren"]


@pytest.mark.slow
async def test_the_largest_file_fills_the_library_and_one_undo_empties_it(gm):
    rows = (f"Beast {number},{number + 1},{'x' * 2600}\n" for number in range(limits.TEMPLATES))
    data = f"name,hp,notes\n{''.join(rows)}".encode().ljust(limits.ROSTER_BYTES)
    with pytest.raises(LimitReached):
        await gm.import_roster(data + b" ", templates=True)
    result = await gm.import_roster(data, templates=True)
    assert len(gm.state["library"]["templates"]) == limits.TEMPLATES
    await gm.act("undo", seq=result["seq"])
    assert gm.state["library"]["templates"] == {}


@pytest.mark.slow
async def test_the_command_imports_prints_links_and_exports(new_room, stubs, tmp_path):
    def run(*args, how=tablewire):
        return asyncio.to_thread(how, "roster", *map(str, args))

    file, out, link = tmp_path / "party.csv", tmp_path / "out.xlsx", stubs.links.gm
    file.write_bytes(PARTY)
    assert (await run("import", link, file, "--dry-run")).stdout.splitlines() == [
        "Mira  9/12  played by Alice  note: Owes the guild, badly",
        "Søren  8/8  played by Bob",
        "Not used: Class.",
        "Would add 2 characters, and seats for Alice, Bob. Nothing has changed.",
    ]
    *_, added, alice, bob = (await run("import", link, file)).stdout.splitlines()
    assert (added, alice.split()[0]) == ("Added 2 characters.", "Alice")
    assert (await stubs.join(type(link).parse(bob.split()[1]))).seat["name"] == "Bob"
    assert "there already" in await run("import", link, file, how=failure)
    assert "Give the GM's link" in await run("import", stubs.links.invite, file, how=failure)
    await run("export", link, "--out", out)
    assert "give --force" in await run("export", link, "--out", out, how=failure)
    other = await new_room()
    await run("import", other.links.gm, out)
    assert names(await other.gm()) == ["Mira", "Søren"]
