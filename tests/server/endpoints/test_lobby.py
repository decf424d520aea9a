import pytest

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


@pytest.mark.parametrize("request_type", ["delete_room", "reset_gm"])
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
