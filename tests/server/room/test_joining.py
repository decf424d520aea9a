import asyncio

import pytest

from tests.support.sockets import hit


async def test_an_invite_makes_a_seat_with_a_token_of_its_own(room, gm):
    ann = await room.player("Ann")
    assert ann.frames[0]["seat"] == {"id": ann.seat, "name": "Ann", "role": "player"}
    assert ann.token != room.made["invite_token"]
    assert (await room.join(ann.token)).seat == ann.seat
    assert (await gm.catch_up())["seats"][ann.seat] == {"name": "Ann", "role": "player"}


async def test_a_join_key_reopens_the_seat_whose_welcome_was_lost(host, room):
    first, twin = await asyncio.gather(*(room.player("Ann", join_key="k1") for _ in range(2)))
    await host.restart()
    again, other = await room.player("Ann", join_key="k1"), await room.player("Ann", join_key="k2")
    assert (again.seat, again.token) == (first.seat, first.token) == (twin.seat, twin.token)
    assert other.seat != first.seat


async def test_a_watcher_has_no_seat_and_no_links(room, gm):
    watcher = await room.watcher()
    assert (watcher.seat, watcher.state["seats"]) == (None, gm.state["seats"])
    assert set(watcher.state["room"]) == {"id", "name", "system", "options"}
    assert (await watcher.ask(hit("1")))["code"] == "forbidden"


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({}, ("name_required", 4500)),
        ({"name": " "}, ("name_required", 4500)),
        ({"name": "x" * 81}, ("bad_message", 4500)),
        ({"name": "Ann", "nick": "A"}, ("bad_message", 4500)),
        ({"name": "Ann", "protocol": "1"}, ("bad_message", 4500)),
        ({"name": "Ann", "type": "action"}, ("bad_message", 4500)),
        ({"name": "Ann", "protocol": 2, "new_field": 1}, ("unsupported_protocol", 4502)),
    ],
)
async def test_a_bad_hello_gets_an_error_and_then_a_close(room, fields, ending):
    assert await (await room.hello(room.made["invite_token"], **fields)).farewell() == ending


async def test_a_wrong_token_and_an_unknown_room_look_alike(host, room):
    async def answer(room_id):
        client = await host.open(f"/rooms/{room_id}")
        await client.send({"type": "hello", "protocol": 1, "token": "wrong"})
        return await client.farewell(), client.frames

    stored = await answer(room.id)
    await room.gm()
    assert stored == await answer(room.id) == await answer("nowhere") == await answer("a/%00")
    assert stored[0] == ("unauthorized", 4501)


async def test_presence_tells_who_is_here_and_takes_no_seq(room, gm):
    async def presence_becomes(seats, watchers):
        wanted = {"type": "presence", "seats": sorted(seats), "watchers": watchers}
        while await gm.next("presence") != wanted:
            pass

    ann, watcher = await room.player("Ann"), await room.watcher()
    await presence_becomes([gm.seat, ann.seat], 1)
    await ann.close()
    await watcher.close()
    await presence_becomes([gm.seat], 0)
    assert gm.seq == ann.seq


async def test_the_oldest_connection_that_asked_holds_a_lease(room):
    first, second, third = [await room.gm(lease="writer") for _ in range(3)]
    other, player = await room.gm(lease="other"), await room.player("Ann", lease="unclaimed")
    told = [(await c.next("lease"))["held"] for c in (first, second, third, other, player)]
    assert told == [True, False, False, True, False]
    await first.close()
    assert await second.next("lease") == {"type": "lease", "name": "writer", "held": True}
    await third.catch_up()
    assert len(third.of_type("lease")) == 1


async def test_a_new_seats_token_is_given_once(room, gm):
    request = {"type": "action", "id": "s", "action": "add_seat"}
    request["args"] = {"name": "Ann", "role": "player"}
    first, again = await gm.ask(request), await gm.ask(request)
    assert (await room.join(first["result"]["token"])).seat == first["result"]["seat"]
    assert again["result"] == {"seat": first["result"]["seat"]}


async def test_resetting_a_seat_revokes_its_token_and_its_join_key(room, gm):
    ann = await room.player("Ann", join_key="k")
    token = (await gm.do("reset_seat", seat=ann.seat))["result"]["token"]
    assert await ann.farewell() == ("revoked", 4503)
    assert (await room.join(token)).seat == ann.seat
    assert (await room.player("Ann", join_key="k")).seat != ann.seat
    assert await (await room.hello(ann.token)).farewell() == ("unauthorized", 4501)


async def test_a_gm_who_resets_their_own_seat_gets_the_new_token_first(room, gm):
    token = (await gm.do("reset_seat", seat=gm.seat))["result"]["token"]
    assert await gm.farewell() == ("revoked", 4503)
    assert (await room.join(token)).seat == gm.seat


async def test_a_removed_seats_characters_go_to_the_gm(room, gm):
    ann = await room.player("Ann")
    (key,) = (await ann.do("add_character", name="Cleo"))["result"]["ids"]
    await gm.do("remove_seat", seat=ann.seat)
    assert await ann.farewell() == ("revoked", 4503)
    assert (gm.state["characters"][key]["owner"], list(gm.state["seats"])) == (None, [gm.seat])


async def test_the_last_gm_stays(gm):
    assert (await gm.act("remove_seat", seat=gm.seat))["code"] == "forbidden"


async def test_new_links_close_the_watchers_and_reach_only_the_gm(room, gm):
    ann, watcher = await room.player("Ann"), await room.watcher()
    await gm.do("reset_links")
    assert await watcher.farewell() == ("revoked", 4503)
    assert (await ann.next("patch"))["ops"] == []
    old = await room.hello(room.made["invite_token"], name="Ben")
    assert await old.farewell() == ("unauthorized", 4501)
    await room.join(gm.state["room"]["invite_token"], name="Ben")
    await room.join(gm.state["room"]["watch_token"])


async def test_no_seat_token_is_stored_and_no_token_is_logged(host, room, gm):
    ann = await room.player("Ann", join_key="a-join-key")
    added = (await gm.do("add_seat", name="Dee", role="gm"))["result"]["token"]
    await gm.do("reset_links")
    log = str(host.sql("SELECT * FROM log"))
    for link in ("invite_token", "watch_token"):
        assert gm.state["room"][link] not in log
        assert room.made[link] not in log
    await host.stop()
    stored = host.path.read_bytes()
    assert b"Dee" in stored
    assert not any(
        secret.encode() in stored for secret in (gm.token, ann.token, added, "a-join-key")
    )
