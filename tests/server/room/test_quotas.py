import asyncio

from tests.support.command import tablewire
from tests.support.sockets import hit

SKILLS = {f"{number:080}": 1 for number in range(50)}


async def fill(gm):
    """Store about 80 kB at a time until the room refuses, and give that refusal."""
    for _ in range(100):
        answer = await gm.act("add_character", name="Rat", count=16, sheet={"skills": SKILLS})
        if answer["type"] == "error":
            return answer
    raise AssertionError("the room never filled")


def warnings(client):
    events = (event for patch in client.of_type("patch") for event in patch["events"])
    return [event["text"] for event in events if event["kind"] == "room_nearly_full"]


async def test_a_full_room_warns_first_refuses_then_and_still_exports(start_host, tmp_path):
    host = await start_host(max_room_mib=1)
    room = await host.room()
    gm, ann = await room.gm(), await room.player("Ann")
    await gm.do("add_character", name="Ada", id="ada")
    landed = await gm.ask(hit("k"))
    refusal = await fill(gm)
    assert (refusal["code"], "--max-room-mib" in refusal["message"]) == ("limit", True)
    assert warnings(gm)[0].startswith("This room has stored 8")
    await ann.catch_up()
    assert warnings(ann) == []
    assert await gm.ask(hit("k")) == landed | {"duplicate": True}
    await gm.do("remove_seat", seat=ann.seat)
    await (await (await host.room()).gm()).do("end_round")

    await host.restart()
    assert (await (await room.gm()).act("end_round"))["code"] == "limit"
    flags = ["--store", host.path, "-o", tmp_path / "full.json"]
    assert (await asyncio.to_thread(tablewire, "export", room.id, *flags)).returncode == 0
    await host.stop()
    await (await room.through(await start_host(max_room_mib=2)).gm()).do("end_round")


async def test_the_clock_of_a_full_room_stops(start_host):
    gm = await (await (await start_host(max_room_mib=1, minute_seconds=0.05)).room()).gm()
    await gm.do("run_clock", running=True)
    await fill(gm)
    while gm.state["clock"]["running"]:
        await gm.next("patch")
    assert "stored its limit" in gm.of_type("patch")[-1]["events"][0]["text"]


async def test_a_player_may_add_only_so_many_characters(start_host):
    room = await (await start_host(max_player_characters=2)).room()
    gm, ann, ben = await room.gm(), await room.player("Ann"), await room.player("Ben")
    await ann.do("add_character", name="Ada")
    undone = await ann.do("undo", seq=(await ann.do("add_character", name="Bram"))["seq"])
    await ann.do("add_character", name="Cleo")
    assert (await ann.act("add_character", name="Dov"))["code"] == "limit"
    assert (await ann.act("undo", seq=undone["seq"]))["code"] == "limit"
    await ben.do("add_character", name="Dov")
    await gm.do("add_character", name="Eve", id="eve", owner=ann.seat)
    await ann.do("damage", targets=["eve"], amount=1)
