import asyncio

import pytest
from click.testing import CliRunner

from tablewire.server.cli import main
from tablewire.server.endpoints import download
from tests.support.sockets import HOST_KEY


async def test_a_new_room_has_its_name_game_options_and_one_gm(host):
    room = await host.room(death_saves="ask")
    state = (await room.gm()).state
    assert (state["room"]["name"], state["room"]["system"]) == ("Friday", "soc")
    assert state["room"]["options"]["death_saves"] == "ask"
    assert list(state["seats"].values()) == [{"name": "GM", "role": "gm"}]
    (listed,) = (await host.lobby("list_rooms"))["result"]["rooms"]
    assert (listed["room"], listed["name"], listed["system"]) == (room.id, "Friday", "soc")


async def test_a_wrong_host_key_ends_the_connection(host):
    lobby = await host.open("/lobby")
    await lobby.send({"type": "list_rooms", "id": "1", "host_key": "é"})
    await lobby.send({"type": "create_room", "id": "2", "host_key": HOST_KEY, "system": "soc"})
    assert await lobby.farewell() == ("unauthorized", 4501)
    assert len(lobby.frames) == 1


@pytest.mark.parametrize(
    ("fields", "code", "field"),
    [
        ({"system": "sock"}, "bad_args", "system"),
        ({"name": "a\nb"}, "bad_args", "name"),
        ({"options": {"death_saves": "never"}}, "bad_args", "options.death_saves"),
        ({"option": {}}, "bad_message", "option"),
    ],
)
async def test_a_bad_room_is_not_made(host, fields, code, field):
    error = await host.lobby("create_room", **{"system": "soc", "name": "Friday"} | fields)
    assert (error["code"], error["field"]) == (code, field)
    assert (await host.lobby("list_rooms"))["result"] == {"rooms": []}


async def test_deleting_a_room_closes_it_and_leaves_nothing_stored(host, room, gm):
    await host.lobby("delete_room", room=room.id)
    assert await gm.farewell() == ("room_deleted", 4504)
    for table in ("rooms", "keys", "parts", "log"):
        assert host.sql(f"SELECT * FROM {table}") == []


@pytest.mark.parametrize("request_type", ["delete_room", "reset_gm", "export_room"])
async def test_the_host_is_told_of_a_room_that_is_not_there(host, request_type):
    assert (await host.lobby(request_type, room="nowhere"))["field"] == "room"


async def test_reset_gm_revokes_every_gm_and_both_links_but_no_player(host, room, gm):
    deputy = await room.join((await gm.do("add_seat", name="Dee", role="gm"))["result"]["token"])
    player, watcher = await room.player("Ann"), await room.watcher()
    new = (await host.lobby("reset_gm", room=room.id))["result"]

    for revoked in (gm, deputy, watcher):
        assert await revoked.farewell() == ("revoked", 4503)
    for token in (gm.token, deputy.token, watcher.token, room.made["invite_token"]):
        assert await (await room.hello(token, name="X")).farewell() == ("unauthorized", 4501)
    assert await player.farewell() == ("unavailable", 1013)
    assert (await room.join(player.token)).seat == player.seat
    again = await room.join(new["gm_token"])
    assert (again.seat, again.state["room"]["invite_token"]) == (gm.seat, new["invite_token"])


def export_part(room, part):
    return {"type": "export_room", "host_key": HOST_KEY, "room": room.id, "part": part}


async def test_a_download_in_parts_is_the_commands_export_and_play_goes_on(
    host, room, gm, tmp_path, monkeypatch
):
    monkeypatch.setattr(download, "PART_BYTES", 100)
    await gm.do("add_character", name="Zoë 👩‍🚀")
    command = ["export", room.id, "--store", str(host.path), "--out", str(tmp_path / "room.json")]
    assert (await asyncio.to_thread(CliRunner().invoke, main, command)).exit_code == 0
    lobby, parts = await host.open("/lobby"), []
    while not parts or parts[-1]["more"]:
        parts.append((await lobby.ask(export_part(room, len(parts))))["result"])
        await gm.do("end_round")
    assert len(parts) > 3
    assert "".join(part["text"] for part in parts) == (tmp_path / "room.json").read_text("utf-8")


async def test_a_download_is_refused_out_of_order_or_once_its_room_is_deleted(
    host, room, gm, monkeypatch
):
    monkeypatch.setattr(download, "PART_BYTES", 1)
    lobby = await host.open("/lobby")
    assert (await lobby.ask(export_part(room, 1)))["field"] == "part"
    answers = [await lobby.ask(export_part(room, 0))]
    assert (await lobby.ask(export_part(room, 2)))["field"] == "part"
    await host.lobby("delete_room", room=room.id)
    while answers[-1]["type"] == "ack":
        assert answers[-1]["result"]["more"]
        answers.append(await lobby.ask(export_part(room, len(answers))))
    assert "just been deleted" in answers[-1]["message"]


async def test_a_link_can_be_checked_with_no_host_key_and_no_joining(host, room):
    lobby = await host.open("/lobby")

    async def is_valid(token):
        answer = await lobby.ask({"type": "check_link", "room": room.id, "token": token})
        return answer["result"]["valid"]

    assert await is_valid(room.made["gm_token"])
    assert not await is_valid("wrong")
    assert not host.server.rooms.live
    await host.lobby("delete_room", room=room.id)
    assert not await is_valid(room.made["gm_token"])
